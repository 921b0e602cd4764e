"""From one table's cells to loans with the book's columns, units and types."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from core.loans.ingest.columns.categories import read_categories
from core.loans.ingest.source.cells import ColumnCells, Floats
from core.loans.ingest.source.headings import (
    currency_in,
    kinds,
    scale_note,
    states_money_unit,
    states_period,
)
from core.loans.ingest.columns.dates import Dates, holds_years
from core.loans.ingest.source.gathering import OUTCOME_COLUMNS, Gathered
from core.loans.ingest.columns.lost_years import Days, restore_years
from core.loans.ingest.source.mapping import Ambiguous, Mapping, OpenQuestion
from core.loans.ingest.columns.quantities import NUMERIC_KINDS, Quantities
from core.loans.ingest.source.report import FileReport
from core.loans.ingest.columns.statuses import NEVER_LENT, Statuses
from core.text.amounts import marks_shown, read_number
from core.text.prose import counted

_MOST_UNREADABLE = 0.2
_ESSENTIAL = ("loan_amnt", "term", "int_rate", "annual_inc", "dti", "issue_d")
"""If one of these cannot be read the load stops. Any other column is left out, and reported."""
_EVIDENCE_CELLS = 3_000
_MOST_YEARS_OF_INCOME = 10
"""A typical loan above this many incomes suggests that they are monthly."""


@dataclass(frozen=True)
class Converted:
    loans: pd.DataFrame
    currencies: set[str]


class Converter:
    def __init__(self, gathered: Gathered, mapping: Mapping, report: FileReport) -> None:
        self._gathered = gathered
        self._mapping = mapping
        self._report = report
        self._kinds = {name: kinds().get(name, "text") for name in gathered.headings}
        self._loans: dict[str, object] = {}
        self._currencies: set[str] = set()
        self._doubts: list[OpenQuestion] = []

    def convert(self, statuses: Statuses, delimiter: str | None) -> Converted:
        """Raises Ambiguous with every doubt at once, so that one edit of the mapping will do."""
        quantities = self._quantities(delimiter)
        dated = {name: self._take(name) for name, kind in self._kinds.items() if kind == "date"}
        outcomes = {name: self._take(name) for name in OUTCOME_COLUMNS if name in self._kinds}
        if "issue_d" in dated and holds_years(dated["issue_d"]):
            self._number("issue_year", "year", dated.pop("issue_d"), quantities)
        for name, kind in self._kinds.items():
            if kind in NUMERIC_KINDS:
                self._number(name, kind, self._take(name), quantities)
            elif kind not in ("date", "status", "helper"):
                self._category(name, kind, self._take(name))
        self._dates(dated)
        self._question_scale()
        self._question_income()
        try:
            if (status := statuses.read(outcomes, self._report.remarks)) is not None:
                self._loans["loan_status"] = status
        except Ambiguous as unsure:
            self._doubts += unsure.doubts
        if self._doubts:
            raise Ambiguous(*self._doubts)
        if "currency" in self._kinds:
            named = (cell for cell in self._take("currency").distinct if cell)
            self._currencies = {currency_in(cell) or cell.upper() for cell in named}
        if "loan_id" in self._kinds:
            ids = self._take("loan_id")
            self._loans["loan_id"] = ids.texts([cell or None for cell in ids.distinct])
        loans = pd.DataFrame(
            self._loans, index=pd.RangeIndex(len(self._gathered.lines)), copy=False
        )
        return Converted(self._lent_only(_completed(loans)), self._currencies)

    def _take(self, name: str) -> ColumnCells:
        """Each column's text is let go once it is read, which bounds the memory."""
        return ColumnCells.of(self._gathered.headings[name], self._gathered.chunks.pop(name))

    def _quantities(self, delimiter: str | None) -> Quantities:
        chunks = self._gathered.chunks
        shown = marks_shown(
            cell.strip()
            for name, kind in self._kinds.items()
            if kind in NUMERIC_KINDS
            for cell in chunks[name][0][:_EVIDENCE_CELLS].unique().to_pylist()
        )
        marks = [mark for mark in shown if mark]
        mark = marks[0] if len(marks) == 1 else None
        if mark == ",":
            self._report.remarks.append("Numbers are read with a decimal comma.")
        return Quantities(self._mapping, mark, delimiter, self._report.remarks)

    def _number(self, name: str, kind: str, column: ColumnCells, quantities: Quantities) -> None:
        try:
            values = quantities.read(name, kind, column)
        except Ambiguous as unsure:
            self._doubts += unsure.doubts
            return
        if name in ("loan_amnt", "funded_amnt"):
            signed = (cell for cell in column.evidence if not cell.replace(".", "").isdigit())
            self._currencies.update(filter(None, map(currency_in, (column.heading, *signed))))
        if self._is_readable(name, column, values):
            self._loans[name] = values[column.codes]

    def _category(self, name: str, kind: str, column: ColumnCells) -> None:
        if (labels := read_categories(kind, column)) is None:
            self._report.remarks.append(
                f"“{column.heading}” was left out: it looks like free text."
            )
        else:
            self._loans[name] = column.texts(labels)
            blank = int(column.counts[[label is None for label in labels]].sum())
            if len(column.codes) / 2 < blank < len(column.codes):
                self._report.remarks.append(
                    f"“{column.heading}” is blank for {blank:,} of {len(column.codes):,} loans."
                )

    def _question_scale(self) -> None:
        if not (note := scale_note(self._gathered.notes)):
            return
        if not self._currencies and (currency := currency_in(note)):
            self._currencies.add(currency)
        question = f"the note “{note}” does not say which columns it is about"
        for name, heading in self._gathered.headings.items():
            settled = name in self._mapping.scale or states_money_unit(heading)
            if self._kinds[name] in ("money", "income") and not settled:
                choices = f"what to multiply “{heading}” by: 1, 1000, 100000 for lakhs, and so on"
                yearly = ", times 12 if it is monthly" * (name == "annual_inc")
                self._doubts.append(OpenQuestion(("scale", name), question, choices + yearly))

    def _question_income(self) -> None:
        heading = self._gathered.headings.get("annual_inc", "")
        income, amount = self._typical("annual_inc"), self._typical("loan_amnt")
        if not income or "annual_inc" in self._mapping.scale or states_period(heading):
            return
        if amount > _MOST_YEARS_OF_INCOME * income:
            question = (
                f"the typical loan is {amount / income:,.0f} times “{heading}”, which could be "
                "monthly or yearly"
            )
            choices = "12 for monthly, 1 for yearly"
            self._doubts.append(OpenQuestion(("scale", "annual_inc"), question, choices))
        self._report.remarks.append(
            f"“{heading}” is taken as yearly. If it is monthly, scale annual_inc by 12 in a "
            "mapping file."
        )

    def _typical(self, name: str) -> float:
        values = np.asarray(self._loans.get(name, ()), dtype=float)
        return float(np.median(values[values > 0])) if (values > 0).any() else 0

    def _dates(self, columns: dict[str, ColumnCells]) -> None:
        years = self._loans.get("issue_year")
        if years is None and "fiscal_year" in self._kinds:
            fiscal = self._take("fiscal_year")
            years = fiscal.numbers(read_number)[fiscal.codes]
        known = None if years is None else np.asarray(years, dtype=float)
        for name in [name for name, column in columns.items() if holds_years(column)]:
            self._report.remarks.append(
                f"“{columns.pop(name).heading}” was left out: it holds years, not dates."
            )
        dates = Dates(self._mapping, columns, known, self._report.remarks)
        read: dict[str, Days] = {}
        for name, column in columns.items():
            try:
                days = dates.read(name)
            except Ambiguous as unsure:
                self._doubts += unsure.doubts
                continue
            if self._is_readable(name, column, days):
                read[name] = (days * 86_400).astype("datetime64[s]")[column.codes]
        if "issue_d" in read:
            heading = columns["issue_d"].heading
            try:
                read = restore_years(read, heading, self._mapping.day_is_year, self._report.remarks)
            except Ambiguous as unsure:
                self._doubts += unsure.doubts
        self._loans |= read

    def _is_readable(self, name: str, column: ColumnCells, values: Floats) -> bool:
        """Reports the cells that could not be read, and judges whether they are too many."""
        blank = ("", "0") if self._kinds.get(name) == "date" else ("",)
        filled = np.array([cell not in blank and cell != "None" for cell in column.distinct])
        unread = filled & np.isnan(values)
        if not unread.any():
            return True
        first = int(np.argmax(unread[column.codes]))
        count = int(column.counts[unread].sum())
        fault = (
            f"{counted(count, 'cell')} of “{column.heading}” could not be read as {name}, such as "
            f"“{column.distinct[column.codes[first]][:40]}” on line {self._gathered.lines[first]:,}"
        )
        if count <= max(1, _MOST_UNREADABLE * column.counts[filled].sum()):
            self._report.remarks.append(f"{fault}. Those loans are kept, with that value blank.")
            return True
        if name in _ESSENTIAL:
            self._doubts.append(OpenQuestion(("columns", name), fault, "another column, or null"))
        self._report.remarks.append(f"{fault}. The column was left out.")
        return False

    def _lent_only(self, loans: pd.DataFrame) -> pd.DataFrame:
        if "loan_status" not in loans or not (unlent := loans["loan_status"] == NEVER_LENT).any():
            return loans
        lines = self._gathered.lines[unlent.to_numpy()]
        self._report.skip("rejected or cancelled, so never lent", len(lines), *lines[:3].tolist())
        return loans[~unlent]


def _completed(loans: pd.DataFrame) -> pd.DataFrame:
    """Fill in the columns that follow from others."""
    if "funded_amnt" in loans and "loan_amnt" not in loans:
        loans["loan_amnt"] = loans["funded_amnt"]
    finest = next((name for name in ("sub_grade", "grade") if name in loans), None)
    if finest and not {"grade", "sub_grade"} <= set(loans):
        values = pd.Series(loans[finest].dropna().unique(), dtype="str")
        if values.str.fullmatch(r"[A-Z][1-9]").all():
            loans["sub_grade"] = loans[finest]
            loans["grade"] = loans["sub_grade"].str.slice(0, 1)
    if {"issue_d", "issue_year"} <= set(loans) and loans["issue_d"].notna().all():
        del loans["issue_year"]
    return loans
