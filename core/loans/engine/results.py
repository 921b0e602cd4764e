"""What a cohort answer holds."""

from bisect import bisect_left
from collections.abc import Sequence
from typing import Any, Literal

from pydantic import Field

from core.answer import Grid
from core.query import Metric, Scalar
from core.value import Value

Key = dict[str, Scalar | None]
Figures = dict[str, Any]
"""One cohort as an engine returns it: its dimensions' values and its figures, by name."""


class CohortRow(Value):
    """Rates are fractions, except `avg_interest_rate` and `avg_dti`, which are percents.

    The last three metrics are worked out only when they are asked for.
    """

    key: Key
    loan_count: int
    finished_count: int
    default_count: int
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
    standard_error: float | None = None
    """Of the asked metric, when cohorts are compared on one other than the default rate."""
    immature: bool = False
    too_small: bool = False

    def figure(self, metric: Metric) -> float | None:
        value: float | None = getattr(self, metric)
        return value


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


class Gap(Value):
    """The first side less the second. `mix_effect` and `rate_effect` add up to `total`."""

    sides: tuple[str, str]
    levels: tuple[float, float]
    mix: str
    total: float
    mix_effect: float
    rate_effect: float
    parts: tuple[GapPart, ...]


class Curve(Value):
    key: Key
    cumulative: tuple[float, ...]
    """The share that had defaulted by month 0, 1, 2 and on, as far as loans were observed."""
    complete: bool
    """No loan is still running, so the curve stays at its last value."""

    def at(self, month: int) -> float | None:
        if month < len(self.cumulative):
            return self.cumulative[month]
        return self.cumulative[-1] if self.complete else None


def horizon(curves: Sequence[Curve]) -> int:
    """The month by which the curves have all but flattened."""
    flat = (bisect_left(curve.cumulative, 0.995 * curve.cumulative[-1]) for curve in curves)
    return max(1, *flat)


class CohortData(Value):
    rows: tuple[CohortRow, ...] = ()
    metric: Metric = "default_rate"
    currency: str | None = None
    engine: Literal["SPARQL", "SQL"] | None = None
    significance: Significance | None = None
    gap: Gap | None = None
    curves: tuple[Curve, ...] = ()
    statement: str = ""
    """The query that the engine ran, when it was asked for."""
    grid: Grid | None = Field(default=None, exclude=True)
    """The page to draw."""
