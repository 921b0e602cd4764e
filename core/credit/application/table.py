"""Applications as columns, and how far a model's training data covers them."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from core.credit.model.default_model import DefaultModel
from core.credit.model.fields import BLANK, BLANK_NUMBER, Field, implied_grade
from core.credit.model.inputs import Flags, Floats, Input, Table, measured, present
from core.credit.model.wording import nouns, shown
from core.query import Scalar
from core.text.prose import listed

Cells = Sequence[Scalar | None]
_ASKED_FIRST = ("loan_amnt", "grade", "annual_inc", "fico", "int_rate", "dti", "term")


class ApplicationTable:
    """One question is a table of one row, so that it and a file cannot be scored differently."""

    def __init__(self, model: DefaultModel, given: Mapping[str, Cells], count: int) -> None:
        self.model, self.given, self.count = model, given, count
        self.columns: Table = {name: _array(model.known[name], it) for name, it in given.items()}
        if "sub_grade" in given:
            grades = {it: implied_grade(it) or "" for it in set(self.columns["sub_grade"])}
            implied = np.array([grades[it] for it in self.columns["sub_grade"]], dtype=object)
            stated = self.columns.get("grade", implied)
            self.columns["grade"] = np.where(stated == "", implied, stated)
        self.outside: dict[str, Flags] = {}
        """By field, the rows whose value is possible, and was never seen in training."""
        self.used: dict[str, Flags] = {}
        """By field, the rows in which the model has a value to go on."""
        for name, column in self.columns.items():
            if known := model.inputs.get(name):
                held = present(column)
                self.outside[name] = held & ~self._covered(known, column)
                if name in model.fields:
                    unordered = bool(known.levels) and not known.direction
                    self.used[name] = held & ~self.outside[name] if unordered else held

    @classmethod
    def of(cls, model: DefaultModel, rows: Sequence[Mapping[str, Scalar]]) -> Self:
        names = dict.fromkeys(name for row in rows for name in row)
        return cls(model, {name: [row.get(name) for row in rows] for name in names}, len(rows))

    def row(self, at: int) -> dict[str, Scalar]:
        return {name: it for name, cells in self.given.items() if (it := cells[at]) is not None}

    def numbers(self, name: str) -> Floats:
        """NaN where the field is not given, is blank or holds a code."""
        if name not in self.columns:
            return np.full(self.count, np.nan)
        return measured(self.model.known[name], self.columns[name])

    def choices(self, name: str) -> NDArray[Any]:
        return self.columns.get(name, np.full(self.count, "", dtype=object))

    def fill(self, name: str, worked_out: Floats) -> None:
        """Gives the model a ratio that follows from other fields, in the rows that lack it."""
        if name in self.model.fields and not np.isnan(worked_out).all():
            column = self.columns.get(name, np.full(self.count, np.nan))
            lacking = ~(column > BLANK_NUMBER) & ~np.isnan(worked_out)
            self.columns[name] = np.where(lacking, worked_out.round(1), column)
            self.used[name] = present(self.columns[name])
            self.outside.setdefault(name, np.zeros(self.count, dtype=bool))

    def is_outside(self) -> Flags:
        return np.asarray(np.any([self._facts < 2, *self.outside.values()], axis=0))

    def has_enough(self) -> Flags:
        """Two facts, or one beside blanks of a kind that the book has too."""
        blanks = [self.columns[name] == _blank(self.model.known[name]) for name in self.used]
        return np.asarray(self._facts + np.any(blanks, axis=0) >= 2)

    def outside_sentences(self, at: int, currency: str | None) -> dict[str, str]:
        sentences = {
            name: _outside(self.model.inputs[name], self.columns[name][at], currency)
            for name, rows in self.outside.items()
            if rows[at]
        }
        thin = self._facts[at] < 2 and self.has_enough()[at]
        return sentences | ({BLANK: "Every field but one is blank."} if thin else {})

    @cached_property
    def _facts(self) -> Floats:
        """How many the model can use. A blank is none, and a sub-grade with its grade is one."""
        facts = {
            name: used & (self.columns[name] != _blank(self.model.known[name]))
            for name, used in self.used.items()
        }
        if "sub_grade" in facts and "grade" in facts:
            facts["grade"] |= facts.pop("sub_grade")
        return np.asarray(np.sum([np.zeros(self.count), *facts.values()], axis=0))

    def missing(self, at: int) -> tuple[str, ...]:
        used = self.used
        return tuple(name for name in self.model.fields if not (name in used and used[name][at]))

    def question(self, at: int, currency: str | None) -> str:
        """What to ask for, when there is too little to go on."""
        missing, fields = self.missing(at), self.model.known
        wanted = [name for name in dict.fromkeys((*_ASKED_FIRST, *missing)) if name in missing]
        if wanted[:1] != ["loan_amnt"]:
            asked = (
                f"That is too little to go on. What is the {nouns(fields, wanted[:3], last='or')}?"
            )
        elif len(missing) < len(self.model.fields):
            asked = "That is too little to go on. What is the amount?"
        else:
            others = nouns(fields, wanted[1:4], last="or")
            asked = f"What is the amount, and the applicant's {others}?"
        return " ".join((*self.outside_sentences(at, currency).values(), asked))

    def _covered(self, known: Input, column: NDArray[Any]) -> Flags:
        if known.levels:
            seen = set(known.seen)
            return np.array([value in seen for value in column.tolist()], dtype=bool)
        if known.seen:
            covered = np.isin(column, known.seen)
        else:
            capped = np.minimum(column, known.field.top_code or np.inf)
            covered = (known.low <= capped) & (capped <= known.high)
        codes = self.model.inputs.get(f"{known.name} group")
        for code in codes.groups if codes else ():
            covered |= column == code
        return covered


def _blank(field: Field) -> Scalar:
    return BLANK if field.unit == "choice" else BLANK_NUMBER


def _array(field: Field, cells: Cells) -> NDArray[Any]:
    if field.unit == "choice":
        return np.array([cell or "" for cell in cells], dtype=object)
    if field.blank_is_a_group:
        cells = [BLANK_NUMBER if cell == BLANK else cell for cell in cells]
    return np.array(cells, dtype=float)


def _outside(known: Input, value: Scalar, currency: str | None) -> str:
    def words(each: Scalar) -> str:
        return shown(known.field, each, currency)

    if known.seen:
        held = listed([words(each) for each in known.seen if each != BLANK], most=15)
    else:
        held = f"{words(known.low)} to {words(known.high)}"
    fraction = known.field.unit == "percent" and 0 < float(value) < 1
    return (
        f"{known.field.label} {words(value)} is outside the training data, which holds {held}."
        + (" Rates are read as percents: write 13.5, not 0.135." if fraction else "")
    )
