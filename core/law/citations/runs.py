"""A run of provision numbers, such as "302 and 34 r/w 120-B", whatever Act they belong to."""

import re
from dataclasses import dataclass, replace
from functools import cache

from core.law.citations.titles import vocabulary

WIDEST_RANGE = 30
SECTION_WORD = r"(?:sections?|secs?|sectn|secton|dhara|धारा|u/ss?|u/sec|u\.s|ss?|§§?)"
ARTICLE_WORD = r"(?:articles?|arts?|अनुच्छेद)"
UNIT_WORD = (
    rf"(?:(?P<article>{ARTICLE_WORD})|(?P<rule>rules?|r(?=\.)|नियम)|(?P<regulation>regulations?|regn?s?)"
    rf"|(?P<paragraph>paragraphs?|paras?|clause)|{SECTION_WORD})"
)
_ORDINAL = r"(?:first|second|third|fourth|fifth|1st|2nd|3rd|4th|5th)"
_ORDINALS = {"1st": "first", "2nd": "second", "3rd": "third", "4th": "fourth", "5th": "fifth"}
_QUALIFIER = (
    rf"(?:(?:{_ORDINAL}\s)?proviso(?:\s?(?:clause\s)?\(\w{{1,4}}\))?"
    r"|explanation(?:\s(?:[1-9]|(?-i:[IVX]{1,4}))\b)?)"
)
PART_OF = (
    r"(?:(?:sub[-\s]{0,2})?(?:section|sec\.|clause|cl\.|s\.|rule|regulation)s?\s?\(\w{1,4}\)"
    r"(?:(?:,|\s(?:and|or|to))\s\(\w{1,4}\)){0,4}\s{1,30}of\s{1,30}(?:the\s)?"
    rf"|{_QUALIFIER}\s{{1,30}}(?:to|of|under)\s{{1,30}}){{1,4}}"
)

_NUMBER = re.compile(
    r"""(?P<digits>[1-9][0-9]{0,3})(?![0-9]|(?<=1[89]..|20..)|[.,][0-9]{3}(?<![1-9]..)\b|\.[0-9]|st\b|nd\b|rd\b|th\b)
    (?P<letters>
        [-–]?(?!ni\b|of\b|to\b|r/w)[a-z]{1,2}(?![a-z]|\.\s?p\.?\s?c|\.[a-z]\b)
      | \s?[-–]\s?[a-h]\b(?!\s[a-z]{4}|\.[a-z])
      | \s(?-i:[A-H]|[b-h]|a(?=\s(?:ipc|crpc|cpc|ibc|of)\b|\W*$))\b(?![.&'’/]\s?[a-z]\b|\.[a-z]|\s&)
      | \s?\((?-i:[A-H])\)
    )?
    (?P<parts>(?:\s?\((?:[0-9]{1,2}-?[a-z]?|[a-z]{1,2}|[ivx]{3,5})\)){0,4})""",
    re.IGNORECASE | re.VERBOSE,
)
_PARAGRAPH_NUMBER = re.compile(
    r"(?P<digits>[1-9][0-9]{0,2}(?:\.[0-9]{1,2}){1,4})(?![0-9])(?P<letters>)"
    r"(?P<parts>(?:\s?\(\w{1,4}\)){0,4})"
)
_PART_AFTER = re.compile(
    rf"(?i),?\s(?:(?P<qualifier>{_QUALIFIER})|(?:sub[-\s]?section|clause)\s?(?P<part>\(\w{{1,4}}\)))"
    rf"(?![a-z])(?!(?:\s\(\w+\))?\s(?:to|of)\s(?:the\sproviso|sub|clause|{SECTION_WORD}\b))"
)
_JOINER = re.compile(
    rf"""(?:\s{{0,30}}(?:part[-\s]{{1,2}}(?:ii|i|1|2)\b|[,/&+]|and\b|or\b|vs\b\.?|versus\b|r/w\.?
        |r\.w\.|rw\b|(?=section\s)|\((?:both\s)?inclusive\)|as\sthe\scase\smay\sbe|
        read\s{{1,30}}with\b|(?P<range>to\b))){{1,4}}\s{{0,30}}
    (?:under\s)?(?P<lead>(?:{PART_OF})?(?:{SECTION_WORD}|{ARTICLE_WORD})\.?\s{{0,30}})?""",
    re.IGNORECASE | re.VERBOSE,
)
_ANOTHER_PART = re.compile(r"\((?:[0-9]{1,2}[A-Z]?|[a-z])\)(?!\s{1,30}of\s{1,30}[Ss]ec)")
_QUANTITY = re.compile(
    r"(?i)[\s-]{0,2}(?:%|(?:day|week|month|year|yr|hour|lakh|lac|crore|rupee|other|time|loan|"
    r"percent|per\scent|people|person|accused|more|result)s?\b|(?:sections|provisions|articles)\b"
    r"|of\s[0-9]{4})"
)


