"""Where each printed section starts. A number at the start of a line counts only in sequence."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import takewhile

from core.documents.layout import Row
from core.law.citations import normal_section, section_order
from core.law.statutes.ingest.readers.cleaning import (
    NUMBER,
    STATE_AMENDMENT,
    clean_heading,
    clean_section,
    unmark,
)
from core.law.statutes.ingest.readers.draft import Section

LONGEST_SKIP = 3
_LEAD = r"(?:\^\d+|\d{1,2}(?=\[)|[\[\s*])"
_HEAD = re.compile(
    rf"(?P<lead>{_LEAD}{{0,12}})(?:(?P<word>Section|Article) )?(?P<number>{NUMBER})"
    rf"(?: to (?P<last>{NUMBER}))?(?:\s?\.(?!\d)|(?(word)\s?[—–:-]| (?=[A-Z\[“\x22].*\.—)))\]?\s?"
)
_TITLE = re.compile(
    r"(?!\(1\))(?P<title>[^—―]{2,420}?(?:(?<![.,])—\s?[a-z][^.]{2,200}?(?=\.—))?)"
    r"(?:\s?[.,]?\]?\s?(?:[—―]+|[–-]{2,})|\.\s?[–-])",
    re.DOTALL,
)
_REPEALED = re.compile(r"\[(?P<title>[^\]]{2,500})\][.\s—]{0,4}(?=Rep|[Oo]mitted)|Rep\b|Omitted")
_OPERATIVE = re.compile(
    r"\b(?:shall|may|(?<!electronic )means|Whoever|namely)\b|^In this |^Whe[nr]e? .*,"
)
_DIVISION = re.compile(
    r"(CHAPTER|PART|Chapter|Part) ?([IVXL]{1,7}|\d{1,2})[ -]?([A-E])?(?:[ .:—–-]+([^a-z]*))?"
)
_YEAR = re.compile(r"(?:1[89]|20)\d\d")
_NUMBERED_TITLE = re.compile(rf"{_LEAD}{{0,12}}{NUMBER}\. ?[A-Z][a-z]")
_VIDE = re.compile(r"(?i)[\[(]\s?vide\b")


@dataclass(frozen=True)
class _Head:
    row: int
    number: str
    last: str | None
    titled: bool
    by_word: bool


def sections_in(
    rows: Sequence[Row], listed: Sequence[str] = (), prefix: str = "", chapter: str | None = None
) -> Iterator[Section]:
    """`prefix` turns the numbers into those of an Order's Rules."""
    candidates = [head for index in range(len(rows)) if (head := _head(rows, index))]
    in_margin = sum(bool(rows[head.row].margin_note) for head in candidates) * 2 > len(candidates)
    heads = list(_in_sequence(candidates, rows, listed, in_margin))
    if heads:
        chapter = _split_off_headings(rows[: heads[0].row])[1] or chapter
    for head, end in zip(heads, [*(head.row for head in heads[1:]), len(rows)], strict=False):
        own, next_chapter = _split_off_headings(rows[head.row : end])
        title, body = _title_and_body(own, head, in_margin)
        for number in _numbers(head, listed):
            yield clean_section(prefix + number, title, body, chapter, wrapped=True)
        chapter = next_chapter or chapter


def joined(rows: Sequence[Row]) -> str:
    return "".join(("\n\n" if row.opens else "\n") + row.text for row in rows).strip()


def _head(rows: Sequence[Row], index: int) -> _Head | None:
    if not (match := _HEAD.match(rows[index].text)):
        return None
    above = rows[index - 1].text if index else ""
    if (
        re.search(r"(?:\b[Ss]ections?|\brules?|\bs\.|\band|\bor|\bof)$", above[-10:])
        and not rows[index].opens
    ):
        return None
    below = takewhile(lambda row: not _NUMBERED_TITLE.match(row.text), rows[index + 1 : index + 5])
    opening = " ".join(row.text for row in (rows[index], *below))[match.end() :]
    title = _TITLE.match(opening)
    dashed = bool(title and (".—" in title[0][-3:] or not _OPERATIVE.search(title[0])))
    titled = dashed or bool(_REPEALED.match(opening))
    return _Head(index, normal_section(match["number"]), match["last"], titled, bool(match["word"]))


