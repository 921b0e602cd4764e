"""An Act as printed, from a PDF or plain text: its title page, contents, sections and Schedules."""

import re
from collections.abc import Sequence
from pathlib import Path

from core.documents.layout import Row, read_layout
from core.documents.layout.footnotes import AMENDMENT_WORDS
from core.documents.pages import scan_notes
from core.documents.pdf import read_pages
from core.errors import InputError
from core.law.citations import normal_section
from core.law.statutes.ingest.readers.cleaning import NUMBER, clean_title, unmark
from core.law.statutes.ingest.readers.dates import date_of
from core.law.statutes.ingest.readers.directions import is_direction, read_direction
from core.law.statutes.ingest.readers.draft import MAX_PAGES, ActDraft
from core.law.statutes.ingest.readers.schedules import printed_schedules, schedule_starts
from core.law.statutes.ingest.readers.sequence import sections_in

_CONTENTS = re.compile(r"(?i)arrangement of (?:sections|clauses)|^(?:table of )?contents$")
_ENACTED = re.compile(
    r"(?i)^(?:act )?no\.? ?\w+ of \d{4}|^an act (?:further )?to |it enacted|^whereas"
)
_TITLE = re.compile(r"\bTHE [A-Z][A-Z ,()&'’.-]{3,250}?(?:, ?\d{4}| CODE(?= ACT NO|$)| OF INDIA$)")
_A_LAW = re.compile(r"\b(?:ACT|CODE|SANHITA|ADHINIYAM|ORDINANCE|CONSTITUTION)\b")
_END = re.compile(
    r"^STATEMENT OF OBJECTS AND REASONS|(?P<signed>(?:Secretary|Secy\.).{0,40}Gov\S+ of India\.$)"
)


def read_pdf(path: Path) -> list[ActDraft]:
    try:
        pages = read_pages(path, name="it", max_pages=MAX_PAGES)
    except InputError as error:
        raise InputError(str(error).rstrip(".")) from None
    draft = read_rows(read_layout(pages, legislation=True, mark="^1").rows)
    if any("GAZETTE OF INDIA" in line.text for page in pages[:4] for line in page.lines):
        draft.publisher = "Gazette of India"
    by_ocr = [page.number for page in pages if page.by_ocr]
    unread = [page.number for page in pages if page.scanned]
    draft.scanned_note = " ".join(scan_notes(path.name, by_ocr=by_ocr, unread=unread))
    return [draft]


def read_plain(text: str) -> list[ActDraft]:
    rows: list[Row] = []
    opens = in_footnote = False
    for line in (" ".join(line.split()) for line in text.splitlines()):
        if numbered := re.match(r"\d{1,3}\. ", line):
            noted = AMENDMENT_WORDS.search(line, 0, 90) or line.startswith(
                "The word", numbered.end()
            )
            in_footnote = bool(noted) and not re.search(r"^\S+ \[|\.(?:—|--)", line)
        if not line or line.isdigit():
            opens, in_footnote = opens or not line, False
        elif not in_footnote:
            rows.append(Row(line, opens=opens))
            opens = False
    return [read_rows(rows)]


def read_rows(rows: list[Row]) -> ActDraft:
    if is_direction(rows):
        return read_direction(rows)
    plain = [unmark(row.text).strip() for row in rows[:4000]]
    contents = next((i for i, text in enumerate(plain[:300]) if _CONTENTS.search(text)), None)
    start = _start(plain, contents)
    end = _end(rows, start)
    schedules = next((i for i in schedule_starts(rows[:end]) if i > start + 3), end)
    draft = ActDraft(
        name=_title(plain[: start + 1]),
        as_of=date_of(" ".join(row.text for row in rows[: start + 8])),
    )
    if contents is not None:
        draft.listed = _listed(plain[contents:start])
    for section in (
        *sections_in(rows[start:schedules], draft.listed),
        *printed_schedules(rows[schedules:end]),
    ):
        draft.add(section)
    return draft


def _start(plain: Sequence[str], contents: int | None) -> int:
    """Where the Act itself begins: at its enacting words, or else when the numbering restarts."""
    after = 0 if contents is None else contents + 1
    ones = [i for i in range(after, len(plain)) if re.match(r"1\s?\.", plain[i])]
    last = len(plain) if contents is not None or not ones else ones[:2][-1]
    enacted = next((i for i in range(after, last) if _ENACTED.search(plain[i])), None)
    if enacted is not None:
        return enacted
    return max(after, ones[1] - 2) if contents is not None and len(ones) > 1 else after


def _end(rows: Sequence[Row], start: int) -> int:
    for index in range(start, len(rows)):
        if match := _END.search(rows[index].text):
            if not match["signed"]:
                return index
            if rows[index - 1].text.isupper() and len(rows) - index < 40:
                return index - 1
    return len(rows)


def _title(front: Sequence[str]) -> str:
    """The title in capitals that stands nearest above the enacting words."""
    for index in reversed(range(len(front))):
        if front[index].startswith("THE ") and front[index].isupper():
            lines = [
                front[index],
                *(text for text in front[index + 1 : index + 4] if text.isupper()),
            ]
            title = _TITLE.match(" ".join(lines)) or _TITLE.match(lines[0])
            if title and _A_LAW.search(title[0]):
                return clean_title(title[0])
    return ""


def _listed(contents: Sequence[str]) -> list[str]:
    numbers: list[str] = []
    for text in contents:
        if entry := re.match(rf"({NUMBER})\.", text):
            if numbers and entry[1] == "1":
                break  # the Rules of a Schedule, or a list of amending Acts
            numbers.append(normal_section(entry[1]))
    return numbers
