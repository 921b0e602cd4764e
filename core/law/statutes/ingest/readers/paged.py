"""Acts whose Markdown is only a PDF's text under `## Page N` headings, footnotes and all."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import takewhile

from core.documents.layout import Row
from core.errors import InputError
from core.law.citations.numbers import from_roman
from core.law.statutes.ingest.readers.cleaning import clean_section
from core.law.statutes.ingest.readers.draft import ActDraft
from core.law.statutes.ingest.readers.printed import read_rows
from core.law.statutes.ingest.readers.sequence import joined
from core.law.statutes.ingest.readers.word_spacing import mend_spacing

_PAGE = re.compile(r"(?m)^## Page \d+ *$")
_NOTE = re.compile(r"(\d{1,2}|\*) ?\.? ?(?=\S)")
_NOTE_WORDS = re.compile(
    r"(?i)\b(?:subs|ins|rep)\b|\b(?:added|omitted|repealed|amended|substituted|inserted) by"
    r"|re-?numbered|\bibid\b|w\.e\.f|\bvide\b|\bsee (?:now|also|gazette)|^\W*\d+\W+see\b"
    r"|(?:the|this) act (?:has been|was|shall|came) (?:extended|declared|come|into)"
    r"|the words?\b.{0,3}“.{0,200}\bomitted"
    r"|statement of objects|short title given|now see"
)
_MARK = re.compile(r"(?<![\w.,(-])\d{1,2} (?=\[|\* ?\*)|(?<=\bdate) \d(?= as\b)")
_SPLIT_NUMBER = re.compile(
    r"(?:^|(?<=^\d \[)|(?<=^\d\d \[))\d[\d ]{0,4}[A-Z -]{0,5}(?=\. ?[A-Z\[])"
)
_TITLED = re.compile(r"(?:\^1\[)?1\. .{3,100}\. ?—")
_ROMAN_HEAD = re.compile(r"([IVXL][IVXL ]{0,8})\. ")


def paged_text(markdown: str) -> list[str]:
    """The text of each page, or nothing when the file is not cut by page."""
    front, *pages = _PAGE.split(markdown)
    return [] if "\n## " in front or any("\n## " in page for page in pages) else pages


def read_paged(drafts: Sequence[ActDraft]) -> ActDraft:
    """`drafts` are the files of one Act, in order. A section may run from one into the next."""
    first = drafts[0]
    pages = mend_spacing([page for draft in drafts for page in draft.pages])
    rows = [row for page in pages for row in _rows(page)]
    read = _with_roman_numbers(rows) or read_rows(rows)
    if not any(section.text for section in read.sections):
        raise InputError("no numbered sections were found in it")
    whole = not first.part or len(drafts) >= first.part[1]
    return replace(
        first,
        name=first.name or read.name,
        sections=read.sections,
        listed=read.listed if whole else [],
        part=None if whole else first.part,
        pages=[],
        mended=True,
    )


def _with_roman_numbers(rows: Sequence[Row]) -> ActDraft | None:
    """Acts from before 1860 number their sections I, II, III, and give them no titles."""
    bodies: dict[int, list[Row]] = {}
    last = 0
    for row in rows:
        if not bodies and _TITLED.match(row.text):
            return None
        head = _ROMAN_HEAD.match(row.text)
        if head and from_roman(head[1].replace(" ", "")) == last + 1:
            last += 1
            bodies[last] = [Row(row.text[head.end() :])]
        elif bodies and row.text.startswith("SCHEDULE"):
            break
        elif bodies:
            bodies[last].append(row)
    sections = [
        clean_section(str(number), "", joined(body), wrapped=True)
        for number, body in bodies.items()
    ]
    return ActDraft(sections=sections) if sections else None


def _rows(page: str) -> Iterator[Row]:
    lines = [line.strip() for line in page.split("\n") if line.strip()]
    if lines and lines[0].isdecimal():
        del lines[0]
    for line in lines[: _footnotes_start(lines)]:
        line = _SPLIT_NUMBER.sub(lambda number: number[0].replace(" ", ""), line)
        yield Row(_MARK.sub(lambda mark: "^1" * (mark[0][0] != " "), line))


def _footnotes_start(lines: Sequence[str]) -> int:
    """Footnotes count up from 1 at the foot of the page, and speak of amendments.

    Sections are numbered alike, but have a title that ends in a dash.
    """
    start = len(lines)
    for at in reversed(range(len(lines))):
        if not (note := _NOTE.match(lines[at])) or _MARK.match(lines[at]):
            continue
        if re.search(r"\.\]?\.? ?—|^\S+ \[", lines[at]):
            break
        if "." in note[0] or note[1] == "*":
            text = " ".join([lines[at], *takewhile(_runs_on, lines[at + 1 : at + 3])])
            if _NOTE_WORDS.search(text) or (note[1] == "1" and start < len(lines)):
                start = at
                if note[1] == "1":
                    break
    return start


def _runs_on(line: str) -> bool:
    return not re.match(r"\d{1,2} ?\. ", line)
