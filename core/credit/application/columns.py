"""Which of a table's columns hold application fields, read as the loan book's reader would."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from statistics import median

from core.credit.model.fields import MONTHLY_INCOME, Field, FieldSet, fold
from core.errors import InputError
from core.loans.ingest.source.cells import clean
from core.loans.ingest.source.headings import (
    column_for,
    kinds,
    match,
    scale_note,
    states_money_unit,
    states_period,
    unit_factor,
)
from core.query import Scalar
from core.text.amounts import DecimalMark, decimal_mark, parse_amount, read_number
from core.text.prose import listed

_OWN_HEADING, _LAST_RESORT = (-9, 0), (99, 0)
_THOUSANDS_OR_DECIMALS = re.compile(r"\D*[1-9]\d{0,2}\.\d{3}\D*")
_PLAIN = re.compile(r"-?[0-9]{1,15}(?:\.[0-9]+)?")
_SCORE_RANGE = re.compile(r"(\d{3}) ?- ?\d{3}")
_LARGEST_USUAL_FRACTION = 1.5
_STUDIED_ROWS = 300


@dataclass(frozen=True)
class ApplicationColumn:
    field: Field
    at: int
    factor: float
    """What the heading's unit multiplies by: 12 for "Monthly income"."""


def field_headed(fields: FieldSet, heading: str) -> str | None:
    """For finding the header among a file's rows."""
    field = fields.called(heading)
    return field.name if field else column_for(heading)


class ApplicationColumns:
    def __init__(
        self, fields: FieldSet, header: Sequence[str], source: str, notes: Iterable[str] = ()
    ) -> None:
        self.columns = _columns(fields, header, source)
        money = [header[it.at] for it in self.columns.values() if it.field.unit == "money"]
        bare = [f"“{heading}”" for heading in money if not states_money_unit(heading)]
        if bare and (note := scale_note(notes)):
            raise InputError(
                f"{source}: the note “{note}” may or may not be about {listed(bare)}. Put the "
                "unit in each heading, as in “Amount (lakh)” or “Income (INR)”."
            )
        self._marks: dict[int, DecimalMark | None] = {}
        self._header = header

    def study(self, rows: Sequence[Sequence[str]]) -> None:
        """Settle the decimal mark, and whether rates are fractions, from the first rows."""
        numeric = [it for it in self.columns.values() if it.field.unit != "choice"]
        held = {it.at: {cells[it.at] for cells in rows} for it in numeric}
        usual = decimal_mark(set().union(*held.values()))
        self._marks = {at: decimal_mark(cells) or usual for at, cells in held.items()}
        for column in (it for it in numeric if it.field.unit == "percent" and it.factor == 100):
            cells = (row[column.at] for row in rows[:_STUDIED_ROWS])
            mark = self._marks[column.at] or "."
            figures = [it for cell in cells if (it := read_number(cell, mark))]
            # The book held fractions under this heading, but this file need not.
            if figures and median(figures) > _LARGEST_USUAL_FRACTION:
                self.columns[column.field.name] = replace(column, factor=1)

    def unit_notes(self) -> Iterator[str]:
        for column in self.columns.values():
            heading, monthly = self._header[column.at], column.field.monthly
            if column.factor != 1 and not (monthly and column.factor == 12):
                yield f"“{heading}” was multiplied by {column.factor:g}."
            elif monthly and column.factor == 1 and not states_period(heading):
                yield f"“{heading}” was taken as yearly. If it is not, head it “Monthly income”."

    def cell(self, column: ApplicationColumn, cell: str) -> Scalar:
        """A number in the book's unit, or else the text. Raises ValueError if it reads two ways."""
        field, mark = column.field, self._marks.get(column.at)
        plain = (
            (mark == "." or cell.isdigit()) and field.unit != "choice" and _PLAIN.fullmatch(cell)
        )
        if plain and not column.field.blank_codes:
            return round(float(cell) * column.factor, 6)
        text = clean(cell)
        if field.unit == "choice":
            return text
        if field.unit == "money" and not mark and _THOUSANDS_OR_DECIMALS.fullmatch(text):
            raise ValueError(f"{field.label} “{text}” could hold a decimal or a thousands mark.")
        if field.name == "fico" and (ends := _SCORE_RANGE.fullmatch(text)):
            return ends[1]
        # A cell that can be read with only the other mark is read so, and still takes the factor.
        amount = parse_amount(text, mark or ".") or (parse_amount(text) if mark else None)
        if amount is None or (amount.percent and field.unit != "percent"):
            return text
        if amount.yearly or (amount.scale != 1 and field.unit != "money"):
            return text  # "12 LPA" and a term of "36m" carry their own units
        if amount.percent or amount.value in field.blank_codes:
            return amount.value
        # "5 lakh" under "Amount (lakh)" is five lakh, but "50k" under "Monthly income" is monthly.
        factor = column.factor if amount.scale == 1 else 12 if column.factor % 12 == 0 else 1
        return round(amount.value * factor, 6)


def _ranked(fields: FieldSet, heading: str) -> tuple[tuple[int, int], str] | None:
    """The field that a heading names, and how well: lower is better."""
    called, found = fields.called(heading), match(heading)
    if called and fold(heading) == fold(called.heading or ""):
        return _OWN_HEADING, called.name
    if found and found.column == "funded_amnt":
        return (_LAST_RESORT[0] + 1, found.rank[0]), "loan_amnt"
    if found and found.column in (*fields.by_name, MONTHLY_INCOME):
        return found.rank, found.column.replace(MONTHLY_INCOME, "annual_inc")
    return (_LAST_RESORT, called.name) if called else None


def _factor(fields: FieldSet, field: Field, heading: str) -> float:
    if fold(heading) == fold(field.heading or "") and field.scale != 1:
        return field.scale
    stated = unit_factor(heading, kinds().get(field.name, "money" if field.unit == "money" else ""))
    own = fold(heading) == fold(field.heading or "") and field.name not in kinds()
    return 1 if own else stated or (12 if fields.is_monthly_income(heading) else 1)


def _columns(fields: FieldSet, header: Sequence[str], source: str) -> dict[str, ApplicationColumn]:
    ranked: dict[str, list[tuple[tuple[int, int], int]]] = {}
    for at, heading in enumerate(header):
        if heading and (found := _ranked(fields, heading)):
            ranked.setdefault(found[1], []).append((found[0], at))
    if not ranked:
        own = [field.heading for field in fields if field.heading] or list(fields.by_name)
        raise InputError(
            f"{source} has no application fields. Its columns are {listed(list(header))}; "
            f"name them as in the loan book: {listed(own)}."
        )
    columns = {}
    for name, candidates in ranked.items():
        best = [at for rank, at in candidates if rank == min(candidates)[0]]
        if len(best) > 1:
            headings = listed([f"“{header[at]}”" for at in best])
            raise InputError(f"{source}: {headings} could each be {name}. Keep one of them.")
        factor = _factor(fields, fields[name], header[best[0]])
        columns[name] = ApplicationColumn(fields[name], best[0], factor)
    return columns
