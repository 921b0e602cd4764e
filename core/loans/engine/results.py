"""What a cohort answer holds."""

from datetime import date
from typing import Any, Literal

from pydantic import Field

from core.answer import Grid
from core.loans.model.formats import FigureUnit
from core.query import Scalar
from core.value import Value

RowKey = dict[str, Scalar | None]


class MeasureInfo(Value):
    name: str
    """Its key in each row's `values`."""
    label: str
    unit: FigureUnit
    definition: str = ""
    heading: str = Field(default="", exclude=True)


class CohortRow(Value):
    """`values` holds what was asked for. The figures beside it describe a cohort of loans made.

    Their rates are fractions, except `avg_interest_rate` and `avg_dti`, which are percents.
    """

    key: RowKey
    values: dict[str, Scalar | None] = {}
    loan_count: int | None = None
    finished_count: int | None = None
    default_count: int | None = None
    default_rate: float | None = None
    default_rate_low: float | None = None
    default_rate_high: float | None = None
    avg_interest_rate: float | None = None
    avg_loan_amount: float | None = None
    avg_dti: float | None = None
    avg_income: float | None = None
    total_amount: float | None = None
    share: float | None = None
    weighted_default_rate: float | None = None
    loss_rate: float | None = None
    net_return: float | None = None
    immature: bool = False
    too_small: bool = False


class Significance(Value):
    test: Literal["difference", "lead", "spread", "trend"]
    p_value: float
    significant: bool


class GapPart(Value):
    value: Scalar | None
    shares: tuple[float, float]
    rates: tuple[float | None, float | None]
    mix_effect: float
    rate_effect: float
    contribution: float
    """Its part of the first side's figure, less its part of the second's."""


class Gap(Value):
    """The first side less the second. The effects add up to `total`, as do the contributions."""

    sides: tuple[str, str]
    levels: tuple[float, float]
    mix: str
    total: float
    mix_effect: float
    rate_effect: float
    parts: tuple[GapPart, ...]


class Curve(Value):
    key: RowKey
    cumulative: tuple[float | None, ...]
    """The share that had gone bad by month 0, 1, 2 and on. A month that was not seen is None."""
    complete: bool = False
    """No loan is still running, so the curve stays at its last value."""

    def at(self, month: int) -> float | None:
        if month < len(self.cumulative):
            return self.cumulative[month]
        return self.cumulative[-1] if self.complete else None


class Chart(Value):
    kind: Literal["bar", "line"]
    title: str
    categories: tuple[str, ...]
    series: dict[str, tuple[float, ...]]
    x_label: str
    y_label: str


class CohortData(Value):
    measures: tuple[MeasureInfo, ...] = ()
    as_of: date | None = None
    rows: tuple[CohortRow, ...] = ()
    currency: str | None = None
    engine: Literal["SPARQL", "SQL"] | None = None
    significance: Significance | None = None
    gap: Gap | None = None
    curves: tuple[Curve, ...] = ()
    assumptions: dict[str, Any] = {}
    statement: str = ""
    """The query that the engine ran, when it was asked for."""
    grid: Grid | None = Field(default=None, exclude=True)
    """The page to draw."""
    charts: tuple[Chart, ...] = Field(default=(), exclude=True)
