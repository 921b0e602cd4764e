"""Amounts as people and spreadsheets write them: "Rs. 5,00,000/-", "1.5m", "12 LPA", "13.5%".

`parse_amount` reads a whole cell or field, and `find_amounts` finds amounts in running text.
Digits may be in any script. The scale words and currencies are in amounts.toml.
"""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from decimal import Decimal
from typing import Literal, NamedTuple

from core.text.data_files import data_file

DecimalMark = Literal[".", ","]

LARGEST = 1e15
_LONGEST_TEXT = 60
_MOST_BARE_MILLIONS = 6
"""In running text "1.2m" is money, but "6m" and "36m" are terms in months."""

_WORDS = data_file(__file__, "amounts")
SCALES = {word: int(scale) for scale, words in _WORDS["scales"].items() for word in words}
"""What each word after a number multiplies it by."""
YEARLY_SCALES = {
    word: int(scale) for scale, words in _WORDS["yearly_scales"].items() for word in words
}
HEADING_SCALES = {
    word: scale for word, scale in SCALES.items() if word not in _WORDS["only_after_a_number"]
}
"""The scale words that are safe to read without a number, as in "Amount (lakh)"."""
CURRENCY_SIGNS: dict[str, str] = {
    entry["sign"]: code for code, entry in _WORDS["currencies"].items() if "sign" in entry
}
CURRENCIES: dict[str, str] = CURRENCY_SIGNS | {
    word: code for code, entry in _WORDS["currencies"].items() for word in entry["words"]
}
"""The ISO code of each sign and word."""


def _any_of(words: Iterable[str]) -> str:
    """A pattern for the longest of the words that is not the start of some other word."""
    longest_first = sorted(words, key=len, reverse=True)
    choices = (re.escape(word) + r"(?![^\W\d_])" * word[-1].isalpha() for word in longest_first)
    return f"(?:{'|'.join(choices)})"


_CURRENCY = _any_of(CURRENCIES)
_SCALE = _any_of(SCALES | YEARLY_SCALES)
_PERCENT = _any_of(("%", "percent", "per cent", "pct"))

NUMBER_PATTERN = r"\d{1,3}(?:,\d{2,3})*,\d{3}(?!\d)(?:\.\d+)?|\d+(?:\.\d+)?|(?<![\w.])\.\d+"
"""A number in running text, grouped in the Indian or the Western way. It has no groups."""
AMOUNT_PATTERN = (
    rf"(?:{_CURRENCY}\.? ?)?(?:{NUMBER_PATTERN})"
    rf"(?: ?{_PERCENT}|(?: ?{_SCALE})?(?: ?/-)?(?: ?{_CURRENCY}(?!\.? ?\d))?)"
)
"""An unsigned amount in running text, for use in a larger pattern that ignores case."""

_IN_TEXT = re.compile(rf"(?<!\w)(?<!\d[.,])(?:(?<![^\s(=])-)?{AMOUNT_PATTERN}", re.IGNORECASE)
_PLAIN = re.compile(r"-?[0-9]{1,15}(?:\.[0-9]+)?")
_WHOLE = re.compile(
    rf"(?P<open>\()?(?P<sign>[-+])? ?(?:(?P<before>{_CURRENCY})(?:(?<=[a-z])\.)?)? ?"
    r"(?P<later_sign>-)?"
    r"(?P<digits>[.,]?[0-9](?:[0-9.,' ]*[0-9])?[.,]?)(?P<exponent>e[-+]?[0-9]{1,2})?"
    rf" ?(?:(?P<scale>{_SCALE})\.?)? ?"
    rf"(?:(?P<percent>{_PERCENT})|(?:/-)? ?(?:(?P<after>{_CURRENCY})\.?)?)"
    r"(?P<minus>-)?(?(open)\))"
)
_GROUPED = re.compile(r"[1-9][0-9]{0,2}(?:(?:_[0-9]{3})+|(?:_[0-9]{2})+_[0-9]{3})")
_LOOKALIKES = str.maketrans("−–’٫", "--'.")


@dataclass(frozen=True)
class Amount:
    value: float
    """With its scale applied. A percent sign does not divide: 13.5% is 13.5."""
    currency: str | None = None
    """The ISO code, if a sign or a word names one."""
    scale: int = 1
    percent: bool = False
    yearly: bool = False
    """Whether the amount says that it is for a year, as "12 LPA" does."""


class AmountMatch(NamedTuple):
    start: int
    end: int
    amount: Amount


