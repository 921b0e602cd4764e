"""The measures of a score: AUC, KS, calibration and the population stability index."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from core.credit.model.card import Decile, Rate
from core.credit.model.inputs import Flags, Floats
from core.loans.engine.statistics import Z95, wilson

_ONE_PERCENT_TAIL = 2.33
_PSI_LEVELS = ((0.25, "shifted"), (0.10, "watch"))
"""The customary thresholds."""


def _curve(defaulted: Flags, risk: Floats) -> tuple[Floats, Floats]:
    """The shares of the good and of the bad loans at or under each distinct score."""
    places = np.unique(risk, return_inverse=True)[1]
    good, bad = (np.cumsum([0, *np.bincount(places, side)]) for side in (~defaulted, defaulted))
    return good / max(good[-1], 1), bad / max(bad[-1], 1)


def auc(defaulted: Flags, risk: Floats) -> float:
    good, bad = _curve(defaulted, risk)
    return float(np.trapezoid(good, bad))


def auc_margin(area: float, defaults: int, repaid: int) -> float:
    """Half the 95% interval, by Hanley and McNeil."""
    pairs = (defaults - 1) * (area / (2 - area) - area**2)
    pairs += (repaid - 1) * (2 * area**2 / (1 + area) - area**2)
    return float(Z95 * np.sqrt((area * (1 - area) + pairs) / (defaults * repaid)))


def ks(defaulted: Flags, risk: Floats) -> float:
    good, bad = _curve(defaulted, risk)
    return float(np.abs(good - bad).max())


def better_than_chance(defaulted: Flags, risk: Floats) -> bool:
    """Whether a random ranking would reach this AUC less than once in a hundred times."""
    pairs = int(defaulted.sum()) * int((~defaulted).sum())
    if not pairs:
        return False
    chance_error = np.sqrt(len(defaulted) / (12 * pairs))
    return bool(auc(defaulted, risk) > 0.5 + _ONE_PERCENT_TAIL * chance_error)


def ranked(risk: Floats) -> NDArray[np.intp]:
    """From the safest. Ties are broken at random, since a file may well be sorted by outcome."""
    shuffled = np.random.default_rng(0).permutation(len(risk))
    return shuffled[np.argsort(risk[shuffled], kind="stable")]


def deciles(defaulted: Flags, probability: Floats) -> tuple[Decile, ...]:
    return tuple(
        Decile(predicted=probability[rows].mean(), observed=defaulted[rows].mean())
        for rows in np.array_split(ranked(probability), 10)
    )


def calibration_gap(defaulted: Flags, probability: Floats) -> float:
    return float(np.mean([abs(d.predicted - d.observed) for d in deciles(defaulted, probability)]))


def log_losses(defaulted: Flags, probability: Floats) -> Floats:
    probability = np.clip(probability, 1e-6, 1 - 1e-6)
    return -np.log(np.where(defaulted, probability, 1 - probability))


def clearly_lower(losses: Floats, others: Floats, least: float) -> bool:
    """By two standard errors, and by an amount that matters however many loans there are."""
    gain = others - losses
    return bool(gain.mean() > max(2 * gain.std() / np.sqrt(len(gain)), least))


def rate(events: Flags) -> Rate | None:
    if not len(events):
        return None
    low, high = wilson(int(events.sum()), len(events))
    return Rate(value=events.mean(), low=low, high=high)


def quantile_bins(column: NDArray[Any], most: int) -> NDArray[np.intp]:
    """A bin for each choice or common number, ranges for other numbers, and one for blanks."""
    if column.dtype.kind != "f":
        codes: dict[str, int] = {}
        return np.array([codes.setdefault(value, len(codes)) for value in column.tolist()])
    known = column[~np.isnan(column)]
    edges = np.unique(np.quantile(known, np.arange(1, most) / most)) if len(known) else known
    bins = np.searchsorted(edges, column, "left") + np.searchsorted(edges, column, "right")
    return np.unique(np.where(np.isnan(column), -1, bins), return_inverse=True)[1]


def psi_terms(then: NDArray[Any], now: NDArray[Any]) -> Floats:
    """Each band's part of the index, from two sets of counts."""
    # An empty band would make the index infinite, so it gets half a loan.
    before, after = (np.maximum(side, 0.5) / side.sum() for side in (then, now))
    return np.where(then + now > 0, (after - before) * np.log(after / before), 0)


def psi_level(then: NDArray[Any], now: NDArray[Any]) -> str:
    psi, freedom = psi_terms(then, now).sum(), len(then) - 1
    # With no shift at all, the index times this count is about chi-squared.
    count = 1 / (1 / then.sum() + 1 / now.sum())
    beyond_noise = psi * count > freedom + 4 * np.sqrt(2 * freedom)
    return next((level for line, level in _PSI_LEVELS if psi >= line and beyond_noise), "stable")
