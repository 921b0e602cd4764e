"""Which of a file's columns hold application fields, read as the loan book's reader would."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache

from core.credit.model.fields import FIELD_NAMES, FIELDS, fold
from core.errors import InputError
from core.loans.ingest.source.cells import clean
from core.loans.ingest.source.headings import (
    HeadingMatch,
    kinds,
    match,
    scale_note,
    states_money_unit,
    unit_factor,
)
from core.query import Scalar
from core.text.amounts import DecimalMark, decimal_mark, parse_amount
from core.text.prose import listed

_LAST_RESORT = (99, 0)
_THOUSANDS_OR_DECIMALS = re.compile(r"\D*[1-9]\d{0,2}\.\d{3}\D*")
_TOTAL = re.compile(r"(grand |sub[ -]?)?totals?:?|sum:?|average:?", re.IGNORECASE)
_SCORE_RANGE = re.compile(r"(\d{3}) ?- ?\d{3}")


@dataclass(frozen=True)
class ApplicationColumn:
    at: int
    factor: float
    """What the heading's unit multiplies by: 12 for "Monthly income"."""


class ApplicationColumns:
    def __init__(self, header: Sequence[str], file_name: str, notes: Iterable[str] = ()) -> None:
        self.columns = _columns(header, file_name)
        money = [header[c.at] for name, c in self.columns.items() if FIELDS[name].unit == "money"]
        bare = [f"“{heading}”" for heading in money if not states_money_unit(heading)]
        if bare and (note := scale_note(notes)):
            raise InputError(
                f"{file_name}: the note “{note}” may or may not be about {listed(bare)}. Put the "
                "unit in each heading, as in “Amount (lakh)” or “Income (INR)”."
            )
        self._mark: DecimalMark | None = None
        self._cell = lru_cache(maxsize=20_000)(self._read_cell)

    def study(self, rows: Iterable[Sequence[str]]) -> None:
        """Settle the decimal mark from the first rows that show it."""
        numeric = [c.at for name, c in self.columns.items() if FIELDS[name].unit != "choice"]
        self._mark = self._mark or decimal_mark({cells[at] for cells in rows for at in numeric})

    def features(self, cells: Sequence[str]) -> dict[str, Scalar]:
        """Raises InputError for a row that is no application, or a number with two readings."""
        if _TOTAL.fullmatch(next(filter(None, cells), "").strip()):
            raise InputError("This is a row of totals, not an application.")
        if not any(clean(cells[column.at]) for column in self.columns.values()):
            raise InputError("This row has no application fields. It may be a note or a heading.")
        return {name: self._cell(name, cells[c.at], self._mark) for name, c in self.columns.items()}

    def _read_cell(self, name: str, cell: str, mark: DecimalMark | None) -> Scalar:
        """A number in the book's unit, or else the text, for the application's reader."""
        field, text = FIELDS[name], clean(cell)
        if field.unit == "choice":
            return text
        if field.unit == "money" and not mark and _THOUSANDS_OR_DECIMALS.fullmatch(text):
            raise InputError(f"{field.label} “{text}” could hold a decimal or a thousands mark.")
        if name == "fico" and (ends := _SCORE_RANGE.fullmatch(text)):
            return ends[1]
        amount = parse_amount(text, mark or ".")
        if amount is None or (amount.percent and field.unit != "percent"):
            return text
        if amount.yearly or (amount.scale != 1 and field.unit != "money"):
            return text  # "12 LPA" and a term of "36m" carry their own units
        return amount.value if amount.percent else amount.value * self.columns[name].factor


def _columns(header: Sequence[str], file_name: str) -> dict[str, ApplicationColumn]:
    ranked: dict[str, list[tuple[tuple[int, int], int]]] = {}
    for at, heading in enumerate(header):
        found = match(heading) or HeadingMatch(FIELD_NAMES.get(fold(heading), ""), _LAST_RESORT)
        if found.column == "funded_amnt":
            found = HeadingMatch("loan_amnt", (_LAST_RESORT[0] + 1, found.rank[0]))
        if found.column in FIELDS:
            ranked.setdefault(found.column, []).append((found.rank, at))
    if not ranked:
        raise InputError(
            f"{file_name} has no application fields. Its columns are {listed(list(header))}; "
            "name them as in the loan book, such as loan_amnt, grade and annual_inc."
        )
    columns = {}
    for name, candidates in ranked.items():
        best = [at for rank, at in candidates if rank == min(candidates)[0]]
        if len(best) > 1:
            headings = listed([f"“{header[at]}”" for at in best])
            raise InputError(f"{file_name}: {headings} could each be {name}. Keep one of them.")
        columns[name] = ApplicationColumn(best[0], unit_factor(header[best[0]], kinds()[name]) or 1)
    return columns
