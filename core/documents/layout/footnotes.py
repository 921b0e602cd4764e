"""Where a page's footnotes begin, and the raised marks that call them."""

import re

from core.documents.pdf import Line, Page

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


def amendment_notes_start(lines: list[Line], size: float) -> int:
    """Footnotes as India Code sets them: numbered like sections, in the small type at the foot.

    A raised mark that opens a line is no sign of one there, since it also opens an amended clause.
    """
    marks = {line.text[start:end] for line in lines for start, end in line.raised}
    cut = len(lines)
    for at in reversed(range(len(lines))):
        line = lines[at]
        if line.size > 0.95 * size:
            break
        number = _note_number(line)
        if number and (number in marks or AMENDMENT_WORDS.search(line.text)):
            cut = at
            if number == "1":
                break
    return _carried_over(lines, cut)


def _note_number(line: Line) -> str | None:
    text = line.text
    for start, end in mark_spans(line)[:1]:
        if start == 0:
            text = "1" + (" " if text[end : end + 1].isdigit() else "") + text[end:]
    note = _DOTTED_START.match(text)
    return note[1] if note and ".—" not in text else None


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
