"""Reads the layout of a PDF page by page."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from statistics import median

from core.documents.layout.columns import as_drawn, text_column, top_to_bottom
from core.documents.layout.footnotes import (
    amendment_notes_start,
    citation_notes_start,
    notes_quote_old_wording,
)
from core.documents.layout.marginal_notes import attach_notes, margin_lines
from core.documents.layout.rows import Row, page_rows
from core.documents.layout.running_heads import RunningHeads
from core.documents.pages import Line, Page


@dataclass
class Layout:
    rows: list[Row] = field(default_factory=list)
    heads: list[str] = field(default_factory=list)
    """The first page's header and footer, where a citation may stand."""
    footnotes: list[Row] = field(default_factory=list)


def read_layout(pages: Sequence[Page], *, legislation: bool = False, mark: str = "") -> Layout:
    """`mark` is written in place of each footnote mark, with `{}` for the mark itself.

    `legislation` is for a print that may have tables, marginal notes and notes of amendments.
    """
    usual = text_column([line for page in pages for line in page.lines])
    heads = RunningHeads(pages, usual.size, tables=legislation)
    layout, bodies = Layout(), []
    open_note: Line | None = None
    long_notes = legislation and notes_quote_old_wording(pages, usual.size)
    for page in pages:
        ordered = page.lines if legislation else top_to_bottom(page.lines)
        printed = [line for line in ordered if not heads.is_stamp(line)]
        lines = heads.strip(printed, page)
        if page.number == 1:
            layout.heads = [line.text for line in printed if line not in lines]
        column = text_column(lines, usual)
        if legislation:
            margin = margin_lines(lines, column)
            lines = as_drawn([line for line in lines if line not in margin])
            cut = amendment_notes_start(lines, column.size, open_note if long_notes else None)
        else:
            margin = set()
            cut = citation_notes_start(lines, page, column.size, open_note)
        open_note = lines[-1] if cut < len(lines) else None
        layout.footnotes += [Row(line.text, page.number) for line in lines[cut:]]
        bodies.append((page, column, lines[:cut], margin))

    steps = [b.baseline - a.baseline for _, _, body, _ in bodies for a, b in pairwise(body)]
    leading = median(steps) if steps else usual.size
    unfinished: Row | None = None
    for page, column, body, margin in bodies:
        rows = list(page_rows(body, page, column, leading, mark))
        unfinished = attach_notes(margin, body, rows, unfinished)
        layout.rows += rows
    return layout
