"""A table of words for Slack and plain text, and the same unrounded for CSV and workbooks."""

import io
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from core.answer import Grid
from core.loans.analyses.cohorts import Cohort, CohortTable
from core.loans.engine.axes import Axis
from core.loans.engine.results import MeasureInfo, RowKey
from core.loans.engine.statistics import wilson
from core.loans.model.formats import format_change, format_figure
from core.text.prose import aligned, capitalised

T = TypeVar("T")
Records = list[list[Any]]
_PAGE_CELLS = 112
"""With a chart, menus and notes beside it, this many cells still fit one message."""
_PAGE_ROWS = 20
_TEXT_ROWS = 60
_MOST_COLUMNS = 20
_WIDEST_LABEL = 40
_NUMBER_FORMATS = {"fraction": "0.00%", "percent": '0.00"%"', "money": "#,##0", "count": "#,##0"}


@dataclass(frozen=True)
class Sheet(Generic[T]):
    """Only the rows that are shown get formatted, which matters when there are thousands."""

    head: tuple[str, ...]
    labels: int
    items: Sequence[T]
    cells: Callable[[T], tuple[str, ...]]
    records: Callable[[], Records]
    """The header and every row, unrounded."""
    units: Sequence[str] = ()
    """Of the records' columns, for a workbook's number formats."""

    @property
    def page_size(self) -> int:
        width = min(len(self.head), _MOST_COLUMNS) + max(self.labels - 1, 0)
        return max(1, min(_PAGE_ROWS, _PAGE_CELLS // width))

    @property
    def pages(self) -> int:
        return -(-len(self.items) // self.page_size)

    def page(self, number: int) -> tuple[Grid, str]:
        """For Slack, and as plain text. That has no More button, so it runs on further."""
        start = number * self.page_size
        rows = tuple(map(self.cells, self.items[start : start + _TEXT_ROWS]))
        lines = [aligned([self.head, *rows], labels=self.labels)]
        if caption := self._caption(start, len(rows)):
            lines.append(f"{caption} The CSV download and --json have them all.")
        rows = tuple(row[:_MOST_COLUMNS] for row in rows[: self.page_size])
        caption = self._caption(start, len(rows))
        grid = Grid(head=self.head[:_MOST_COLUMNS], rows=rows, labels=self.labels, caption=caption)
        return grid, "\n".join(lines)

    def _caption(self, start: int, shown: int) -> str:
        whole = shown == len(self.items)
        return "" if whole else f"Rows {start + 1:,}–{start + shown:,} of {len(self.items):,}."


def plain_sheet(
    head: Sequence[str], units: Sequence[str], rows: Records, currency: str | None
) -> Sheet[list[Any]]:
    """Its leading columns of text are its labels. A unit that starts with + is of a change."""

    def cells(row: list[Any]) -> tuple[str, ...]:
        return tuple(cell(value, unit, currency) for value, unit in zip(row, units, strict=True))

    labels = next((n for n, unit in enumerate(units) if unit != "text"), len(units))
    return Sheet(tuple(head), labels, rows, cells, lambda: [list(head), *rows], units)


def cell(value: Any, unit: str, currency: str | None) -> str:
    if unit == "text" and value is not None:
        return clipped(str(value))
    if unit.startswith("+") and value is not None:
        return format_change(value, unit[1:], currency).replace(" points", " pts")
    return format_figure(value, unit, currency)


def clipped(text: str) -> str:
    return text if len(text) <= _WIDEST_LABEL else f"{text[: _WIDEST_LABEL - 1]}…"


def key_headings(axes: Sequence[Axis]) -> tuple[str, ...]:
    return tuple(capitalised(axis.label) for axis in axes)


def key_cells(axes: Sequence[Axis], key: RowKey) -> tuple[str, ...]:
    return tuple(clipped(axis.cell(key[axis.name])) for axis in axes)


def cohort_sheet(table: CohortTable, currency: str | None, *, interval: bool) -> Sheet[Cohort]:
    """What was asked comes first, then what helps to judge it."""
    cohorts, axes = table.cohorts, table.axes
    beside = [it for it in table.beside if any(c.values[it.name] is not None for c in cohorts)]
    shown = [*table.asked, *beside]

    def column(info: MeasureInfo) -> Callable[[Cohort], str]:
        def written(cohort: Cohort) -> str:
            figure = cell(cohort.values[info.name], info.unit, currency)
            flagged = cohort.flags and info is table.lead
            return f"{figure} ({', '.join(cohort.flags)})" if flagged else figure

        return written

    columns = [(info.heading, column(info)) for info in shown]
    if interval:
        columns.insert(shown.index(table.lead) + 1, ("95% interval", _interval))
    if any("immature" in it.flags for it in cohorts):
        columns.append(("Finished", lambda it: f"{it.values['finished_count']:,}"))

    def records() -> Records:
        head = [*(axis.name for axis in axes), *(it.name for it in shown)]
        rows = [it.model_dump() for it in table.rows()]
        extra = [n for n in rows[0] if n not in (*head, "key", "values")]
        extra = [n for n in extra if any(row[n] not in (None, False) for row in rows)]
        body = (
            [*it.key.values(), *(it.values[info.name] for info in shown), *(row[n] for n in extra)]
            for it, row in zip(cohorts, rows, strict=True)
        )
        return [head + extra, *body]

    return Sheet(
        head=(*key_headings(axes), *(heading for heading, _ in columns)),
        labels=len(axes),
        items=cohorts,
        cells=lambda it: (*key_cells(axes, it.key), *(write(it) for _, write in columns)),
        records=records,
        units=[*("text" for _ in axes), *(it.unit for it in shown)],
    )


def workbook(sheets: Mapping[str, Sheet[Any]]) -> bytes:
    """Text stays text: no cell becomes a formula or a link."""
    import xlsxwriter  # only a download needs it

    out = io.BytesIO()
    options = {"in_memory": True, "strings_to_formulas": False, "strings_to_urls": False}
    with xlsxwriter.Workbook(out, options) as book:
        bold = book.add_format({"bold": True})
        formats = {
            unit: book.add_format({"num_format": it}) for unit, it in _NUMBER_FORMATS.items()
        }
        for name, sheet in sheets.items():
            page, (head, *rows) = book.add_worksheet(name), sheet.records()
            for n, heading in enumerate(head):
                unit = sheet.units[n].lstrip("+") if n < len(sheet.units) else ""
                widths = (len(row[n]) for row in rows[:200] if isinstance(row[n], str))
                page.set_column(
                    n, n, min(90, 2 + max(13, len(heading), *widths)), formats.get(unit)
                )
            page.write_row(0, 0, head, bold)
            page.freeze_panes(1, 0)
            for n, row in enumerate(rows, start=1):
                page.write_row(n, 0, row)
    return out.getvalue()


def _interval(cohort: Cohort) -> str:
    if not cohort.size:
        return "–"
    low, high = wilson(int(cohort.top or 0), cohort.size)
    return f"{100 * low:.1f}–{high:.1%}"
