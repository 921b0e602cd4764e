"""How a model turns fields into numbers, and what range of each it was trained on."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray
from pydantic import model_validator

from core.credit.model.fields import BLANK_NUMBER, LOAN_TO_INCOME, Field, role_fields
from core.query import Scalar
from core.value import Value

Floats = NDArray[np.float64]
Flags = NDArray[np.bool_]
Table = dict[str, NDArray[Any]]
"""Columns by name. A number that was not given is NaN, and such a choice is the empty string."""


class Input(Value):
    name: str
    field: Field
    direction: int = 0
    logarithmic: bool = False
    """Compared by ratio: 20,000 against 40,000 matters more than 220 against 240."""
    levels: tuple[str, ...] = ()
    """A choice's values. Its number is the position here: grades in order, others by risk."""
    groups: tuple[float, ...] = ()
    """Of the input that stands beside a number and says which special code it is, if any."""
    seen: tuple[Scalar, ...] = ()
    """The values in the training data, for a choice and for a book with a few fixed terms."""
    low: float = 0
    median: float | None = None
    high: float = 0
    knots: tuple[float, ...] = ()
    """Where the slope of an ordered input may change. It is flat beyond the outer two."""
    spread: float = 1
    common: tuple[int, ...] = ()
    """The levels of an unordered input that have enough loans for a weight of their own."""
    presence: float = 0
    """What the trees add, on average, for this input being given at all."""

    @model_validator(mode="before")
    @classmethod
    def _from_format_1(cls, stored: dict[str, Any]) -> dict[str, Any]:
        """That format stored no fields, since each was a role's."""
        if "field" in stored:
            return stored
        field = role_fields().get(stored["name"], LOAN_TO_INCOME)
        knots = stored["knots"]
        median = knots[len(knots) // 2] if knots and field.unit != "money" else None
        return stored | {"field": field, "logarithmic": field.unit == "money", "median": median}

    @property
    def width(self) -> int:
        """Its number of columns in the scorecard. Zero if it never varied in training."""
        return len(self.common) or max(len(self.knots) - 1, 0)

    @cached_property
    def codes(self) -> dict[str, int]:
        return {level: code for code, level in enumerate(self.levels)}

    def numbers(self, column: NDArray[Any]) -> Floats:
        if self.levels:
            codes = self.codes
            return np.array([codes.get(value, np.nan) for value in column.tolist()], dtype=float)
        if self.groups:
            places = np.where(np.isnan(column), np.nan, 0.0)
            for place, code in enumerate(self.groups, start=1):
                places[column == code] = place
            return places
        numbers = measured(self.field, column)
        return np.sign(numbers) * np.log1p(np.abs(numbers)) if self.logarithmic else numbers


def measured(field: Field, column: Floats) -> Floats:
    """A numeric column with NaN in place of its blanks and special codes."""
    for code in (*field.codes, BLANK_NUMBER) if field.groups else ():
        column = np.where(column == code, np.nan, column)
    return column


def loan_to_income(amount: Floats, income: Floats) -> Floats:
    return np.where((amount > 0) & (income >= 0), 100 * amount / np.maximum(income, 1), np.nan)


class Encoding:
    """Fields become one number an input for the trees, and several columns for the scorecard."""

    def __init__(self, inputs: Sequence[Input]) -> None:
        self.inputs = tuple(each for each in inputs if each.width)
        self.names = tuple(dict.fromkeys(each.field.name for each in self.inputs))
        """The fields behind the inputs. One with special codes has two inputs, side by side."""
        self.source = np.array([self.names.index(each.field.name) for each in self.inputs])
        self.first_input = np.unique(self.source, return_index=True)[1]
        widths = [each.width for each in self.inputs]
        self.owner = np.repeat(np.arange(len(widths)), widths)
        """The input behind each column."""
        self.first_column = np.cumsum([0, *widths[:-1]])
        self.signs = np.array([each.direction for each in self.inputs])[self.owner]
        self.is_level = np.array([bool(each.common) for each in self.inputs])[self.owner]
        self._start = np.concatenate([each.common or each.knots[:-1] for each in self.inputs])
        self._end = np.concatenate([each.common or each.knots[1:] for each in self.inputs])
        self._spread = np.array([each.spread for each in self.inputs])[self.owner]

    def numbers(self, columns: Mapping[str, NDArray[Any]], count: int) -> Floats:
        """A row an application and a column an input, with NaN for what was not given."""
        if "loan_amnt" in columns and "annual_inc" in columns:
            ratio = loan_to_income(columns["loan_amnt"], columns["annual_inc"])
            columns = {**columns, LOAN_TO_INCOME.name: ratio}
        numbers = np.full((count, len(self.inputs)), np.nan)
        for position, each in enumerate(self.inputs):
            if each.field.name in columns:
                numbers[:, position] = each.numbers(columns[each.field.name])
        return numbers

    def given(self, numbers: Floats) -> Flags:
        """By row and field. A special code is given, though it has no number."""
        return np.asarray(np.logical_or.reduceat(~np.isnan(numbers), self.first_input, axis=1))

    def design(self, numbers: Floats) -> Floats:
        """A ramp between each pair of knots, or a flag for each level. NaN stays NaN."""
        values = numbers[:, self.owner]
        design = np.clip(values, self._start, self._end) - self._start
        levels = values[:, self.is_level]
        design[:, self.is_level] += levels == self._start[self.is_level]
        return np.asarray(design / self._spread)


def rows_of_each(columns: Mapping[str, Any], rows: Flags) -> dict[str, Any]:
    """Of columns, and of tables of them."""
    return {
        name: rows_of_each(held, rows) if isinstance(held, dict) else held[rows]
        for name, held in columns.items()
    }


def present(column: NDArray[Any]) -> Flags:
    return np.asarray(~np.isnan(column) if column.dtype.kind == "f" else column != "")
