"""A book's cohorts: from the graph when they are precomputed there, else from DuckDB."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Literal

from core.loans.engine.graph_reading import CohortGraph
from core.loans.engine.results import CohortRow, Figures
from core.loans.engine.selection import Selection
from core.loans.engine.statistics import wilson
from core.loans.model.book import Book
from core.loans.model.fixed_measures import OUTCOME_METRICS, Measures
from core.query import Metric

if TYPE_CHECKING:
    from core.loans.engine.slices import Slices

IMMATURE_SHARE = 0.2
"""A cohort with more than this share of its loans still running is immature."""


@dataclass(frozen=True)
class Found:
    rows: list[CohortRow]
    engine: Literal["SPARQL", "SQL"]
    statement: str


class Cohorts:
    def __init__(self, book: Book) -> None:
        self.book = book
        self.measures = Measures(book)
        self._totals: dict[Metric, CohortRow] = {}

    @cached_property
    def graph(self) -> CohortGraph:
        return CohortGraph(self.book)

    @cached_property
    def slices(self) -> "Slices":
        from core.loans.engine.slices import Slices

        return Slices(self.book, self.measures)

    def whole_book(self, metric: Metric) -> CohortRow:
        if metric not in self._totals:
            self._totals[metric] = self.find(Selection(), metric).rows[0]
        return self._totals[metric]

    def find(self, selection: Selection, metric: Metric, *, errors: bool = False) -> Found:
        """In no particular order. `errors` adds the metric's standard error, for comparisons."""
        wanted = self.measures.aggregates([metric], errors=errors)
        # Rebuilding the graph for other default statuses costs far more than one slice does.
        precomputed = self.book.graph_is_current and self.graph.cohorts(selection, wanted)
        cohorts, statement = precomputed or self.slices.aggregate(selection, wanted)
        among = self._among(selection, cohorts, metric)
        rows = [self._row(cohort, selection.group_by, metric, among) for cohort in cohorts]
        return Found(rows, "SPARQL" if precomputed else "SQL", statement)

    def _row(
        self, cohort: Figures, group_by: tuple[str, ...], metric: Metric, among: int | None
    ) -> CohortRow:
        figures = dict(cohort)
        key = {name: figures.pop(name) for name in group_by}
        loans, finished = figures["loan_count"], figures["finished_count"]
        if finished:
            low, high = wilson(figures["default_count"], finished)
            rate = figures["default_count"] / finished
            figures |= {"default_rate": rate, "default_rate_low": low, "default_rate_high": high}
        evidence = finished if metric in OUTCOME_METRICS else loans
        return CohortRow(
            key=key,
            standard_error=figures.pop(f"{metric}_error", None),
            share=loans / among if among else None,
            immature="status" in self.book.dimensions and loans - finished > IMMATURE_SHARE * loans,
            too_small=evidence < self.book.settings.min_cohort,
            **figures,
        )

    def _among(self, selection: Selection, cohorts: list[Figures], metric: Metric) -> int | None:
        """What a share is a share of: the slice, before any of its groups are picked out."""
        group_by = selection.group_by
        if not group_by:
            return self.book.facts.rows
        others = {name: held for name, held in selection.filters.items() if name not in group_by}
        if len(others) == len(selection.filters):
            return sum(cohort["loan_count"] for cohort in cohorts)
        if not others and not selection.bounds:
            return self.book.facts.rows
        if metric != "share" or not cohorts:
            return None
        return self.find(replace(selection, group_by=(), filters=others), metric).rows[0].loan_count