def _in_sequence(
    candidates: list[_Head], rows: Sequence[Row], listed: Sequence[str], in_margin: bool
) -> Iterator[_Head]:
    def evident(head: _Head) -> bool:
        return bool(rows[head.row].margin_note) if in_margin else head.titled or head.by_word

    last_evident = {head.number: head.row for head in candidates if evident(head)}
    contents = set(listed)
    current, row, quoting = "0", 0, False
    for place, head in enumerate(candidates):
        for passed in rows[row : head.row]:
            starts = STATE_AMENDMENT.match(passed.text) or (
                quoting and not _VIDE.search(passed.text)
            )
            quoting = bool(starts)
        row = head.row
        if section_order(head.number) <= section_order(current):
            continue
        skip = _base(head.number) - _base(current)
        if not evident(head) and (skip > LONGEST_SKIP or last_evident.get(head.number, 0) > row):
            continue
        ahead = [other for other in candidates[place + 1 : place + 12] if evident(other)]
        if skip > LONGEST_SKIP and _is_stray(head, current, ahead):
            continue
        # A State's amendment may set out a new section, numbered like one of the Act's own.
        central = head.number in contents if contents else head.number.isdigit()
        if quoting and not (central and skip <= LONGEST_SKIP):
            continue
        yield head
        current, quoting = normal_section(head.last or head.number), False


def _is_stray(head: _Head, current: str, ahead: Sequence[_Head]) -> bool:
    """A year or a figure that ends a sentence, or a quoted section. The numbering resumes."""
    if _YEAR.fullmatch(head.number) and _base(current) < 1000:
        return True
    return any(0 < _base(other.number) - _base(current) <= LONGEST_SKIP for other in ahead)


def _base(number: str) -> int:
    return section_order(number)[1][0][0]


def _numbers(head: _Head, listed: Sequence[str]) -> list[str]:
    """ "161 to 165A. Repealed" stands for each of them."""
    if not head.last or not 0 <= _base(head.last) - _base(head.number) <= 200:
        return [head.number]
    last = normal_section(head.last)
    plain = map(str, range(_base(head.number) + 1, _base(last) + 1))
    lettered = (
        n for n in listed if section_order(head.number) < section_order(n) < section_order(last)
    )
    return sorted({head.number, last, *plain, *lettered}, key=section_order)


def _title_and_body(rows: Sequence[Row], head: _Head, in_margin: bool) -> tuple[str, str]:
    match = _HEAD.match(rows[0].text)
    assert match
    text = joined([Row(rows[0].text[match.end() :]), *rows[1:]])
    if in_margin:
        return rows[0].margin_note, text
    if repealed := _REPEALED.match(text):
        return repealed["title"] or "Repealed", text
    if head.titled and (title := _TITLE.match(text)):
        return title["title"], text[title.end() :]
    first, _, rest = text.partition("\n")
    if (
        rest.lstrip()[:1]
        and not rest.lstrip()[0].islower()
        and len(first) < 160
        and not _OPERATIVE.search(first)
    ):
        return first, rest  # the title has a line to itself
    sentence = re.match(r"([A-Z“\"][^.]{2,200})\.\s+(?=[A-Z(“\"])", text)
    if sentence and not _OPERATIVE.search(sentence[1]):
        return sentence[1], text[sentence.end() :]
    return "", text


def _split_off_headings(rows: Sequence[Row]) -> tuple[Sequence[Row], str | None]:
    """Headings printed after a section belong to the next. Gives the rest, and the new chapter."""
    plain = [unmark(row.text).strip() for row in rows]
    end, chapter = len(rows), None
    for index in range(max(0, len(rows) - 10), len(rows)):
        if division := _DIVISION.fullmatch(plain[index]):
            below = plain[index + 1 : index + 5]
            count = next((i for i, text in enumerate(below) if not text.isupper()), len(below))
            name = clean_heading(" ".join([division[4] or "", *below[:count]]))
            label = f"{division[1].title()} {division[2]}{division[3] or ''}"
            end, chapter = min(end, index), f"{label}: {name}" if name else label
    for count in (3, 2, 1):
        if end > count and _is_cross_heading(rows[end - count : end], plain[end - count - 1 : end]):
            return rows[: end - count], chapter
    return rows[:end], chapter


def _is_cross_heading(rows: Sequence[Row], plain: Sequence[str]) -> bool:
    """`plain` has the row above these too."""
    above, first, *rest = plain
    if not re.search(r"(?:\.[”\"’)]?|^)$", above) or above.startswith("Illustration"):
        return False
    if not first[:1].isupper() or any(text.endswith(".") for text in plain[1:-1]):
        return False
    words = " ".join([first, *rest])
    if words.isupper() or re.match(r"Of [\w“\"]|[A-H]\.\s?[—–-]", words):
        return not re.search(r"\bshall\b", words)
    if _OPERATIVE.search(words) or re.match(r"Explanation|Exception|Provided|[A-Z][ ,]", words):
        return False
    return all(row.centred for row in rows) if words.endswith(".") else len(words) < 110
