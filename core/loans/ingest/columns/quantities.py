"""Columns of numbers: their decimal mark, and their unit."""

import re
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from core.loans.ingest.source.cells import ColumnCells, Floats
from core.loans.ingest.source.headings import unit_factor
from core.loans.ingest.source.mapping import Ambiguous, Mapping, OpenQuestion
from core.text.amounts import LARGEST, DecimalMark, marks_shown, parse_amount, read_number

NUMERIC_KINDS = ("money", "income", "percent", "term", "employment", "score", "count", "year")
_POSSIBLE = {"term": (0, 1200), "score": (1, 1000), "year": (1900, 2200), "employment": (0, 10)}
_DURATION = re.compile(
    r"(?P<under><|less than|under)? ?(?:>|more than|over)? ?(?P<number>[0-9][0-9.,]*) ?\+?[ -]?"
    r"(?P<unit>m|mos?|mths?|months?|monate?|mois|meses|y|yrs?|years?|jahre?|ans?|weeks?|days?)?"
    r"\.?(?: or more|\+)?"
)
_MONTHS_IN = {"m": 1, "y": 12, "j": 12, "a": 12, "w": 0.23, "d": 0.03285}
_SHORTEST_USUAL_TERM = 10
_LONGEST_CAREER = 70

Read = Callable[[str], float | None]


@dataclass
class Quantities:
    mapping: Mapping
    file_mark: DecimalMark | None
    """What the file's columns show between them."""
    delimiter: str | None
    remarks: list[str]

    def read(self, name: str, kind: str, column: ColumnCells) -> Floats:
        """A value for each distinct cell, in the book's unit."""
        number = self._number_reader(kind, column)
        stated = self.mapping.scale.get(name) or unit_factor(column.heading, kind)
        if stated not in (None, 1):
            self.remarks.append(f"“{column.heading}” was multiplied by {stated:g}.")
        if kind == "percent":
            values = self._percents(name, column, number, stated)
        elif kind == "term":
            values = np.round(self._term(column, number, stated))
        elif kind == "employment":
            months = column.numbers(lambda cell: _months(cell, number, 12 * (stated or 1)))
            months[months > 12 * _LONGEST_CAREER] = np.nan
            values = np.minimum(np.floor(months / 12), 10)
        elif kind == "score":  # a range, 735-739, counts as its lower end
            values = column.numbers(lambda cell: number(re.sub(r"(?<=\d) ?- ?\d{3}$", "", cell)))
        else:
            values = column.numbers(number)
            if stated not in (None, 1):
                values *= [1 if _is_yearly(cell) else stated for cell in column.distinct]
        low, high = _POSSIBLE.get(kind, (0 if name == "loan_amnt" else -LARGEST, LARGEST))
        values[(values < low) | (values > high)] = np.nan
        return np.floor(values) if kind == "year" else values

    def _number_reader(self, kind: str, column: ColumnCells) -> Read:
        mark = self.mapping.decimal or self._mark(kind, column)
        other = "," if mark == "." else "."

        def read(cell: str) -> float | None:
            number = read_number(cell, mark)
            return read_number(cell, other) if number is None else number

        return read

    def _mark(self, kind: str, column: ColumnCells) -> DecimalMark:
        shown = marks_shown(column.evidence)
        if bool(shown["."]) != bool(shown[","]):
            return "." if shown["."] else ","
        if not shown[None]:
            return "."
        example = next(cell for cell in column.evidence if marks_shown([cell])[None])
        if not shown["."]:
            if kind == "percent":
                return "," if "," in example else "."  # no rate runs into thousands
            if self.file_mark:
                return self.file_mark
            # Money has no thousandths, and a file split by commas seldom has them in numbers.
            if self.delimiter != ";" and ("," in example) == (kind in ("money", "income")):
                return "."
        question = f"“{example}” in “{column.heading}” could hold a decimal or a thousands mark"
        raise Ambiguous(
            OpenQuestion(("decimal",), question, '"." as in 1,234.5, or "," as in 1.234,5')
        )

    def _percents(
        self, name: str, column: ColumnCells, number: Read, stated: float | None
    ) -> Floats:
        """A cell with a percent sign says what it is. The rest are judged together."""
        values = column.numbers(number)
        bare = np.array(["%" not in cell for cell in column.distinct], dtype=bool)
        if stated is None:
            sample = np.where(bare, values, np.nan)[column.codes]
            stated = _percent_scale(name, column.heading, sample[sample > 0])
            if stated != 1:
                self.remarks.append(f"“{column.heading}” holds fractions: 0.135 is read as 13.5%.")
        return np.where(bare, np.round(values * stated, 8), values) if stated != 1 else values

    def _term(self, column: ColumnCells, number: Read, stated: float | None) -> Floats:
        unitless = (cell for cell in column.distinct if not cell[-1:].isalpha())
        bare = [value for cell in unitless if (value := number(cell)) is not None]
        if stated is None and bare and max(bare) <= _SHORTEST_USUAL_TERM:
            question = f"“{column.heading}” goes up to {max(bare):g}, in months or in years"
            raise Ambiguous(OpenQuestion(("scale", "term"), question, "1 for months, 12 for years"))
        return column.numbers(lambda cell: _months(cell, number, stated or 1))


def _is_yearly(cell: str) -> bool:
    """Whether a cell, such as "12 LPA", gives its own scale and period over the heading's."""
    amount = parse_amount(cell) if cell[-1:].isalpha() else None
    return amount is not None and amount.yearly


def _percent_scale(name: str, heading: str, values: Floats) -> float:
    if not len(values):
        return 1
    is_rate = name == "int_rate"
    small = float(np.mean(values <= (1 if is_rate else 1.5)))
    # Some borrowers do have almost no debt, but hardly any lender charges under one percent.
    if small >= (0.99 if is_rate else 0.75) and not (is_rate and np.median(values) > 0.6):
        return 100
    if small <= (0.02 if is_rate else 0.34):
        return 1
    question = (
        f"“{heading}” runs from {values.min():g} to {values.max():g}, so it could hold fractions "
        "or percents"
    )
    raise Ambiguous(OpenQuestion(("scale", name), question, "100 for fractions, 1 for percents"))


def _months(cell: str, number: Read, bare_unit: float) -> float | None:
    found = _DURATION.fullmatch(" ".join(cell.lower().split()))
    if not found or (count := number(found["number"])) is None:
        return None
    months = count * (_MONTHS_IN[found["unit"][0]] if found["unit"] else bare_unit)
    return months * 0.99 if found["under"] else months
