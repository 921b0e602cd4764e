"""Where a page's footnotes begin, and the raised marks that call them."""

import re
from collections.abc import Sequence

from core.documents.pages import Line, Page

AMENDMENT_WORDS = re.compile(
    r"\b(?:[Ss]ubs\.|[Ii]ns\.|[Aa]dded by|[Oo]mitted by|[Rr]ep\. by|re-?numbered|ibid|w\.e\.f|vide)"
)
_MARK = re.compile(r"[\d*†‡]{1,3}(?:, ?\d{1,3})*,?|[\d,*]+")
_NOTE_START = re.compile(r"(\d{1,3}(?!\d)|[*†‡])")
_DOTTED_START = re.compile(r"(\d{1,3}|\*)[.\s]")


def mark_spans(line: Line) -> list[tuple[int, int]]:
    return [span for span in line.raised if _MARK.fullmatch(line.text, *span)]


def citation_notes_start(lines: list[Line], page: Page, size: float, open_note: Line | None) -> int:
    """Footnotes as a word processor sets them, each called by a mark above it.

    `open_note` is the last line of the previous page's footnotes, which may run on.
    """
    cut = len(lines)
    marks: set[str] = set()
    for at, line in enumerate(lines):
        if at and _opens_note(lines, at, page, size, marks):
            cut = at
            break
        for span in mark_spans(line):
            marks.update(re.split(r", ?", line.text[slice(*span)]))
    if open_note and open_note.size < 0.9 * size:
        runs_on = cut < len(lines) or not open_note.text.endswith((".", "”", "’", ")"))
        first = cut
        while runs_on and first and lines[first - 1].size == open_note.size:
            first -= 1
        if first and lines[first - 1].size > open_note.size and len(open_note.text) > 60:
            cut = first
    return cut


def _opens_note(lines: list[Line], at: int, page: Page, size: float, marks: set[str]) -> bool:
    line, above = lines[at], lines[at - 1]
    start = _NOTE_START.match(line.text)
    if not start or line.size > size + 0.1:
        return False
    after = line.text[start.end() :][:1]
    raised = any(span[0] == 0 for span in line.raised)
    called = start[1] in marks
    small = all(below.size < 0.93 * size for below in lines[at:])
    low = line.baseline > 0.7 * page.height
    set_off = line.baseline - above.baseline > 1.5 * line.size
    if small and (called or raised):
        return True
    if small and low and set_off and after == " " and above.size > line.size:
        return True
    return low and (raised or (called and set_off and after not in ".)"))


def notes_quote_old_wording(pages: Sequence[Page], size: float) -> bool:
    """As a regulator's consolidated prints do. Such notes run on from page to page."""
    small = (line for page in pages for line in page.lines if line.size < 0.95 * size)
    return sum("stood as" in line.text for line in small) >= 3


def amendment_notes_start(lines: list[Line], size: float, open_note: Line | None) -> int:
    """Footnotes as legislation has them: numbered, in the small type at the foot.

    `open_note` is the last line of the previous page's footnotes, if they may run on.
    """
    marks = {line.text[start:end] for line in lines for start, end in line.raised}
    if lines and lines[-1].text.isdecimal():  # a page number, set too high to pass for a footer
        lines = lines[:-1]
    cut = small_from = len(lines)
    while small_from and lines[small_from - 1].size <= 0.95 * size:
        small_from -= 1
    if open_note and any(line.size == open_note.size for line in lines[small_from:][:1]):
        return small_from
    for at in reversed(range(small_from, len(lines))):
        line = lines[at]
        number = _note_number(line)
        if number and (number in marks or AMENDMENT_WORDS.search(line.text)):
            cut = at
            if number == "1":
                break
    return _carried_over(lines, cut)


def _note_number(line: Line) -> str | None:
    """A raised mark before a bracket opens an amended clause, and not a note."""
    if ".—" in line.text:
        return None
    for start, end in mark_spans(line)[:1]:
        if start == 0:
            opens_clause = line.text[end:].lstrip().startswith(("[", "*"))
            return None if opens_clause else line.text[:end]
    note = _DOTTED_START.match(line.text)
    return note[1] if note else None


def _carried_over(lines: list[Line], cut: int) -> int:
    """The last page's footnote may run on here, set close above this page's first one."""
    start = cut
    while 0 < start < len(lines):
        above, below = lines[start - 1], lines[start]
        gap = below.baseline - above.baseline
        if abs(above.size - below.size) > 0.3 or gap > 1.3 * below.size:
            return start if gap > 2 * below.size else cut
        start -= 1
    return cut
