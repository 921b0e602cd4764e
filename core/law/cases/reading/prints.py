"""A PDF's lines, without running headers, footers, margin letters, footnotes and their marks."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise
from statistics import median

from core.documents.pdf import Line, Page
from core.law.cases.reading.rows import Row

_EDGE_LINES = 5
_PAGE_NUMBER = re.compile(r"[-–:(\[ ]*\d{1,4}(?: ?(?:/|of) ?\d{1,4})?[-–:)\] ]*")
_NUMBERED_HEAD = re.compile(r"^\d{1,4} [A-Z(\[]|[A-Za-z.)\]] \d{1,4}$")
_PART = re.compile(r"PART [A-Z]{1,4}")
_MARK = re.compile(r"[\d*†‡]{1,3}(?:, ?\d{1,3})*,?")
_NOTE_START = re.compile(r"(\d{1,3}(?!\d)|[*†‡])")
_MARGIN_LETTER = re.compile(r"[A-H]")


def print_rows(pages: Sequence[Page]) -> tuple[list[Row], list[str]]:
    """The rows of the text, and the first page's margins, where a citation may stand."""
    size = _body_size(pages)
    running = _running_lines(pages)
    lettered = sum(bool(_MARGIN_LETTER.fullmatch(line.text)) for p in pages for line in p.lines)
    bodies, margins = [], []
    open_note: Line | None = None
    for page in pages:
        lines = [
            line
            for line in _joined(page.lines)
            if line.size > 0.5 * size  # digital signatures are stamped in tiny type
            and not (lettered > 2 * len(pages) and _MARGIN_LETTER.fullmatch(line.text))
        ]
        body = _inside_margins(lines, page, running)
        if page.number == 1:
            margins = [line.text for line in lines if line not in body]
        cut = _footnotes_start(body, page, size, open_note)
        open_note = body[-1] if cut < len(body) else None
        bodies.append(body[:cut])
    steps = [b.baseline - a.baseline for body in bodies for a, b in pairwise(body)]
    leading = median(steps) if steps else size
    rows = [
        row for page, body in zip(pages, bodies, strict=True) for row in _rows(body, page, leading)
    ]
    return rows, margins


def _body_size(pages: Sequence[Page]) -> float:
    sizes: Counter[float] = Counter()
    for page in pages:
        for line in page.lines:
            sizes[line.size] += len(line.text)
    return sizes.most_common(1)[0][0]


def _joined(lines: Sequence[Line]) -> list[Line]:
    """Top to bottom, or column by column where the page has two."""
    middle = (
        (min(line.left for line in lines) + max(line.right for line in lines)) / 2 if lines else 0
    )
    prose = [line for line in lines if len(line.text) > 25]
    second = [line for line in prose if line.left > middle - 5]
    first = [line for line in prose if line.right < middle + 5]
    if min(len(first), len(second)) < max(0.3 * len(prose), 8):
        return sorted(lines, key=lambda line: (round(line.baseline / 3), line.left))
    top = min(line.baseline for line in first + second) - 3
    bottom = max(line.baseline for line in first + second) + 3
    return sorted(
        lines,
        key=lambda line: (line.left > middle - 5 and top < line.baseline < bottom, line.baseline),
    )


def _shape(line: Line) -> str:
    return re.sub(r"\d+", "#", line.text.replace(" ", ""))


def _running_lines(pages: Sequence[Page]) -> dict[str, list[float]]:
    """Text that recurs at one height near the edges of pages, apart from its numbers."""
    seen: defaultdict[str, list[float]] = defaultdict(list)
    for page in pages:
        lines = sorted(page.lines, key=lambda line: line.baseline)
        edges = {_shape(line): line for line in lines[:_EDGE_LINES] + lines[-_EDGE_LINES:]}
        for shape, line in edges.items():
            if not line.raised and not 0.2 * page.height < line.baseline < 0.8 * page.height:
                seen[shape].append(line.baseline)
    least = max(2, 0.3 * len(pages))  # left and right pages may differ
    running = {}
    for shape, heights in seen.items():
        common = [h for h in set(heights) if sum(abs(h - other) < 4 for other in heights) >= least]
        if common:
            running[shape] = common
    return running


def _inside_margins(lines: list[Line], page: Page, running: dict[str, list[float]]) -> list[Line]:
    def is_furniture(line: Line) -> bool:
        return any(abs(line.baseline - height) < 4 for height in running.get(_shape(line), ()))

    def is_place(line: Line) -> bool:
        near_edge = not 0.15 * page.height < line.baseline < 0.85 * page.height
        return near_edge and bool(_PAGE_NUMBER.fullmatch(line.text) or _PART.fullmatch(line.text))

    def is_lone_head(line: Line, below: Line) -> bool:
        """A short report has too few left-hand pages for their running head to recur."""
        return (
            line.baseline < 0.12 * page.height
            and below.baseline - line.baseline > 2 * line.size
            and bool(_NUMBERED_HEAD.search(line.text))
            and any(abs(line.baseline - h) < 2 for heights in running.values() for h in heights)
        )

    body = [line for line in lines if not is_furniture(line)]
    if page.number > 1 and len(body) > 1 and body[0] is lines[0] and is_lone_head(*body[:2]):
        del body[0]
    edges = (0, 1, len(body) - 1)
    return [line for at, line in enumerate(body) if not (at in edges and is_place(line))]


def _marks(line: Line) -> list[tuple[int, int]]:
    return [span for span in line.raised if _MARK.fullmatch(line.text, *span)]


def _footnotes_start(lines: list[Line], page: Page, size: float, open_note: Line | None) -> int:
    """`open_note` is the last line of the previous page's footnotes, which may run on."""
    cut = len(lines)
    marks: set[str] = set()
    for at, line in enumerate(lines):
        start = _NOTE_START.match(line.text)
        if start and at and line.size <= size + 0.1:
            rest = line.text[start.end() :]
            raised = any(span[0] == 0 for span in line.raised)
            small = all(below.size < 0.93 * size for below in lines[at:])
            low = line.baseline > 0.7 * page.height
            set_off = line.baseline - lines[at - 1].baseline > 1.5 * line.size
            called = start[1] in marks
            if (
                (small and (called or raised))
                or (
                    small and low and set_off and rest[:1] == " " and lines[at - 1].size > line.size
                )
                or (low and (raised or (called and set_off and rest[:1] not in ".)")))
            ):
                cut = at
                break
        for span in _marks(line):
            marks.update(re.split(r", ?", line.text[slice(*span)]))
    if open_note and open_note.size < 0.9 * size:
        runs_on = cut < len(lines) or not open_note.text.endswith((".", "”", "’", ")"))
        first = cut
        while runs_on and first and lines[first - 1].size == open_note.size:
            first -= 1
        if first and lines[first - 1].size > open_note.size and len(open_note.text) > 60:
            cut = first
    return cut


def _rows(lines: list[Line], page: Page, leading: float) -> Iterator[Row]:
    widest = max((line.right - line.left for line in lines), default=0)
    for at, line in enumerate(lines):
        text = line.text
        for start, end in reversed(_marks(line)):
            text = text[:start] + text[end:]
        # Quotations are indented on both sides, so the margin is that of the lines nearby.
        nearby = lines[max(at - 2, 0) : at + 3]
        margin = max(
            max(other.right for other in nearby), min(0.7 * page.width, line.left + widest)
        )
        yield Row(
            re.sub(r" (?=[,.;](?: |$))", "", text) if line.raised else text,
            page.number,
            apart=at > 0 and line.baseline - lines[at - 1].baseline > 1.3 * leading,
            short=margin - line.right > 0.17 * page.width,
        )
