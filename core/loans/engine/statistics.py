"""Intervals and tests, in plain arithmetic so that answering imports nothing heavy."""

import math
from collections.abc import Sequence
from typing import NamedTuple

Z95 = 1.959963984540054
SIGNIFICANCE_LEVEL = 0.05


class Count(NamedTuple):
    events: int
    trials: int


class Estimate(NamedTuple):
    value: float
    variance: float


def wilson(events: int, trials: int) -> tuple[float, float]:
    """The 95% score interval of a proportion."""
    centre = events + Z95**2 / 2
    margin = Z95 * math.sqrt(events * (trials - events) / trials + Z95**2 / 4)
    scale = trials + Z95**2
    low = (centre - margin) / scale if events else 0.0
    return low, (centre + margin) / scale if events < trials else 1.0


def proportions_differ(counts: Sequence[Count]) -> float:
    """The p-value of Pearson's chi-squared test, or of Fisher's for two thin counts."""
    pooled = sum(count.events for count in counts) / sum(count.trials for count in counts)
    if pooled in (0, 1):
        return 1.0
    if len(counts) == 2 and min(count.trials for count in counts) * min(pooled, 1 - pooled) < 5:
        return _fisher(*counts)
    squares = sum((events - trials * pooled) ** 2 / trials for events, trials in counts)
    return chi_squared_tail(squares / (pooled * (1 - pooled)), len(counts) - 1)


def estimates_differ(estimates: Sequence[Estimate]) -> float:
    """The p-value of Cochran's Q, which for two estimates is the z-test."""
    weights = [1 / max(estimate.variance, 1e-24) for estimate in estimates]
    offsets = [estimate.value - estimates[0].value for estimate in estimates]
    mean = sum(w * offset for w, offset in zip(weights, offsets, strict=True)) / sum(weights)
    squares = sum(w * (offset - mean) ** 2 for w, offset in zip(weights, offsets, strict=True))
    return chi_squared_tail(squares, len(estimates) - 1)


def trend(counts: Sequence[Count], times: Sequence[float]) -> tuple[float, float]:
    """The slope of proportions over time, and its p-value by the Cochran-Armitage test."""
    trials = sum(count.trials for count in counts)
    pooled = sum(count.events for count in counts) / trials
    middle = sum(count.trials * time for count, time in zip(counts, times, strict=True)) / trials
    spread = sum(c.trials * (time - middle) ** 2 for c, time in zip(counts, times, strict=True))
    if pooled in (0, 1) or not spread:
        return 0.0, 1.0
    moment = sum(c.events * (time - middle) for c, time in zip(counts, times, strict=True))
    return moment / spread, chi_squared_tail(moment**2 / (pooled * (1 - pooled) * spread), 1)


def chi_squared_tail(statistic: float, degrees: int) -> float:
    """The finite series that holds for whole degrees of freedom, summed in logarithms."""
    half = statistic / 2
    if half <= 0:
        return 1.0
    odd = degrees % 2
    powers = (step + odd / 2 for step in range(degrees // 2))
    series = sum(math.exp(p * math.log(half) - half - math.lgamma(p + 1)) for p in powers)
    return min(1.0, series + (math.erfc(math.sqrt(half)) if odd else 0))


def _fisher(first: Count, second: Count) -> float:
    events = first.events + second.events

    def chance(in_first: int) -> float:
        return math.exp(
            _log_choose(first.trials, in_first)
            + _log_choose(second.trials, events - in_first)
            - _log_choose(first.trials + second.trials, events)
        )

    possible = range(max(0, events - second.trials), min(events, first.trials) + 1)
    seen = chance(first.events) * (1 + 1e-7)
    return min(1.0, sum(p for p in map(chance, possible) if p <= seen))


def _log_choose(n: int, k: int) -> float:
    return math.lgamma(n + 1) - math.lgamma(k + 1) - math.lgamma(n - k + 1)
