"""How a model turns fields into numbers, and what range of each it was trained on."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from core.credit.model.fields import FIELDS, LOAN_TO_INCOME, Field
from core.query import Scalar
from core.value import Value

Floats = NDArray[np.float64]
Flags = NDArray[np.bool_]
Table = dict[str, NDArray[Any]]
"""Columns by name. A missing number is NaN and a missing choice is the empty string."""


class Input(Value):
    name: str
    direction: int = 0
    levels: tuple[str, ...] = ()
    """A choice's values. Its number is the position here: grades in order, others by risk."""
    seen: tuple[Scalar, ...] = ()
    """The values in the training data, for a choice and for a book with a few fixed terms."""
    low: float = 0
    high: float = 0
    knots: tuple[float, ...] = ()
    """Where the slope of an ordered input may change. It is flat beyond the outer two."""
    spread: float = 1
    common: tuple[int, ...] = ()
    """The levels of an unordered input that have enough loans for a weight of their own."""
    presence: float = 0
    """What the trees add, on average, for this input being given at all."""

    @property
    def field(self) -> Field:
        return FIELDS.get(self.name, LOAN_TO_INCOME)

    @property
    def width(self) -> int:
        """Its number of columns in the scorecard. Zero if it never varied in training."""
        return len(self.common) or max(len(self.knots) - 1, 0)

    @cached_property
    def codes(self) -> dict[str, int]:
        return {level: code for code, level in enumerate(self.levels)}

    def covers(self, value: Scalar) -> bool:
        if self.seen:
            return value in self.seen
        return self.low <= min(float(value), self.field.top_code) <= self.high

    def numbers(self, column: Sequence[Any] | NDArray[Any]) -> Floats:
        if self.levels:
            return np.array([self.codes.get(value, np.nan) for value in column], dtype=float)
        numbers = np.asarray(column, dtype=float)
        # Money is compared by ratio: 20,000 against 40,000 matters more than 220 against 240.
        return np.log1p(numbers) if self.field.unit == "money" else numbers


def loan_to_income(amount: Any, income: Any) -> Floats:
    return np.asarray(100 * np.asarray(amount, float) / np.maximum(np.asarray(income, float), 1))


class Encoding:
    """Fields become one number an input for the trees, and several columns for the scorecard."""

    def __init__(self, inputs: Sequence[Input]) -> None:
        self.inputs = tuple(each for each in inputs if each.width)
        self.names = tuple(each.name for each in self.inputs)
        widths = [each.width for each in self.inputs]
        self.owner = np.repeat(np.arange(len(widths)), widths)
        """The input behind each column."""
        self.first_column = np.cumsum([0, *widths[:-1]])
        self.signs = np.array([each.direction for each in self.inputs])[self.owner]
        self.is_level = np.array([bool(each.common) for each in self.inputs])[self.owner]
        self._start = np.concatenate([each.common or each.knots[:-1] for each in self.inputs])
        self._end = np.concatenate([each.common or each.knots[1:] for each in self.inputs])
        self._spread = np.array([each.spread for each in self.inputs])[self.owner]

    def numbers(self, columns: Mapping[str, Any], count: int) -> Floats:
        """A row an application and a column an input, with NaN for what was not given."""
        if "loan_amnt" in columns and "annual_inc" in columns:
            ratio = loan_to_income(columns["loan_amnt"], columns["annual_inc"])
            columns = {**columns, LOAN_TO_INCOME.name: ratio}
        numbers = np.full((count, len(self.inputs)), np.nan)
        for position, each in enumerate(self.inputs):
            if each.name in columns:
                numbers[:, position] = each.numbers(columns[each.name])
        return numbers

    def design(self, numbers: Floats) -> Floats:
        """A ramp between each pair of knots, or a flag for each level. NaN stays NaN."""
        values = numbers[:, self.owner]
        ramps = np.clip(values, self._start, self._end) - self._start
        flags = np.where(np.isnan(values), np.nan, values == self._start)
        return np.asarray(np.where(self.is_level, flags, ramps) / self._spread)


def rows_of(table: Table, rows: Any) -> Table:
    return {name: column[rows] for name, column in table.items()}


def present(column: NDArray[Any]) -> Flags:
    return np.asarray(~np.isnan(column) if column.dtype.kind == "f" else column != "")
