"""The conditions and groupings of a question about the book, applied to a model's loans."""

import operator
from collections.abc import Callable
from datetime import date, timedelta
from typing import Any

import numpy as np
from numpy.typing import NDArray

from core.credit.model.fields import BLANK, BLANK_NUMBER, NEW_TO_CREDIT
from core.credit.model.inputs import Flags, Floats
from core.errors import InputError
from core.loans.model.bands import band_dimension
from core.loans.model.calendars import MONTHS_IN, Calendar
from core.loans.model.semantic import Column, DerivedDimension, SemanticModel
from core.loans.model.wording import Wording
from core.query import Scalar
from core.query import expressions as x

Groups = dict[str, Flags]
_MOST_VALUES = 60
_OPERATORS = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "=": operator.eq,
    "!=": operator.ne,
}


class CannotSliceError(InputError):
    """The loans at hand lack what a condition or a grouping needs."""


class Segments:
    def __init__(
        self, book: SemanticModel, month: Floats, values: Callable[[Column], NDArray[Any] | None]
    ) -> None:
        self._book, self._month, self._values = book, month, values
        self.wording = Wording(book)

    def where(self, condition: x.Condition | None) -> Flags:
        match condition:
            case None:
                return np.ones(len(self._month), dtype=bool)
            case x.AllOf():
                return np.asarray(np.all([self.where(it) for it in condition.conditions], axis=0))
            case x.AnyOf():
                return np.asarray(np.any([self.where(it) for it in condition.conditions], axis=0))
            case x.Not():
                return ~self.where(condition.condition)
            case x.OneOf():
                return np.isin(self._labels(condition.field)[1], list(map(_text, condition.values)))
            case x.InSegment(name="ntc" | "new_to_credit"):
                return np.asarray(self._held(self._column("ntc")) == 1)
            case x.Compare(left=str(name), right=int(limit) | float(limit)):
                numbers = self._numbers(name)
                return np.asarray(_OPERATORS[condition.op](numbers, limit) & ~np.isnan(numbers))
            case x.During(column=None | "issue_d") if self._in_whole_months(condition):
                start, end = _month(condition.start or date.min), _month(condition.end or date.max)
                return (self._month >= start) & (self._month <= end)
        raise CannotSliceError(
            f"I cannot pick out the model's loans by “{self.wording.condition(condition)}”."
        )

    def groups(self, grouping: x.Grouping) -> Groups:
        """In the book's own order."""
        match grouping:
            case x.Sides():
                return {self.wording.side(it): self.where(it.where) for it in grouping.sides}
            case x.ByPeriod(column=None | "issue_d") if grouping.grain in MONTHS_IN:
                first = self._book.fiscal_start if grouping.financial else 1
                order, labels = self._periods(Calendar(grouping.grain, first, grouping.financial))
            case x.Banded(width=None, quantiles=None):
                column = self._column(grouping.column)
                own = (
                    band_dimension(column, grouping.edges, self._book.currency)
                    if grouping.edges
                    else None
                )
                order, labels = self._banded(own or self._book.bands_of(column.name), column.name)
            case str():
                order, labels = self._labels(grouping)
            case _:
                raise CannotSliceError(
                    f"I cannot split the model's loans by {self.wording.grouping(grouping)}."
                )
        if len(order) > _MOST_VALUES:
            raise CannotSliceError(f"That makes over {_MOST_VALUES} groups. Ask for fewer.")
        return {label or "not known": labels == label for label in dict.fromkeys((*order, ""))}

    def _labels(self, name: str) -> tuple[list[str], NDArray[Any]]:
        if derived := self._book.dimension(name):
            if derived.grain:
                return self._periods(Calendar(derived.grain))
            return self._banded(derived, derived.column)
        column = self._column(name)
        held = self._held(column)
        if held.dtype.kind == "f":
            held = np.array([_text(it) if it > BLANK_NUMBER else "" for it in held.tolist()])
        labels = np.where(held == BLANK, "", held).astype(str)
        return [*map(_text, column.values)] or sorted(set(labels.tolist())), labels

    def _banded(
        self, dimension: DerivedDimension | None, name: str
    ) -> tuple[list[str], NDArray[Any]]:
        if dimension is None or dimension.bands is None:
            return self._labels(name)
        bands, numbers = dimension.bands, self._numbers(name)
        labels = np.array(bands.labels, dtype=object)[
            np.searchsorted(bands.edges, numbers, "right")
        ]
        labels[np.isnan(numbers)] = ""
        if bands.flag_label:
            labels[self._held(self._column(name)) == NEW_TO_CREDIT] = bands.flag_label
        return [*bands.labels, *filter(None, [bands.flag_label])], labels.astype(str)

    def _periods(self, calendar: Calendar) -> tuple[list[str], NDArray[Any]]:
        months = np.unique(self._month[~np.isnan(self._month)]).tolist()
        yearly = calendar.grain == "year" and calendar.first_month == 1
        if not months or (not yearly and any(month % 1 for month in months)):
            raise CannotSliceError("The book does not give the month in which each loan was made.")
        days = {month: date(int(month) // 12, int(month) % 12 + 1, 1) for month in months}
        names = {month: str(calendar.name(calendar.number(day))) for month, day in days.items()}
        labels = np.array([names.get(month, "") for month in self._month.tolist()])
        return list(dict.fromkeys(names.values())), labels

    def _in_whole_months(self, period: x.During) -> bool:
        after = period.end + timedelta(days=1) if period.end else None
        return all(day is None or day.day == 1 for day in (period.start, after))

    def _numbers(self, name: str) -> Floats:
        held = self._held(self._column(name))
        if held.dtype.kind != "f":
            raise CannotSliceError(f"{self._column(name).label} is not a number.")
        coded = (held == BLANK_NUMBER) | ((held == NEW_TO_CREDIT) & (name == "fico"))
        return np.where(coded, np.nan, held)

    def _column(self, name: str) -> Column:
        if column := self._book.column(name):
            return column
        raise CannotSliceError(f"The book has no column {name}.")

    def _held(self, column: Column) -> NDArray[Any]:
        if column.role == "ntc":
            return np.asarray(self._held(self._column("fico")) == NEW_TO_CREDIT, dtype=float)
        if column.role == "monthly_inc":
            return np.asarray(self._numbers("annual_inc") / 12)
        if (held := self._values(column)) is None:
            raise CannotSliceError(
                f"The model's loans are not kept by {column.label}. Ask by something that was "
                "known at application."
            )
        return held


def _text(value: Scalar) -> str:
    return value if isinstance(value, str) else f"{value:.15g}"


def _month(day: date) -> int:
    return day.year * 12 + day.month - 1
