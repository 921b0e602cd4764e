"""Fit one model, with trees as deep and as free as the book rewards."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import xgboost

from core.credit.model.default_model import DefaultModel
from core.credit.model.fields import LOAN_TO_INCOME, Field
from core.credit.model.inputs import Encoding, Floats, Input
from core.credit.model.scorecard import Scorecard
from core.credit.model.trees import BoostedTrees
from core.credit.training.describing import describe
from core.credit.training.history import TrainingLoans
from core.credit.training.splits import splits
from core.credit.training.statistics import clearly_lower, log_losses

_HALF_LIFE_MONTHS = 9.0
_MASKED_COPIES = 2
_MOST_MASKS = 200
_SOLVED_COLUMNS = 20_000
"""Each mask costs a solve of the scorecard, so a wide book gets fewer."""
_MOST_IN_A_TRIAL = 30_000
_PATIENCE = 15
_BOOSTING = {
    "objective": "binary:logistic",
    "subsample": 0.7,
    "seed": 0,
    # More threads save under a second, and cost many when the machine is busy.
    "nthread": 1,
}


@dataclass(frozen=True)
class BoostingRecipe:
    depth: int
    rounds: int
    settings: dict[str, Any]
    presumes: bool = True
    """Whether directions that are only presumed, or learnt from the book, are held."""
    masked_weight: float = 1
    least_gain: float = 0
    """In log loss, over the simpler recipe."""

    def parameters(self, encoding: Encoding) -> dict[str, Any]:
        directions = tuple(each.direction for each in encoding.inputs)
        shape = {"max_depth": self.depth, "monotone_constraints": directions}
        return _BOOSTING | self.settings | shape


_KEYS = ("eta", "min_child_weight", "reg_lambda", "colsample_bytree", "max_bin")
GENTLE = BoostingRecipe(3, 80, dict(zip(_KEYS, (0.05, 100, 100, 0.7, 64), strict=True)))
_MIDDLING = dict(zip(_KEYS, (0.05, 5, 10, 0.6, 256), strict=True))
_KEEN = dict(zip(_KEYS, (0.08, 0.5, 1, 0.6, 256), strict=True))
_RIVALS = (
    BoostingRecipe(4, 400, _MIDDLING, masked_weight=0.25, least_gain=0.001),
    BoostingRecipe(4, 400, _MIDDLING, presumes=False, masked_weight=0.25, least_gain=0.003),
    BoostingRecipe(7, 400, _KEEN, presumes=False, masked_weight=0.15, least_gain=0.003),
)


def choose_recipe(
    loans: TrainingLoans, fields: Sequence[Field], free: Collection[str]
) -> BoostingRecipe:
    """Tries each on a part of these loans. A more elaborate one must do clearly better."""
    loans = loans.sample(_MOST_IN_A_TRIAL)
    trials = [
        _Trial(loans.where(~tested), loans.where(tested), fields, free)
        for tested in splits(loans, folds=3).tested
    ]

    def tried(recipe: BoostingRecipe) -> tuple[BoostingRecipe, Floats]:
        rounds, losses = zip(*(trial.run(recipe) for trial in trials), strict=True)
        # The final fit has more loans, and their masked copies, to learn from.
        longer = replace(recipe, rounds=round(1.5 * np.mean(rounds)))
        return (recipe if recipe is GENTLE else longer), np.concatenate(losses)

    best, lowest = tried(GENTLE)
    for rival, losses in map(tried, _RIVALS):
        if clearly_lower(losses, lowest, rival.least_gain):
            best, lowest = rival, losses
    return best


class _Trial:
    def __init__(
        self,
        trained: TrainingLoans,
        tested: TrainingLoans,
        fields: Sequence[Field],
        free: Collection[str],
    ) -> None:
        self._trained, self._tested = trained, tested
        self._inputs = describe(trained, fields, free)
        self._prepared: dict[bool, tuple[Encoding, list[xgboost.DMatrix]]] = {}

    def run(self, recipe: BoostingRecipe) -> tuple[int, Floats]:
        """The best number of rounds, and each test loan's loss after them."""
        if recipe.presumes not in self._prepared:
            self._prepared[recipe.presumes] = self._prepare(recipe)
        encoding, (train, test) = self._prepared[recipe.presumes]
        booster = xgboost.train(
            recipe.parameters(encoding),
            train.slice(np.arange(train.num_row())),  # a matrix keeps the bins of its first use
            recipe.rounds,
            evals=[(test, "test")],
            early_stopping_rounds=None if recipe is GENTLE else _PATIENCE,
            verbose_eval=False,
        )
        rounds = recipe.rounds if recipe is GENTLE else booster.best_iteration + 1
        probability = booster.predict(test, iteration_range=(0, rounds))
        return rounds, log_losses(self._tested.defaulted, probability)

    def _prepare(self, recipe: BoostingRecipe) -> tuple[Encoding, list[xgboost.DMatrix]]:
        encoding, parts = Encoding(_directed(self._inputs, recipe)), (self._trained, self._tested)
        numbers = [encoding.numbers(part.fields, len(part)) for part in parts]
        weight = _recency(self._trained.month)
        scorecard = Scorecard.fit(encoding, numbers[0], parts[0].defaulted.astype(float), weight)
        train, test = (
            xgboost.DMatrix(rows, part.defaulted, base_margin=scorecard.margin(rows), nthread=1)
            for rows, part in zip(numbers, parts, strict=True)
        )
        train.set_weight(weight)
        return encoding, [train, test]


