"""Running heads and footers, page numbers, and what a reporter or a signature stamps on a page."""

import re
from collections import defaultdict
from collections.abc import Sequence

from core.documents.layout.rows import NUMBERED
from core.documents.pages import Line, Page

_EDGE_LINES = 5
_PAGE_NUMBER = re.compile(r"[-–:(\[ ]*\d{1,4}(?: ?(?:/|of) ?\d{1,4})?[-–:)\] ]*|PART [A-Z]{1,4}")
_ALWAYS_A_HEAD = re.compile(
    r"(?i:(?:page )?[\d\s_-]*(?:of \d+)?)|\((?:Part [IVX]+[A-Z]?\.—.*|\w+ Schedule)\)"
    r"|.*GAZETTE OF INDIA.*"
)
_NUMBERED_HEAD = re.compile(r"^\d{1,4} [A-Z(\[]|[A-Za-z.)\]] \d{1,4}$")
_MARGIN_LETTER = re.compile(r"[A-H]")


class RunningHeads:
    """Learns from all the pages what recurs at their edges, and takes it off each one."""

    def __init__(self, pages: Sequence[Page], size: float, *, tables: bool) -> None:
        """A table repeats its headings and has numbers alone, so `tables` narrows the edges."""
        self._size = size
        self._tables = tables
        self._heights = _recurring(pages, 0.1 if tables else 0.2)
        letters = sum(bool(_MARGIN_LETTER.fullmatch(x.text)) for p in pages for x in p.lines)
        self._lettered = letters > 2 * len(pages)

    def is_stamp(self, line: Line) -> bool:
        """A digital signature in tiny type, or one of a law report's margin letters."""
        if line.size <= 0.5 * self._size:
            return not self._tables
        return self._lettered and bool(_MARGIN_LETTER.fullmatch(line.text))

    def strip(self, lines: list[Line], page: Page) -> list[Line]:
        body = [line for line in lines if not self._is_head(line, page)]
        if self._tables:
            return body
        if page.number > 1 and body[1:] and body[0] is lines[0] and self._is_lone_head(body, page):
            del body[0]
        ends = (0, 1, len(body) - 1)
        return [
            line
            for at, line in enumerate(body)
            if not (at in ends and _at_edge(line, page, 0.15) and _PAGE_NUMBER.fullmatch(line.text))
        ]

    def _is_head(self, line: Line, page: Page) -> bool:
        if _at_edge(line, page, 0.1):
            ruled = line.size < 0.9 * self._size and "_" in line.text
            if ruled or _ALWAYS_A_HEAD.fullmatch(line.text):
                return True
        if self._tables and NUMBERED.match(line.text):
            return False
        return any(abs(line.baseline - y) < 4 for y in self._heights.get(_shape(line), ()))

    def _is_lone_head(self, body: list[Line], page: Page) -> bool:
        """A short report has too few left-hand pages for their running head to recur."""
        line, below = body[:2]
        return (
            line.baseline < 0.12 * page.height
            and below.baseline - line.baseline > 2 * line.size
            and bool(_NUMBERED_HEAD.search(line.text))
            and any(abs(line.baseline - y) < 2 for ys in self._heights.values() for y in ys)
        )


def _at_edge(line: Line, page: Page, share: float) -> bool:
    return not share * page.height < line.baseline < (1 - share) * page.height


def _shape(line: Line) -> str:
    return re.sub(r"\d+", "#", re.sub(r"[ _]", "", line.text))


def _recurring(pages: Sequence[Page], edge: float) -> dict[str, list[float]]:
    """The heights at which a text, apart from its numbers, recurs near the edges of pages."""
    seen: defaultdict[str, list[float]] = defaultdict(list)
    for page in pages:
        lines = sorted(page.lines, key=lambda line: line.baseline)
        outer = {_shape(line): line for line in lines[:_EDGE_LINES] + lines[-_EDGE_LINES:]}
        for shape, line in outer.items():
            if not line.raised and _at_edge(line, page, edge):
                seen[shape].append(line.baseline)
    least = max(2, 0.3 * len(pages))  # left and right pages may differ
    recurring = {}
    for shape, heights in seen.items():
        common = [y for y in set(heights) if sum(abs(y - other) < 4 for other in heights) >= least]
        if common:
            recurring[shape] = common
    return recurring
