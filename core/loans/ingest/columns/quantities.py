"""Columns of numbers: their decimal mark, their unit, and the codes that stand for no value."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np

from core.loans.ingest.source.cells import ColumnCells, Floats, Mask
from core.loans.ingest.source.headings import cell_kind, unit_factor
from core.loans.ingest.source.mapping import Ambiguous, Mapping, OpenQuestion
from core.loans.ingest.source.words import fold, synonyms
from core.loans.model.roles import Role
from core.text.amounts import LARGEST, DecimalMark, marks_shown, parse_amount, read_number

_POSSIBLE = {"term": (0, 1200), "score": (1, 1000), "year": (1900, 2200), "employment": (0, 70)}
_DURATION = re.compile(
    r"(?:(?:term|tenure|tenor)[ _-]?)?"
    r"(?P<under><|less than|under)? ?(?:>|more than|over)? ?(?P<number>[0-9][0-9.,]*) ?\+?[ -]?"
    r"(?P<unit>m|mos?|mths?|months?|monate?|mois|meses|y|yrs?|years?|jahre?|ans?|weeks?|days?)?"
    r"\.?(?: or more|\+)?"
)
_MONTHS_IN = {"m": 1, "y": 12, "j": 12, "a": 12, "w": 0.23, "d": 0.03285}
_SHORTEST_USUAL_TERM = 10
_LOW_CODES = (-1, -9, -99, -999, -9_999, -99_999, -999_999)
_HIGH_CODES = (999, 9_999, 99_999, 999_999, 9_999_999, 99_999_999, 999_999_999)
_LAST_NTC_CODE = 5
_SIDE = re.compile(r"(?i) ?\(?(?<![a-z])([dc])r\.?\)?$")
_DEBIT, _CREDIT = r"[0-9] ?\(?dr\.?\)?$", r"[0-9] ?\(?cr\.?\)?$"
_PAISE_IN_CREDIT = r"[0-9,]{4}\.[0-9]{2} ?\(?cr\.?\)?$"
_SCALED = r"[0-9] ?[a-z]"
_NOUGHT_IF_BLANK = ("dpd", "overdue")

Read = Callable[[str], float | None]


@dataclass
class Numbers:
    """A column's value for each distinct cell."""

    values: Floats
    understood: Mask
    """The cells that were read, though some of them as no value."""
    factor: float = 1
    """What the file's figures were multiplied by."""
    codes: dict[str, int] = field(default_factory=dict)
    new_to_credit: Mask | None = None