@dataclass(frozen=True)
class Number:
    section: str
    subsection: str | None
    start: int
    end: int


@cache
def idioms() -> dict[str, str]:
    return {number: act for act, numbers in vocabulary()["idioms"].items() for number in numbers}


def is_quantity(text: str, number: Number) -> bool:
    """True for the 60 of "SARFAESI 60 day notice"."""
    plain = number.section.isdigit() and not number.subsection
    return plain and bool(_QUANTITY.match(text, number.end))


def read_run(text: str, position: int) -> list[Number]:
    first = _number(text, position, _NUMBER)
    run = [first] if first else []
    while run and (joiner := _JOINER.match(text, run[-1].end)):
        last = run[-1]
        if last.subsection and (part := _ANOTHER_PART.match(text, joiner.end())):
            run.append(Number(last.section, part[0], *part.span()))
            continue
        number = _number(text, joiner.end(), _NUMBER)
        if not number or (not joiner["lead"] and is_quantity(text, number)):
            break
        if joiner["lead"]:
            parts = joined_parts(number.subsection, parts_named(joiner["lead"]))
            number = replace(number, subsection=parts, start=joiner.start("lead"))
        if joiner["range"] and last.section.isdigit() and number.section.isdigit():
            between = range(int(last.section) + 1, int(number.section))
            if len(between) <= WIDEST_RANGE:
                run += [Number(str(each), None, last.end, number.start) for each in between]
        run.append(number)
    return run


def read_paragraph(text: str, position: int) -> list[Number]:
    """A dotted number, such as "4.2.1", which only a paragraph has."""
    number = _number(text, position, _PARAGRAPH_NUMBER)
    return [number] if number else []


def parts_named(lead: str) -> str | None:
    """ "clause (a) of sub-section (2) of" names "(2)(a)", and "the proviso to" names "proviso"."""
    parts = None
    for level in reversed(re.split(r"(?i)(?<=\S)\s+(?:of|to(?!\s\()|under)\s+", lead)):
        if qualifier := re.search(f"(?i){_QUALIFIER}", level):
            parts = joined_parts(parts, _qualifier(qualifier[0]))
        elif part := re.search(r"\(\w+\)", level):
            parts = joined_parts(parts, part[0])
    return parts


def joined_parts(outer: str | None, inner: str | None) -> str | None:
    """ "(1)" and "(b)" make "(1)(b)". "(1)" and "proviso" make "(1) proviso"."""
    if not outer or not inner:
        return outer or inner
    return outer + inner if outer.endswith(")") and inner.startswith("(") else f"{outer} {inner}"


def _qualifier(written: str) -> str:
    words = [_ORDINALS.get(word, word) for word in re.findall(r"\(?\w+\)?", written.lower())]
    if words[0] == "explanation":
        return " ".join(["Explanation", *map(str.upper, words[1:])])
    return " ".join(word for word in words if word != "clause")


def _number(text: str, position: int, pattern: re.Pattern[str]) -> Number | None:
    if not (match := pattern.match(text, position)):
        return None
    section = match["digits"] + re.sub(r"\W", "", match["letters"] or "").upper()
    parts = re.sub(r"[\s-]", "", match["parts"])
    parts = re.sub(r"\d[a-z]", lambda part: part[0].upper(), parts.lower())
    if parts and (lettered := section + parts.strip("()").upper()) in idioms():
        section, parts = lettered, ""  # "498(a)" is how many people write 498A
    subsection, end = parts or None, match.end()
    for _ in range(3):
        if after := _PART_AFTER.match(text, end):
            part = after["part"] or _qualifier(after["qualifier"])
            subsection, end = joined_parts(subsection, part), after.end()
    return Number(section, subsection, match.start(), end)
