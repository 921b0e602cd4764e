"""From a PDF's pages to the rows of the Act alone: no running heads, page numbers or footnotes.

India Code puts footnotes in smaller type at the foot of the page. The Gazette puts each
section's title in the margin.
"""

import math
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from core.documents.pdf import Line, Page

EDGE = 0.1
"""The share of a page's height, at the top and the bottom, in which running heads are found."""
NOTE_WORDS = re.compile(
    r"\b(?:[Ss]ubs\.|[Ii]ns\.|[Aa]dded by|[Oo]mitted by|[Rr]ep\. by|re-?numbered|ibid|w\.e\.f|vide)"
)
_FOOTNOTE = re.compile(r"\^?(\d{1,3}|\*)[.\s]")
_NUMBERED = re.compile(r"\W{0,3}\d{1,4}[A-Z]{0,3}\s?\.")
_ACT_NUMBER = re.compile(r"\b\d{1,3} of \d{4}\s?\.")


@dataclass
class Row:
    text: str
    opens: bool = False
    """Set off from the row above, as the first line of a paragraph is."""
    centred: bool = False
    margin_note: str = ""


@dataclass(frozen=True)
class _Column:
    size: float
    left: float
    right: float


def rows_of(pages: Sequence[Page]) -> list[Row]:
    column = _column([line for page in pages for line in page.lines])
    heads = Counter(key for page in pages for key in {_key(line) for line in _at_edge(page)})
    running = {key for key, count in heads.items() if count >= max(2, len(pages) / 4)}
    rows: list[Row] = []
    unfinished: Row | None = None
    for page in pages:
        furniture = {line for line in _at_edge(page) if _is_furniture(line, running, column)}
        lines = [line for line in page.lines if line not in furniture]
        own = _column(lines, column)
        margin = _margin(lines, own)
        body = _without_footnotes(_in_order([x for x in lines if x not in margin]), own)
        on_page = list(_rows(body, own))
        unfinished = _attach(margin, body, on_page, unfinished)
        rows += on_page
    return rows


def _column(lines: Sequence[Line], usual: _Column | None = None) -> _Column:
    """Facing pages may have different margins, so each page with enough text has its own."""
    sizes = Counter[float]()
    for line in lines:
        sizes[line.size] += len(line.text.replace("_", ""))
    size = usual.size if usual else max(sizes, key=sizes.__getitem__)
    full = [line for line in lines if line.size > 0.88 * size and len(line.text) > 40]
    if len(full) < 5:
        return usual or _Column(size, 0, max(line.right for line in lines))
    rights = sorted(line.right for line in full)
    left, right = min(line.left for line in full), rights[len(rights) * 9 // 10]
    if usual:
        left = min(left, right - (usual.right - usual.left))
    else:
        left = sorted(line.left for line in full)[len(full) // 10]
    return _Column(size, left, right)


def _at_edge(page: Page) -> list[Line]:
    return [x for x in page.lines if not EDGE < x.baseline / max(page.height, 1) < 1 - EDGE]


def _key(line: Line) -> tuple[str, int]:
    return re.sub(r"[\d_\s]", "", line.text), round(line.baseline / 4)


def _is_furniture(line: Line, running: set[tuple[str, int]], column: _Column) -> bool:
    if re.fullmatch(r"(?i)(?:page )?[\d\s_-]*(?:of \d+)?", line.text):
        return True
    if re.fullmatch(r"\((?:Part [IVX]+[A-Z]?\.—.*|\w+ Schedule)\)", line.text):
        return True
    small = line.size < 0.9 * column.size
    if "GAZETTE OF INDIA" in line.text or (small and "_" in line.text):
        return True
    return _key(line) in running and not _NUMBERED.match(line.text)


def _margin(lines: Sequence[Line], column: _Column) -> set[Line]:
    """A Schedule's table is small type from edge to edge, and has no margin."""
    small = {line for line in lines if line.size < 0.95 * column.size}
    beside = {x for x in small if x.left < column.left - 25 or x.left > column.right}
    inside = sum(len(line.text) for line in small - beside)
    tabular = inside > sum(len(line.text) for line in lines if line not in small)
    return set() if tabular else beside


def _in_order(lines: list[Line]) -> list[Line]:
    """Drawing order keeps a table's cells apart, but a masthead may be drawn after the text."""
    top = lines[0].baseline - lines[0].size if lines else 0
    above = sorted((x for x in lines if x.baseline < top), key=lambda line: line.baseline)
    return above + [line for line in lines if line.baseline >= top]


def _without_footnotes(lines: list[Line], column: _Column) -> list[Line]:
    marks = {line.text[start:end] for line in lines for start, end in line.raised}
    cut = len(lines)
    for index in reversed(range(len(lines))):
        line = lines[index]
        if line.size > 0.95 * column.size:
            break
        note = _FOOTNOTE.match(_marked(line))
        if note and (note[1] in marks or NOTE_WORDS.search(line.text)) and ".—" not in line.text:
            cut = index
            if note[1] == "1":
                break
    return lines[: _carried_over(lines, cut)]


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


def _rows(lines: list[Line], column: _Column) -> Iterator[Row]:
    gaps = sorted(b.baseline - a.baseline for a, b in pairwise(lines) if b.baseline > a.baseline)
    leading = gaps[len(gaps) // 4] if gaps else 0
    for above, line in zip([None, *lines], lines, strict=False):
        before, after = line.left - column.left, column.right - line.right
        centred = before > 20 and abs(before - after) < (26 if before > 45 else 8)
        if above is None:
            opens = centred
        else:
            gap = line.baseline - above.baseline
            spaced = gap > max(1.2 * leading, 1.3 * line.size)
            opens = spaced or above.right < column.right - 8 * line.size
        yield Row(_marked(line), opens, centred)


def _marked(line: Line) -> str:
    text = line.text
    for start, end in reversed(line.raised):
        if re.fullmatch(r"[\d,*]+", text[start:end]):
            text = f"{text[:start]}^1{' ' * text[end : end + 1].isdigit()}{text[end:]}"
    return text


def _attach(
    margin: set[Line], body: list[Line], rows: list[Row], current: Row | None
) -> Row | None:
    """Give each marginal note to the numbered row beside it.

    `current`, and the result, is a row whose note runs over the page.
    """
    free = [
        (x.baseline, row) for x, row in zip(body, rows, strict=True) if _NUMBERED.match(row.text)
    ]
    last = body[0].baseline if body else 0.0
    for line in sorted(margin, key=lambda line: (line.baseline, line.left)):
        if not (words := _ACT_NUMBER.sub("", line.text).strip()):
            continue
        follows = current is not None and line.baseline - last < 1.8 * line.size
        if not (follows and current and (words[0].islower() or current.margin_note[-1] != ".")):
            beside = [(abs(y - line.baseline), row) for y, row in free if not row.margin_note]
            distance, nearest = min(beside, key=lambda pair: pair[0], default=(math.inf, None))
            if distance < (3 if follows else 6) * line.size:
                current = nearest
            elif not follows:
                current = None
        if current:
            joined = current.margin_note.endswith("-") or not current.margin_note
            current.margin_note += words if joined else f" {words}"
        last = line.baseline
    at_foot = bool(body) and last > body[-1].baseline - 3 * body[-1].size
    return current if current and at_foot and not current.margin_note.endswith(".") else None
