"""Whether what a table shows is more than noise."""

from collections.abc import Sequence
from typing import Literal

from core.loans.analyses.cohorts import Cohort, CohortTable
from core.loans.analyses.ranking import contenders
from core.loans.engine.fetching import Slice
from core.loans.engine.results import Significance
from core.loans.engine.statistics import (
    SIGNIFICANCE_LEVEL,
    Estimate,
    EventCount,
    estimates_differ,
    proportions_differ,
    trend,
)
from core.query import expressions as x


def is_series(table: CohortTable) -> bool:
    return len(table.axes) == 1 and table.axes[0].scale == "time"


def compares(sliced: Slice) -> bool:
    """Whether the question sets named cohorts, or the only two, against each other."""
    picked = {it.field for it in sliced.where if isinstance(it, x.OneOf)}
    sizes = [len(axis.column.values) if axis.column else 0 for axis in sliced.axes]
    return sizes == [2] or any(axis.sides or axis.dimension in picked for axis in sliced.axes)


def assess(table: CohortTable, order: str | None) -> Significance | None:
    """The tests take the cohorts to be different loans, which a book's month ends are not."""
    dated = any(scope.kind != "fact" for scope in table.spans)
    overlap = any(None in axis.sides or (dated and _is_dated(axis.sides)) for axis in table.axes)
    if table.form not in ("proportion", "ratio") or overlap:
        return None
    if dated and any(axis.floats for axis in table.axes):
        return None
    ranked = contenders(table)
    if len(table.cohorts) == 2:
        return _significance("difference", _p_value(table, table.cohorts))
    if order:
        return _significance(
            "lead", _p_value(table, ranked[:2] if order == "highest" else ranked[-2:])
        )
    if table.form == "proportion" and is_series(table) and len(ranked) > 2:
        return _significance("trend", yearly_trend(table, ranked)[1])
    return _significance("spread", _p_value(table, ranked))


def yearly_trend(table: CohortTable, cohorts: Sequence[Cohort]) -> tuple[float, float]:
    """The slope of a proportion per year, and its p-value."""
    calendar = table.axes[0].calendar
    per_year = calendar.per_year if calendar else 1
    return trend(_counts(cohorts), [it.code[0] / per_year for it in cohorts])


def _is_dated(sides: tuple[x.Condition | None, ...]) -> bool:
    return any(isinstance(it, x.During) and it.column in (None, "as_of") for it in x.walk(sides))


def _p_value(table: CohortTable, cohorts: Sequence[Cohort]) -> float | None:
    if len(cohorts) < 2 or any(it.figure is None for it in cohorts):
        return None
    if table.form == "proportion":
        return proportions_differ(_counts(cohorts))
    # For a small cohort the normal approximation would not hold.
    if any("too small" in it.flags or it.error is None for it in cohorts):
        return None
    return estimates_differ([Estimate(it.figure, (it.error or 0) ** 2) for it in cohorts])


def _significance(
    test: Literal["difference", "lead", "spread", "trend"], p_value: float | None
) -> Significance | None:
    if p_value is None:
        return None
    return Significance(test=test, p_value=p_value, significant=p_value < SIGNIFICANCE_LEVEL)


def _counts(cohorts: Sequence[Cohort]) -> list[EventCount]:
    return [EventCount(int(it.top or 0), it.size or 0) for it in cohorts]
