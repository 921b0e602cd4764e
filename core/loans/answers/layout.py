"""Cohorts as a table of words: a page for Slack, plain text, or every figure as CSV."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from core.answer import Grid
from core.loans.analyses.ranking import flags
from core.loans.engine.results import CohortData, CohortRow, Key
from core.loans.model.dimensions import dimension, value_label
from core.loans.model.fixed_formats import format_metric, metric_heading
from core.loans.model.fixed_measures import OUTCOME_METRICS
from core.query import Metric
from core.text.prose import aligned, capitalised

T = TypeVar("T")
_PAGE_CELLS = 112
"""With a chart, menus and notes beside it, this many cells still fit one message."""
_PAGE_ROWS = 20
_TEXT_ROWS = 60
_WIDEST_LABEL = 40
_BESIDE: dict[Metric, tuple[Metric, ...]] = {
    "default_rate": ("loan_count", "default_count", "avg_interest_rate", "avg_loan_amount"),
    "loan_count": ("share", "total_amount", "avg_loan_amount"),
    "share": ("loan_count", "total_amount"),
    "total_amount": ("loan_count", "avg_loan_amount"),
    "default_count": ("loan_count", "default_rate"),
    "weighted_default_rate": ("default_rate", "loan_count", "total_amount"),
    "loss_rate": ("default_rate", "loan_count", "total_amount"),
    "net_return": ("avg_interest_rate", "default_rate", "loan_count"),
}


@dataclass(frozen=True)
class Sheet(Generic[T]):
    """Only the rows that are shown get formatted, which matters when there are thousands."""

    head: tuple[str, ...]
    labels: int
    items: Sequence[T]
    cells: Callable[[T], tuple[str, ...]]
    records: Callable[[], list[list[object]]]
    """The header and every row, unrounded."""

    @property
    def page_size(self) -> int:
        return min(_PAGE_ROWS, _PAGE_CELLS // (len(self.head) + max(self.labels - 1, 0)))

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
        rows = rows[: self.page_size]
        caption = self._caption(start, len(rows))
        grid = Grid(head=self.head, rows=rows, labels=self.labels, caption=caption)
        return grid, "\n".join(lines)

    def _caption(self, start: int, shown: int) -> str:
        whole = shown == len(self.items)
        return "" if whole else f"Rows {start + 1:,}–{start + shown:,} of {len(self.items):,}."


def key_headings(group_by: Sequence[str]) -> tuple[str, ...]:
    return tuple(capitalised(dimension(name).label) for name in group_by)


def key_cells(key: Key) -> tuple[str, ...]:
    labels = (value_label(name, value) for name, value in key.items())
    return tuple(t if len(t) <= _WIDEST_LABEL else f"{t[: _WIDEST_LABEL - 1]}…" for t in labels)


def cohort_sheet(data: CohortData, *, overview: bool) -> Sheet[CohortRow]:
    """The asked metric comes first, then what helps to judge it."""
    rows, metric = data.rows, data.metric
    beside = _BESIDE.get(metric, ("loan_count",))
    if overview and not rows[0].key:
        beside = (*beside, "avg_income", "avg_dti")

    def asked(row: CohortRow) -> str:
        figure = format_metric(metric, row.figure(metric), data.currency)
        return f"{figure} ({', '.join(why)})" if (why := flags(row, metric)) else figure

    columns: list[tuple[str, Callable[[CohortRow], str]]] = [(metric_heading(metric), asked)]
    if metric == "default_rate":
        columns.append(("95% interval", _interval))
    for other in beside:
        if any(row.figure(other) is not None for row in rows):
            columns.append(_metric_column(other, data.currency))
        running = other == "loan_count" and any(r.finished_count < r.loan_count for r in rows)
        if running and metric in OUTCOME_METRICS:
            columns.append(("Finished", lambda row: f"{row.finished_count:,}"))
    return Sheet(
        head=(*key_headings(tuple(rows[0].key)), *(heading for heading, _ in columns)),
        labels=len(rows[0].key),
        items=rows,
        cells=lambda row: (*key_cells(row.key), *(cell(row) for _, cell in columns)),
        records=lambda: _records(rows),
    )


def _metric_column(metric: Metric, currency: str | None) -> tuple[str, Callable[[CohortRow], str]]:
    return metric_heading(metric), lambda row: format_metric(metric, row.figure(metric), currency)


def _interval(row: CohortRow) -> str:
    if row.default_rate_low is None:
        return "–"
    return f"{100 * row.default_rate_low:.1f}–{row.default_rate_high:.1%}"


def _records(rows: Sequence[CohortRow]) -> list[list[Any]]:
    fields = [name for name in CohortRow.model_fields if name != "key"]
    fields = [name for name in fields if any(getattr(row, name) is not None for row in rows)]
    body = [[*row.key.values(), *(getattr(row, name) for name in fields)] for row in rows]
    return [[*rows[0].key, *fields], *body]