@dataclass
class Quantities:
    mapping: Mapping
    file_mark: DecimalMark | None
    """What the file's columns show between them."""
    delimiter: str | None
    remarks: list[str]
    ledger: bool = False
    """Whether some column of the file marks debits."""

    def read(self, role: Role, column: ColumnCells, noted: float | None = None) -> Numbers:
        """In the book's unit. `noted` is the scale that a title or a footnote gives."""
        kind = cell_kind(role)
        stated = self.mapping.scale.get(role.name) or unit_factor(column.heading, kind) or noted
        mark = self.mapping.decimal or self._mark(kind, column, scaled=bool(stated))
        number = _reader(mark)
        if kind == "term":
            values = np.round(self._term(column, number, stated))
        elif kind == "employment":
            values = _years_employed(column, number, stated)
        elif kind == "score":
            return _scores(column, number)
        elif kind in ("money", "income"):
            values = self.amounts(column, mark, stated or 1, _period(role, stated))
        else:
            values = column.numbers(lambda it: number(_without_unit(it)), usual=mark == ".")
        if role.kind != "fact":
            values = self._as_balances(role, column, values)
        read = Numbers(values, ~np.isnan(values), stated or 1)
        if role.kind == "fact" or role.name == "dpd":
            _blank_codes(read, role, column)
        if kind == "percent":
            self._as_percents(read, role, column, stated)
        elif stated and kind == "count":
            read.values *= stated
        if stated not in (None, 1) and stated != _period(role, stated):
            self.remarks.append(f"“{column.heading}” was multiplied by {stated:,g}.")
        low, high = _POSSIBLE.get(kind, (0 if role.name == "loan_amnt" else -LARGEST, LARGEST))
        impossible = (read.values < low) | (read.values > high)
        read.values[impossible], read.understood[impossible] = np.nan, False
        return read

    def plain_mark(self, column: ColumnCells) -> DecimalMark:
        """Of a column with no role, which is no reason to stop a load."""
        try:
            return self.mapping.decimal or self._mark("count", column, scaled=False)
        except Ambiguous:
            in_commas = any("," in cell for cell in column.evidence)
            return "," if self.delimiter == ";" and in_commas else "."

    def amounts(
        self, column: ColumnCells, mark: DecimalMark, factor: float = 1, period: float = 1
    ) -> Floats:
        """A cell's own scale, as in "5 lakh", takes the place of the heading's."""
        number = _reader(mark)
        debit, credit = column.matching(_DEBIT), column.matching(_CREDIT)
        if self.ledger or debit.any() or column.matching(_PAISE_IN_CREDIT).any():
            values = column.numbers(lambda cell: number(_SIDE.sub("", cell)), usual=mark == ".")
            if credit.any() and ((values > 0) & ~credit).any():
                values[credit] *= -1
                self.remarks.append(f"In “{column.heading}”, Cr is a credit, and is subtracted.")
            return np.round(values * factor, 6)
        values = column.numbers(number, usual=mark == ".")
        if factor == 1:
            return values
        factors = np.full(len(values), factor)
        for place in np.flatnonzero(column.matching(_SCALED)):
            if (amount := parse_amount(column.distinct[place], mark)) and amount.scale > 1:
                factors[place] = 1 if amount.yearly else period
        return np.asarray(np.round(values * factors, 6), dtype=float)

    def _as_balances(self, role: Role, column: ColumnCells, values: Floats) -> Floats:
        nil = column.dashes | column.matching(r"^nil$")
        if role.name == "dpd":
            nil |= column.matching(r"^(std|standard|current|regular)$")
        if role.name in _NOUGHT_IF_BLANK and not (values == 0).any() and not nil.any():
            nil = ~column.filled & (role.name not in self.mapping.values)
        values[nil] = 0
        if role.name == "outstanding" and column.share(values < 0) > 9 * column.share(values > 0):
            self.remarks.append(
                f"“{column.heading}” shows what is owed as negative. It was turned."
            )
            return 0 - values
        return np.where(values < 0, 0, values) if role.name == "dpd" else values

    def _mark(self, kind: str, column: ColumnCells, *, scaled: bool) -> DecimalMark:
        shown = marks_shown(_SIDE.sub("", cell) for cell in column.evidence)
        if bool(shown["."]) != bool(shown[","]):
            return "." if shown["."] else ","
        if not shown[None]:
            return "."
        example = next(it for it in column.evidence if marks_shown([_SIDE.sub("", it)])[None])
        if not shown["."]:
            if kind == "percent":
                return "," if "," in example else "."  # no rate runs into thousands
            if self.file_mark:
                return self.file_mark
            # Money has no thousandths, and a file split by commas seldom has them in numbers.
            money = kind in ("money", "income")
            if self.delimiter != ";" and (scaled or ("," in example) == money):
                return "."
        question = f"“{example}” in “{column.heading}” could hold a decimal or a thousands mark"
        options = (("as in 1,234.5", "."), ("as in 1.234,5", ","))
        choices = '"." as in 1,234.5, or "," as in 1.234,5'
        raise Ambiguous(OpenQuestion(("decimal",), question, choices, options))

    def _as_percents(
        self, read: Numbers, role: Role, column: ColumnCells, stated: float | None
    ) -> None:
        """A cell with a percent sign says what it is. The rest are judged together."""
        bare = ~column.matching("%")
        if stated is None:
            sample = np.where(bare, read.values, np.nan)[column.codes]
            stated = _percent_scale(role.name, column.heading, sample[sample > 0])
            if stated != 1:
                self.remarks.append(f"“{column.heading}” holds fractions: 0.135 is read as 13.5%.")
        if stated != 1:
            read.factor = stated
            read.values = np.where(bare, np.round(read.values * stated, 8), read.values)

    def _term(self, column: ColumnCells, number: Read, stated: float | None) -> Floats:
        unitless = (cell for cell in column.distinct if not cell[-1:].isalpha())
        bare = [value for cell in unitless if (value := number(cell)) is not None]
        if stated is None and bare and max(bare) <= _SHORTEST_USUAL_TERM:
            question = f"“{column.heading}” goes up to {max(bare):g}, in months or in years"
            choices, options = "1 for months, 12 for years", (("months", "1"), ("years", "12"))
            raise Ambiguous(OpenQuestion(("scale", "term"), question, choices, options))
        return column.numbers(lambda cell: _months(cell, number, stated or 1))


