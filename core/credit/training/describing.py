"""Describes each field as inputs: its range, its knots or levels, and its direction."""

import re
from collections.abc import Collection, Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import isotonic_regression

from core.credit.model.fields import BLANK, LETTER_GRADES, LOAN_TO_INCOME, Field
from core.credit.model.inputs import Flags, Floats, Input, loan_to_income, measured, present
from core.credit.training.groups import FEWEST_IN_A_GROUP
from core.credit.training.history import TrainingLoans, UntrainableError
from core.credit.training.statistics import quantile_bins

_FEWEST_VALUES = 50
_MOST_LEVELS = 60
_FIXED_TERMS = 4
_SEGMENTS = 4
_LONG_TAIL = 8
"""A column is compared by ratio if its top is this many times its upper quartile."""
_LEAST_TREND = 10
"""The chi-squared that a rising or a falling line must explain."""


def describe(loans: TrainingLoans, fields: Sequence[Field], free: Collection[str]) -> list[Input]:
    columns = dict(loans.fields)
    if "loan_amnt" in columns and "annual_inc" in columns:
        columns[LOAN_TO_INCOME.name] = loan_to_income(columns["loan_amnt"], columns["annual_inc"])
        loose = not {"loan_amnt", "annual_inc"}.isdisjoint(free)
        fields = [*fields, LOAN_TO_INCOME.but(direction=int(not loose))]
        free = [*free, LOAN_TO_INCOME.name]
    inputs: list[Input] = []
    for field in fields:
        known = present(columns[field.name])
        values, defaulted = columns[field.name][known], loans.defaulted[known]
        if len(values) < _FEWEST_VALUES:
            continue
        if field.unit == "choice":
            inputs.append(_choice(field, values, defaulted))
        else:
            inputs += _number(field, values, defaulted, learn=field.name not in free)
    varying = {it.field.noun for it in inputs if it.width and it.name != LOAN_TO_INCOME.name}
    if len(varying) < 2:
        raise UntrainableError(
            "A model needs two columns that were known at application and vary, such as amount, "
            f"grade or income, and this book has {'only ' + varying.pop() if varying else 'none'}."
        )
    return inputs


def _number(field: Field, column: Floats, defaulted: Flags, *, learn: bool) -> Iterator[Input]:
    numbers = measured(field, column)
    known = ~np.isnan(numbers)
    values = numbers[known] if known.any() else np.zeros(1)
    distinct = np.unique(values)
    quartile, top = np.quantile(np.abs(values), [0.75, 0.995])
    if not field.direction and learn and known.sum() >= _FEWEST_VALUES:
        field = field.but(direction=_trend(values, defaulted[known]), presumed=True)
    described = Input(
        name=field.name,
        field=field,
        direction=field.direction,
        logarithmic=field.unit == "money" or bool(top > _LONG_TAIL * max(quartile, 1)),
        low=distinct[0],
        median=np.quantile(values, 0.5, method="lower"),
        high=distinct[-1],
        seen=tuple(distinct.tolist()) * (field.name == "term" and len(distinct) <= _FIXED_TERMS),
    )
    yield _with_knots(described, values)
    counts = {code: int((column == code).sum()) for code in field.groups}
    if groups := tuple(code for code, count in counts.items() if count):
        common = [n for n, code in enumerate(groups, 1) if counts[code] >= FEWEST_IN_A_GROUP / 3]
        name = f"{field.name} group"
        yield Input(name=name, field=field, groups=groups, common=tuple(common), spread=0.25)


def _trend(values: Floats, defaulted: Flags) -> int:
    """The direction in which default rates run, if they run in one and never clearly turn."""
    bins = quantile_bins(values, 10)
    loans, mean = np.bincount(bins), defaulted.mean()
    rates, variance = np.bincount(bins, defaulted) / loans, max(mean * (1 - mean), 1e-9)
    for direction in (1, -1):
        line = isotonic_regression(rates, weights=loans, increasing=direction > 0).x
        explained, left = (loans @ gap**2 / variance for gap in (line - mean, rates - line))
        if explained >= _LEAST_TREND and left <= min(len(loans), explained / 3):
            return direction
    return 0


def _choice(field: Field, values: NDArray[Any], defaulted: Flags) -> Input:
    distinct, position, counts = np.unique(values, return_inverse=True, return_counts=True)
    seen = tuple(distinct.tolist())
    shape = r"[A-Z]" if field.name == "grade" else r"[A-Z][1-9]"
    graded = [level for level in seen if level != BLANK]
    if field.name in LETTER_GRADES and all(re.fullmatch(shape, level) for level in graded):
        levels = tuple(sorted({*graded, *LETTER_GRADES[field.name]}))
        described = Input(
            name=field.name,
            field=field.but(blank_is_a_group=False),
            direction=field.direction,
            levels=levels,
            seen=tuple(graded),
        )
        return _with_knots(described, values[values != BLANK])
    risk = (np.bincount(position, defaulted) + 100 * defaulted.mean()) / (counts + 100)
    order = np.argsort(risk, kind="stable")
    largest = np.argsort(-counts[order], kind="stable")[:_MOST_LEVELS]
    fewest = min(FEWEST_IN_A_GROUP, len(values) / 100)
    common = sorted(int(code) for code in largest if counts[order][code] >= fewest)
    return Input(
        name=field.name,
        field=field.but(direction=0),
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
