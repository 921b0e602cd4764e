"""Which loans a model is tested on."""

from typing import NamedTuple

import numpy as np

from core.credit.model.inputs import Flags
from core.credit.training.history import TrainingLoans

_HELD_OUT = 0.3
_ENOUGH_FOR_ONE_SPLIT = 5000


class Splits(NamedTuple):
    tested: list[Flags]
    """For each fit, the loans that it leaves out."""
    later: bool


def splits(loans: TrainingLoans, folds: int = 5) -> Splits:
    """The latest months. Without dates a random draw, or folds where one would be too noisy."""
    months, counts = np.unique(loans.month[~np.isnan(loans.month)], return_counts=True)
    if len(months) > 1:
        share_from = counts[::-1].cumsum()[::-1] / len(loans)
        later = loans.month >= months[np.abs(share_from - _HELD_OUT).argmin()]
        outcomes = np.bincount(2 * later + loans.defaulted, minlength=4)
        if 0.1 <= later.mean() <= 0.6 and outcomes.min() >= 15:
            return Splits([later], True)
    place = np.empty(len(loans))
    for outcome in (loans.defaulted, ~loans.defaulted):
        place[outcome] = np.random.default_rng(0).permutation(outcome.sum()) / outcome.sum()
    if len(loans) >= _ENOUGH_FOR_ONE_SPLIT:
        return Splits([place < _HELD_OUT], False)
    return Splits([(place * folds).astype(int) == fold for fold in range(folds)], False)
