"""Fit one model. The constants were chosen on periods before the one that the card reports."""

import re
from typing import Any

import numpy as np
import xgboost
from numpy.typing import NDArray

from core.credit.model.default_model import DefaultModel
from core.credit.model.fields import FIELDS, LETTER_GRADES, LOAN_TO_INCOME, Field
from core.credit.model.inputs import Encoding, Floats, Input, loan_to_income, present
from core.credit.model.scorecard import Scorecard
from core.credit.model.trees import BoostedTrees
from core.credit.training.history import TrainingLoans
from core.errors import InputError

MOST_LOANS = 150_000
"""A larger book is sampled. Beyond this, more loans cost time and add next to nothing."""
_FEWEST_VALUES = 100
_FEWEST_IN_LEVEL = 30
_MOST_LEVELS = 60
_FREE_TEXT_FROM = 200
"""A column with more distinct values than this holds borrowers' own words, not choices."""
_FIXED_TERMS = 4
_SEGMENTS = 4
_HALF_LIFE_MONTHS = 9.0
_MASKED_COPIES = 2
_MASKS_A_COPY = 200
ROUNDS = 80
DEPTH = 3
_BOOSTING = {
    "objective": "binary:logistic",
    "max_depth": DEPTH,
    "eta": 0.05,
    "min_child_weight": 100,
    "reg_lambda": 100,
    "subsample": 0.7,
    "colsample_bytree": 0.7,
    "max_bin": 64,
    "seed": 0,
    # More threads save under a second, and cost many when the machine is busy.
    "nthread": 1,
}


class UntrainableError(InputError):
    """The book cannot support a model, and the message says what it lacks."""


def fit(loans: TrainingLoans) -> DefaultModel:
    inputs = _describe(loans)
    loans = loans.sample(MOST_LOANS)
    encoding = Encoding(inputs)
    numbers = encoding.numbers(loans.fields, len(loans))
    defaulted, weight = loans.defaulted.astype(float), _recency(loans.month)
    scorecard = Scorecard.fit(encoding, numbers, defaulted, weight)
    masked = np.vstack([numbers, *(_masked(encoding, numbers, n) for n in range(_MASKED_COPIES))])
    copies = _MASKED_COPIES + 1
    data = xgboost.DMatrix(
        masked,
        np.tile(defaulted, copies),
        weight=np.tile(weight, copies) / copies,
        base_margin=np.concatenate(
            [_margin(scorecard, part) for part in np.array_split(masked, 30)]
        ),
        nthread=1,
    )
    directions = tuple(each.direction for each in encoding.inputs)
    booster = xgboost.train(_BOOSTING | {"monotone_constraints": directions}, data, ROUNDS)
    trees = BoostedTrees(bytes(booster.save_raw("json")))
    presence = dict(zip(encoding.names, _presence(trees, masked).tolist(), strict=True))
    return DefaultModel(
        [each.but(presence=presence.get(each.name, 0)) for each in inputs], scorecard, trees
    )


def _presence(trees: BoostedTrees, numbers: Floats) -> Floats:
    some = np.random.default_rng(0).permutation(numbers)[:10_000]
    given = ~np.isnan(some)
    return np.asarray(
        (trees.explain(some)[1] * given).sum(axis=0) / np.maximum(given.sum(axis=0), 1)
    )


def _margin(scorecard: Scorecard, numbers: Floats) -> Floats:
    intercept, parts = scorecard.explain(numbers)
    return np.asarray(intercept + parts.sum(axis=1))


def _masked(encoding: Encoding, numbers: Floats, seed: int) -> Floats:
    """The same loans as people would type them: anything from a field or two to nearly all."""
    random = np.random.default_rng(seed)
    shares = random.uniform(0.1, 0.9, (_MASKS_A_COPY, 1))
    masks = random.random((_MASKS_A_COPY, len(encoding.names))) < shares
    given = dict(zip(encoding.names, masks.T, strict=True))
    if "grade" in given and "sub_grade" in given:
        given["grade"] |= given["sub_grade"]
    if LOAN_TO_INCOME.name in given:
        given[LOAN_TO_INCOME.name][:] = given.get("loan_amnt", True) & given.get("annual_inc", True)
    return np.where(masks[random.integers(_MASKS_A_COPY, size=len(numbers))], numbers, np.nan)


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


def _describe(loans: TrainingLoans) -> list[Input]:
    columns = dict(loans.fields)
    if "loan_amnt" in columns and "annual_inc" in columns:
        columns[LOAN_TO_INCOME.name] = loan_to_income(columns["loan_amnt"], columns["annual_inc"])
    inputs = []
    for name, column in columns.items():
        field, known = FIELDS.get(name, LOAN_TO_INCOME), present(column)
        if known.sum() < _FEWEST_VALUES:
            continue
        if field.unit != "choice":
            inputs.append(_number(field, column[known]))
        elif len(set(column[known])) <= _FREE_TEXT_FROM:
            inputs.append(_choice(field, column[known], loans.defaulted[known]))
    varying = [each.field.noun for each in inputs if each.width and each.name in FIELDS]
    if len(varying) < 2:
        raise UntrainableError(
            "A model needs two application fields that vary, such as amount, grade or income, "
            f"and this book has {'only ' + varying[0] if varying else 'none'}."
        )
    return inputs


def _number(field: Field, values: Floats) -> Input:
    distinct = np.unique(values)
    fixed = field.name == "term" and len(distinct) <= _FIXED_TERMS
    described = Input(
        name=field.name,
        direction=field.direction,
        low=distinct[0],
        high=distinct[-1],
        seen=tuple(distinct.tolist()) if fixed else (),
    )
    return _with_knots(described, values)


def _choice(field: Field, values: NDArray[Any], defaulted: NDArray[Any]) -> Input:
    distinct, position, counts = np.unique(values, return_inverse=True, return_counts=True)
    seen = tuple(distinct.tolist())
    shape = r"[A-Z]" if field.name == "grade" else r"[A-Z][1-9]"
    if field.direction and all(re.fullmatch(shape, level) for level in seen):
        levels = tuple(sorted({*seen, *LETTER_GRADES[field.name]}))
        return _with_knots(Input(name=field.name, direction=1, levels=levels, seen=seen), values)
    risk = (np.bincount(position, defaulted) + 100 * defaulted.mean()) / (counts + 100)
    order = np.argsort(risk, kind="stable")
    largest = np.argsort(-counts[order], kind="stable")[:_MOST_LEVELS]
    common = sorted(int(code) for code in largest if counts[order][code] >= _FEWEST_IN_LEVEL)
    return Input(
        name=field.name,
        levels=tuple(distinct[order].tolist()),
        seen=seen,
        common=tuple(common) if len(seen) > 1 else (),
        spread=0.5,
    )


def _with_knots(described: Input, values: NDArray[Any]) -> Input:
    numbers = described.numbers(values)
    knots = np.unique(np.quantile(numbers, np.linspace(0.005, 0.995, _SEGMENTS + 1)))
    spread = float(np.clip(numbers, knots[0], knots[-1]).std())
    return described.but(knots=tuple(knots.tolist()), spread=spread or 1.0)
