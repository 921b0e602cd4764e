"""Confidence intervals and significance tests. SciPy is imported only when a test is run."""

import math
from collections.abc import Sequence
from typing import NamedTuple

Z95 = 1.959963984540054
SIGNIFICANCE_LEVEL = 0.05


class EventCount(NamedTuple):
    events: int
    trials: int


class Estimate(NamedTuple):
    value: float
    variance: float


def wilson(events: int, trials: int) -> tuple[float, float]:
    """The 95% Wilson interval of a proportion. Every rate has one, so it needs no SciPy."""
    centre = events + Z95**2 / 2
    margin = Z95 * math.sqrt(events * (trials - events) / trials + Z95**2 / 4)
    scale = trials + Z95**2
    low = (centre - margin) / scale if events else 0.0
    return low, (centre + margin) / scale if events < trials else 1.0


def proportions_differ(counts: Sequence[EventCount]) -> float:
    """The p-value of Pearson's chi-squared test, or of Fisher's for two thin counts."""
    pooled = sum(count.events for count in counts) / sum(count.trials for count in counts)
    if pooled in (0, 1):
        return 1.0
    if len(counts) == 2 and min(count.trials for count in counts) * min(pooled, 1 - pooled) < 5:
        return _fisher(counts)
    squares = sum((events - trials * pooled) ** 2 / trials for events, trials in counts)
    return _chi_squared_tail(squares / (pooled * (1 - pooled)), len(counts) - 1)


def estimates_differ(estimates: Sequence[Estimate]) -> float:
    """The p-value of Cochran's Q, which for two estimates is the z-test."""
    weights = [1 / max(estimate.variance, 1e-24) for estimate in estimates]
    offsets = [estimate.value - estimates[0].value for estimate in estimates]
    mean = sum(w * offset for w, offset in zip(weights, offsets, strict=True)) / sum(weights)
    squares = sum(w * (offset - mean) ** 2 for w, offset in zip(weights, offsets, strict=True))
    return _chi_squared_tail(squares, len(estimates) - 1)


def trend(counts: Sequence[EventCount], times: Sequence[float]) -> tuple[float, float]:
    """The slope of proportions over time, and its p-value by the Cochran-Armitage test."""
    trials = sum(count.trials for count in counts)
    pooled = sum(count.events for count in counts) / trials
    middle = sum(count.trials * time for count, time in zip(counts, times, strict=True)) / trials
    spread = sum(c.trials * (time - middle) ** 2 for c, time in zip(counts, times, strict=True))
    if pooled in (0, 1) or not spread:
        return 0.0, 1.0
    moment = sum(c.events * (time - middle) for c, time in zip(counts, times, strict=True))
    return moment / spread, _chi_squared_tail(moment**2 / (pooled * (1 - pooled) * spread), 1)


def _chi_squared_tail(statistic: float, degrees: int) -> float:
    # scipy.stats.chi2 gives the same, and takes several times as long to import.
    from scipy.special import chdtrc

    return float(chdtrc(degrees, statistic))


def _fisher(counts: Sequence[EventCount]) -> float:
    from scipy.stats import fisher_exact

    return float(fisher_exact([[events, trials - events] for events, trials in counts]).pvalue)
