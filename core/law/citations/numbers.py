"""One spelling for each provision's number: "498A", "Order 37 Rule 2", "Article 62"."""

import re

ASCII_DIGITS = str.maketrans("०१२३४५६७८९", "0123456789")
_ROMAN = {"I": 1, "V": 5, "X": 10, "L": 50}
_PLAIN = re.compile(r"(\d{1,4})([A-Z]*)")
_ORDER = re.compile(r"(?i)order\s*([IVXL]+|\d{1,3})[-\s]?([A-H])?(?:[\s,]*rule\s*(\d[\w\s-]*))?")
_ARTICLE = re.compile(r"(?i)article\s*(\d[\w\s-]*)")


def from_roman(numeral: str) -> int:
    values = [_ROMAN[letter] for letter in numeral.upper()]
    following = [*values[1:], 0]
    return sum(-v if v < after else v for v, after in zip(values, following, strict=True))


def order_section(order: str, letter: str | None = None, rule: str | None = None) -> str:
    number = int(order) if order.isdigit() else from_roman(order)
    name = f"Order {number}{(letter or '').upper()}"
    return f"{name} Rule {normal_section(rule)}" if rule else name


def normal_section(written: str) -> str:
    """ "498-a" is "498A", and "Order XXXVII, rule 2" is "Order 37 Rule 2"."""
    written = " ".join(written.translate(ASCII_DIGITS).split()).strip(" .")
    if _PLAIN.fullmatch(compact := re.sub(r"[\s–-]", "", written).upper()):
        return compact
    if order := _ORDER.fullmatch(written):
        return order_section(*order.groups())
    if article := _ARTICLE.fullmatch(written):
        return f"Article {normal_section(article[1])}"
    return written


def section_order(section: str) -> tuple[bool, tuple[tuple[int, str], ...]]:
    """A sort key: 9, 10, 10A, 11, and then what the Schedules hold."""
    numbers = tuple((int(number), letters) for number, letters in _PLAIN.findall(section))
    return not section[:1].isdigit(), numbers