def fit(
    loans: TrainingLoans, fields: Sequence[Field], free: Collection[str], recipe: BoostingRecipe
) -> DefaultModel:
    inputs = _directed(describe(loans, fields, free), recipe)
    encoding = Encoding(inputs)
    numbers = encoding.numbers(loans.fields, len(loans))
    defaulted, weight = loans.defaulted.astype(float), _recency(loans.month)
    scorecard = Scorecard.fit(encoding, numbers, defaulted, weight)
    masked = np.vstack([numbers, *(_masked(encoding, numbers, n) for n in range(_MASKED_COPIES))])
    shares = np.array([1, *[recipe.masked_weight] * _MASKED_COPIES])
    data = xgboost.DMatrix(
        masked,
        np.tile(defaulted, len(shares)),
        weight=np.outer(shares / shares.sum(), weight).ravel(),
        base_margin=scorecard.margin(masked),
        nthread=1,
    )
    booster = xgboost.train(recipe.parameters(encoding), data, recipe.rounds)
    trees = BoostedTrees(bytes(booster.save_raw("json")))
    some = np.random.default_rng(0).permutation(masked)[:10_000]
    given = encoding.given(some)[:, encoding.source]
    added = (trees.explain(some)[1] * given).sum(axis=0) / np.maximum(given.sum(axis=0), 1)
    presence = {each.name: it for each, it in zip(encoding.inputs, added.tolist(), strict=True)}
    return DefaultModel(
        [each.but(presence=presence.get(each.name, 0)) for each in inputs], scorecard, trees
    )


def _directed(inputs: list[Input], recipe: BoostingRecipe) -> list[Input]:
    if recipe.presumes:
        return inputs
    return [each.but(direction=0) if each.field.presumed else each for each in inputs]


def _masked(encoding: Encoding, numbers: Floats, seed: int) -> Floats:
    """The same loans as people would type them: anything from a field or two to nearly all."""
    random = np.random.default_rng(seed)
    count = min(_MOST_MASKS, _SOLVED_COLUMNS // len(encoding.owner), len(numbers) // 25)
    shares = random.uniform(0.1, 0.9, (count, 1))
    masks = random.random((count, len(encoding.names))) < shares
    given = dict(zip(encoding.names, masks.T, strict=True))
    if "grade" in given and "sub_grade" in given:
        given["grade"] |= given["sub_grade"]
    if LOAN_TO_INCOME.name in given:
        given[LOAN_TO_INCOME.name][:] = given.get("loan_amnt", True) & given.get("annual_inc", True)
    kept = masks[random.integers(count, size=len(numbers))]
    return np.where(kept[:, encoding.source], numbers, np.nan)


def _recency(month: Floats) -> Floats:
    """Recent loans count for more, as far as the book is large enough to afford it."""
    if np.isnan(month).all():
        return np.ones(len(month))
    age = np.nanmax(month) - np.nan_to_num(month, nan=float(np.nanmedian(month)))
    half_life = _HALF_LIFE_MONTHS
    while True:
        weight = 0.5 ** (age / half_life)
        if weight.sum() ** 2 / (weight**2).sum() >= min(8000, 0.8 * len(month)):
            return np.asarray(weight / weight.mean())
        half_life *= 1.5
