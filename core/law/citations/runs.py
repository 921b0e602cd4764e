"""A run of provision numbers, such as "302 and 34 r/w 120-B", whatever Act they belong to."""

import re
from dataclasses import dataclass, replace

from core.law.citations.names import vocabulary

WIDEST_RANGE = 30
SECTION_WORD = r"(?:sections?|secs?|sectn|secton|dhara|u/ss?|u/sec|u\.s|ss?|§§?)"
ARTICLE_WORD = r"(?:articles?|arts?)"
PART_OF = (
    r"(?:(?:sub[-\s]{0,2})?(?:section|sec\.|clause|cl\.|s\.)s?\s?\(\w{1,4}\)"
    r"(?:(?:,|\s(?:and|or|to))\s\(\w{1,4}\)){0,4}\s{1,30}of\s{1,30}){1,3}"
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


def idioms() -> dict[str, str]:
    return {number: act for act, numbers in vocabulary()["idioms"].items() for number in numbers}


def is_quantity(text: str, number: Number) -> bool:
    """True for the 60 of "SARFAESI 60 day notice"."""
    plain = number.section.isdigit() and not number.subsection
    return plain and bool(_QUANTITY.match(text, number.end))


def read_run(text: str, position: int) -> list[Number]:
    first = _number(text, position)
    run = [first] if first else []
    while run and (joiner := _JOINER.match(text, run[-1].end)):
        last = run[-1]
        if last.subsection and (part := _ANOTHER_PART.match(text, joiner.end())):
            run.append(Number(last.section, part[0], *part.span()))
            continue
        number = _number(text, joiner.end())
        if not number or (not joiner["lead"] and is_quantity(text, number)):
            break
        if joiner["lead"]:
            parts = number.subsection or parts_named(joiner["lead"])
            number = replace(number, subsection=parts, start=joiner.start("lead"))
        if joiner["range"] and last.section.isdigit() and number.section.isdigit():
            between = range(int(last.section) + 1, int(number.section))
            if len(between) <= WIDEST_RANGE:
                run += [Number(str(each), None, last.end, number.start) for each in between]
        run.append(number)
    return run


def parts_named(lead: str) -> str | None:
    """ "clause (a) of sub-section (2) of" names "(2)(a)"."""
    levels = (re.search(r"\(\w+\)", level) for level in re.split(r"\sof\s", lead))
    return "".join(reversed([level[0] for level in levels if level])) or None


def _number(text: str, position: int) -> Number | None:
    if not (match := _NUMBER.match(text, position)):
        return None
    section = match["digits"] + re.sub(r"\W", "", match["letters"] or "").upper()
    parts = re.sub(r"[\s-]", "", match["parts"])
    parts = re.sub(r"\d[a-z]", lambda part: part[0].upper(), parts.lower())
    if (lettered := section + parts.strip("()").upper()) in idioms():
        section, parts = lettered, ""  # "498(a)" is how many people write 498A
    return Number(section, parts or None, *match.span())
