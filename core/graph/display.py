"""SPARQL results as a table of words."""

from core.answer import Grid
from core.graph.results import Cell, SparqlData
from core.text.prose import aligned

MAX_COLUMNS = 20
"""Slack's limit on a table."""
_PAGE_ROWS = 25
_PAGE_CHARS = 8_000
_CELL_CHARS = 120
_CELL_OVERHEAD = 32


def cell_text(cell: Cell) -> str:
    if isinstance(cell, bool):
        return str(cell).lower()
    if isinstance(cell, float):
        return f"{cell:.4f}" if 0.01 <= abs(cell) < 1e15 else f"{cell:.4g}"
    return "–" if cell is None else " ".join(str(cell).split())


def as_text(data: SparqlData) -> str:
    rows = [[cell_text(cell) for cell in row.values()] for row in data.rows]
    return aligned([data.columns, *rows], labels=_labels(data))


def pages(data: SparqlData) -> list[Grid]:
    """As many rows to a page as fit one message."""
    head = tuple(_clipped(name) for name in data.columns[:MAX_COLUMNS])
    groups: list[list[tuple[str, ...]]] = []
    room = 0
    for row in data.rows:
        cells = tuple(_clipped(cell_text(cell)) for cell in row.values())[:MAX_COLUMNS]
        if _size(cells) > room or len(groups[-1]) == _PAGE_ROWS:
            groups.append([])
            room = _PAGE_CHARS - _size(head)
        groups[-1].append(cells)
        room -= _size(cells)
    grids, done, labels = [], 0, _labels(data)
    for group in groups:
        caption = [f"Rows {done + 1:,}–{done + len(group):,} of {len(data.rows):,}."]
        caption *= len(groups) > 1
        if len(data.columns) > MAX_COLUMNS or any(c.endswith("…") for r in group for c in r):
            caption.append("Some of it is too wide to show here. The CSV has it all.")
        grids.append(Grid(head=head, rows=tuple(group), labels=labels, caption=" ".join(caption)))
        done += len(group)
    return grids


def _labels(data: SparqlData) -> int:
    """Columns are left-aligned up to the last one that holds text."""
    texts = (n for row in data.rows for n, c in enumerate(row.values(), 1) if isinstance(c, str))
    return max(texts, default=0)


def _clipped(text: str) -> str:
    return text if len(text) <= _CELL_CHARS else f"{text[: _CELL_CHARS - 1]}…"


def _size(cells: tuple[str, ...]) -> int:
    escapes = sum(cell.count('"') + cell.count("\\") for cell in cells)
    return sum(len(cell) + _CELL_OVERHEAD for cell in cells) + escapes