def parse_amount(text: str, decimal: str = ".") -> Amount | None:
    """None unless the whole text is one amount with that decimal mark."""
    if len(text) > _LONGEST_TEXT or not (found := _WHOLE.fullmatch(_normalised(text))):
        return None
    whole, _, fraction = found["digits"].partition(decimal)
    if found["scale"] == "cr" and len(fraction) == 2 and len(whole) > 3:
        return None  # a ledger's credit, as in "5,000.00 Cr"
    whole = re.sub(r"[.,' ]", "_", whole)
    if ("_" in whole and not _GROUPED.fullmatch(whole)) or (fraction and not fraction.isdigit()):
        return None
    scale = SCALES.get(found["scale"]) or YEARLY_SCALES.get(found["scale"], 1)
    # In floats, 1.1 lakh would come to 110000.00000000001.
    value = float(Decimal(f"{whole or 0}.{fraction or 0}{found['exponent'] or ''}") * scale)
    currencies = {CURRENCIES[word] for word in (found["before"], found["after"]) if word}
    if value > LARGEST or len(currencies) > 1:
        return None
    negative = found["open"] or "-" in (found["sign"], found["later_sign"], found["minus"])
    return Amount(
        -value if negative else value,
        currency=next(iter(currencies), None),
        scale=scale,
        percent=bool(found["percent"]),
        yearly=found["scale"] in YEARLY_SCALES,
    )


def read_number(text: str, decimal: str = ".") -> float | None:
    """The value of `parse_amount`, with a fast path for the plain numbers that fill most files."""
    if decimal == "." and _PLAIN.fullmatch(text):
        return float(text)
    amount = parse_amount(text, decimal)
    return amount.value if amount else None


def find_amounts(text: str) -> list[AmountMatch]:
    """Every number in digits, with its currency and scale. "1 crore 20 lakh" is one amount.

    Years, section numbers and the parts of a date are numbers too: the caller tells them apart.
    """
    matches: list[AmountMatch] = []
    for found in _IN_TEXT.finditer(text):
        typed = found[0]
        amount = parse_amount(typed)
        if amount and _may_be_months(typed, amount):
            typed = typed[:-1].rstrip()
            amount = parse_amount(typed)
        if amount is None:
            continue
        match = AmountMatch(found.start(), found.start() + len(typed), amount)
        if matches and (compound := _compound(matches[-1], match, text)):
            matches[-1] = compound
        else:
            matches.append(match)
    return matches


def marks_shown(cells: Iterable[str]) -> Counter[DecimalMark | None]:
    """How many cells can be read with only one decimal mark. None counts those like "1,234"."""
    shown: Counter[DecimalMark | None] = Counter()
    for cell in cells:
        if "." in cell or "," in cell:
            point, comma = read_number(cell, "."), read_number(cell, ",")
            if point != comma:
                shown["." if comma is None else "," if point is None else None] += 1
    return shown


def decimal_mark(cells: Iterable[str]) -> DecimalMark | None:
    """The mark used by most of the cells that have only one reading. None if there is a tie."""
    shown = marks_shown(cells)
    return None if shown["."] == shown[","] else "." if shown["."] > shown[","] else ","


def _normalised(text: str) -> str:
    if not text.isascii():
        text = unicodedata.normalize("NFKC", text).translate(_LOOKALIKES)
        text = re.sub(r"\d", lambda digit: str(int(digit[0])), text)
    return " ".join(text.lower().split())


def _may_be_months(typed: str, amount: Amount) -> bool:
    ends_in_m = re.search(r"\d ?[mM]$", typed) is not None
    return ends_in_m and not amount.currency and amount.value >= _MOST_BARE_MILLIONS * amount.scale


def _compound(first: AmountMatch, second: AmountMatch, text: str) -> AmountMatch | None:
    """Two neighbours as one, if both are scaled and the second is less than a unit of the first."""
    large, small = first.amount, second.amount
    adjacent = text[first.end : second.start] == " " and text[second.start].isdigit()
    # "5 lakh 50k" is more likely a loan and an income, so the scale must be spelled out.
    spelled_out = re.search(r"\d [a-zA-Z]{3}", text[second.start : second.end])
    if not (adjacent and spelled_out) or large.yearly or small.yearly:
        return None
    if small.scale == 1 or small.value >= large.scale or large.value < 0:
        return None
    total = Amount(large.value + small.value, large.currency or small.currency, small.scale)
    return AmountMatch(first.start, second.end, total)
