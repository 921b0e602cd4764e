"""Whether what a table shows is more than noise."""

from core.loans.analyses.ranking import TALLIES, contenders
from core.loans.engine.results import CohortRow, Significance
from core.loans.engine.selection import Selection
from core.loans.engine.statistics import (
    SIGNIFICANCE_LEVEL,
    Count,
    Estimate,
    estimates_differ,
    proportions_differ,
    trend,
)
from core.loans.model.book import Book
from core.loans.model.dimensions import dimension
from core.query import Metric


def is_series(group_by: tuple[str, ...]) -> bool:
    return len(group_by) == 1 and dimension(group_by[0]).scale == "time"


def compares(selection: Selection, book: Book) -> bool:
    """Whether the question sets named cohorts, or the only two, against each other."""
    sizes = [len(book.dimensions[name]) for name in selection.group_by]
    return sizes == [2] or any(name in selection.filters for name in selection.group_by)


def assess(
    selection: Selection, rows: list[CohortRow], metric: Metric, order: str | None
) -> Significance | None:
    if metric in TALLIES:
        return None
    sound = contenders(rows, metric)
    if len(rows) == 2:
        return _significance("difference", _p_value(rows, metric))
    if order:
        leaders = sound[:2] if order == "highest" else sound[-2:]
        return _significance("lead", _p_value(leaders, metric))
    if metric == "default_rate" and is_series(selection.group_by) and len(sound) > 2:
        return _significance("trend", default_trend(sound)[1])
    return _significance("spread", _p_value(sound, metric))


def default_trend(rows: list[CohortRow]) -> tuple[float, float]:
    """The slope of the default rate per year, and its p-value."""
    return trend(_counts(rows), [_in_years(str(*row.key.values())) for row in rows])


def _p_value(rows: list[CohortRow], metric: Metric) -> float | None:
    if len(rows) < 2 or any(row.figure(metric) is None for row in rows):
        return None
    if metric == "default_rate":
        return proportions_differ(_counts(rows))
    # For a small cohort the normal approximation would not hold.
    if any(row.too_small or row.standard_error is None for row in rows):
        return None
    return estimates_differ(
        [Estimate(row.figure(metric) or 0, (row.standard_error or 0) ** 2) for row in rows]
    )


def _significance(test: str, p_value: float | None) -> Significance | None:
    if p_value is None:
        return None
    return Significance.model_validate(
        {"test": test, "p_value": p_value, "significant": p_value < SIGNIFICANCE_LEVEL}
    )


def _counts(rows: list[CohortRow]) -> list[Count]:
    return [Count(row.default_count, row.finished_count) for row in rows]


def _in_years(period: str) -> float:
    year, _, part = period.partition("-")
    return int(year) + (int(part[1:]) / 4 if part.startswith("Q") else int(part or 0) / 12)