def marks_debits(column: ColumnCells) -> bool:
    return bool(column.matching(_DEBIT).any())


def _reader(mark: DecimalMark) -> Read:
    other = "," if mark == "." else "."

    def read(cell: str) -> float | None:
        number = read_number(cell, mark)
        return read_number(cell, other) if number is None else number

    return read


def _without_unit(cell: str) -> str:
    return re.sub(r"(?i) ?(?:days?|dpd|years?|yrs?|months?|p\.? ?a\.?)$", "", cell)


def _period(role: Role, stated: float | None) -> float:
    """The part of a column's factor that makes a monthly income yearly."""
    return 12 if role.name == "annual_inc" and stated and stated % 12 == 0 else 1


def _blank_codes(read: Numbers, role: Role, column: ColumnCells) -> None:
    """A run of nines is a code where no such value is possible, or it is far above all others."""
    values = np.round(read.values / read.factor, 6) if role.unit == "money" else read.values
    high = np.isin(values, _HIGH_CODES)
    if role.unit in ("money", "days"):
        others = np.nanmax(values[~high], initial=0)
        high &= (values > 20 * others) & (others > 0) & (values > 999)
    coded = high | np.isin(values, _LOW_CODES)
    for value in np.unique(values[coded]):
        read.codes[f"{value:.0f}"] = int(column.counts[values == value].sum())
    read.values[coded] = np.nan


def _scores(column: ColumnCells, number: Read) -> Numbers:
    def score(cell: str) -> float | None:
        if fold(cell) in synonyms("new_to_credit") or re.fullmatch(r"0+-1", cell):
            return -1
        return number(re.sub(r"(?<=\d) ?- ?\d{3}$", "", cell))  # 735-739 counts as its lower end

    values = column.numbers(score)
    understood = ~np.isnan(values)
    new = (values >= -1) & (values <= _LAST_NTC_CODE) & (np.nanmax(values, initial=0) > 100)
    odd = np.isin(values, _LOW_CODES + _HIGH_CODES[1:]) & ~new
    codes = {f"{it:.0f}": int(column.counts[values == it].sum()) for it in np.unique(values[odd])}
    low, high = _POSSIBLE["score"]
    impossible = ((values < low) | (values > high)) & ~new & ~odd
    values[new | odd | impossible] = np.nan
    return Numbers(values, understood & ~impossible, codes=codes, new_to_credit=new)


def _years_employed(column: ColumnCells, number: Read, stated: float | None) -> Floats:
    years = column.numbers(lambda cell: _months(cell, number, 12 * (stated or 1))) / 12
    if stated not in (None, 1) or column.matching("<|less|under").any():
        years = np.floor(years)
    # Beside "10+ years", a 23 is one of that group.
    return np.minimum(years, 10) if column.matching(r"^10 ?\+").any() else years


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
    choices, options = (
        "100 for fractions, 1 for percents",
        (("fractions", "100"), ("percents", "1")),
    )
    raise Ambiguous(OpenQuestion(("scale", name), question, choices, options))


def _months(cell: str, number: Read, bare_unit: float) -> float | None:
    found = _DURATION.fullmatch(" ".join(cell.lower().split()))
    if not found or (count := number(found["number"])) is None:
        return None
    months = count * (_MONTHS_IN[found["unit"][0]] if found["unit"] else bare_unit)
    return months * 0.99 if found["under"] else months
