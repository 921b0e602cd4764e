"""From one table's cells to typed columns, in the book's units."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from core.errors import InputError
from core.loans.ingest.columns import totals, units
from core.loans.ingest.columns.categories import Spellings, trade_spellings
from core.loans.ingest.columns.dates import NO_DATE, Dates, holds_years, reporting_days
from core.loans.ingest.columns.lost_years import restore_years
from core.loans.ingest.columns.plain import NO_NUMBER, is_code, plain_type
from core.loans.ingest.columns.quantities import Numbers, Quantities, marks_debits
from core.loans.ingest.columns.statuses import Statuses
from core.loans.ingest.source import personal
from core.loans.ingest.source.cells import ColumnCells, Floats, Mask, typed
from core.loans.ingest.source.gathering import Gathered
from core.loans.ingest.source.headings import (
    closing_scale,
    currency_in,
    is_unit_note,
    scale_note,
    states_money_unit,
    states_period,
)
from core.loans.ingest.source.mapping import Ambiguous, Mapping, OpenQuestion
from core.loans.ingest.source.meanings import NEVER_LENT, flag_meaning, stage_number
from core.loans.ingest.source.naming import income_columns, plain_column, role_column
from core.loans.ingest.source.placing import OUTCOME_ROLES, ColumnPlacement, place_of
from core.loans.ingest.source.report import FileReport
from core.loans.ingest.source.words import fold, synonyms
from core.loans.model.roles import Role, roles
from core.loans.model.semantic import Column, ColumnType
from core.text.amounts import marks_shown, read_number
from core.text.prose import counted

_MOST_UNREADABLE = 0.2
_ESSENTIAL = (
    "loan_amnt",
    "term",
    "int_rate",
    "annual_inc",
    "dti",
    "issue_d",
    "as_of",
    "dpd",
    "outstanding",
)
"""If one of these cannot be read the load stops. Any other column loses its role."""
_TOTALLED = (
    "loan_amnt",
    "funded_amnt",
    "outstanding",
    "overdue",
    "provision",
    "demand",
    "collection",
)


@dataclass
class Conventions:
    """What the files of one book share."""

    mapping: Mapping
    statuses: Statuses
    spellings: Spellings
    currencies: set[str] = field(default_factory=set)
    indian_grouping: bool = False


class Converter:
    """Puts each typed column in the spool, under its key in `columns`.

    The key is the column's name, and in a wide file its name and date: "dpd@2026-06-30".
    """

    def __init__(
        self,
        gathered: Gathered,
        layout: ColumnPlacement | None,
        shared: Conventions,
        report: FileReport,
    ) -> None:
        """A table that is not about loans has no layout."""
        self.columns: dict[str, Column] = {}
        self.lent: Mask = np.ones(len(gathered.lines), dtype=bool)
        self._gathered = gathered
        self._loans = layout is not None
        self._layout = layout or ColumnPlacement()
        self._shared = shared
        self._mapping = shared.mapping
        self._report = report
        self._doubts: list[OpenQuestion] = []
        self._dated: dict[str, tuple[Column, ColumnCells]] = {}
        self._note = scale_note(gathered.notes) if self._loans else None
        self._quantities = self._read_conventions()

    def convert(self) -> None:
        """Raises Ambiguous with every doubt at once, so that one edit of the mapping will do."""
        layout, header = self._layout, self._gathered.table.header
        placed = [(name, name, place) for name, place in layout.roles.items()]
        for date, month in layout.months.items():
            placed += [(f"{name}@{date}", name, place) for name, place in month.items()]
        own = {place_of(header, said): name for name, said in self._mapping.dimensions.items()}
        for place in self._gathered.places:
            cells = self._gathered.cells(place)
            read = [
                self._role(key, roles()[name], cells, at) for key, name, at in placed if at == place
            ]
            if not any(read) or place in own:
                self._plain(cells, own.get(place))
        self._read_dates()
        with self._asking():
            self._question_income()
        with self._asking():
            self._read_statuses()
        if self._doubts:
            raise Ambiguous(*self._doubts)
        if self._loans and self._mapping.check_totals:
            totals.require_count(self._gathered)

    @cached_property
    def _owed(self) -> ColumnCells | None:
        place = self._layout.roles.get("outstanding")
        cells = None if place is None else self._gathered.sample(place)
        return cells if cells and not states_money_unit(cells.heading) else None

    @contextmanager
    def _asking(self) -> Iterator[None]:
        try:
            yield
        except Ambiguous as unsure:
            self._doubts += unsure.doubts

    def _put(self, key: str, column: Column, values: pa.Array) -> None:
        self.columns[key] = column
        self._gathered.spool.put(key, values)

    def _stored(self, key: str) -> Floats:
        blocks = (
            self._gathered.spool.read(key) if key in self.columns else [pa.array([], pa.int8())]
        )
        return np.asarray(pa.chunked_array(blocks).cast(pa.float64()), dtype=float)

    def _read_conventions(self) -> Quantities:
        places = [at for name, at in self._layout.roles.items() if roles()[name].type == "number"]
        samples = [self._gathered.sample(place) for place in places or self._gathered.places]
        shown = marks_shown(cell for sample in samples for cell in sample.evidence[:200])
        marks = [mark for mark in shown if mark]
        mark = marks[0] if len(marks) == 1 else None
        if mark == ",":
            self._report.remarks.append("Numbers are read with a decimal comma.")
        notes = (note for note in self._gathered.notes if note == self._note or is_unit_note(note))
        self._shared.currencies.update(filter(None, map(currency_in, notes)))
        delimiter, ledger = self._gathered.table.delimiter, any(map(marks_debits, samples))
        return Quantities(self._mapping, mark, delimiter, self._report.remarks, ledger)

    def _role(self, key: str, role: Role, cells: ColumnCells, place: int) -> bool:
        """False if the column is to be kept under its own heading, as well or instead."""
        column = role_column(role, cells.heading)
        if role.name in self._mapping.values:
            cells = cells.decoded(self._mapping.values[role.name])
        if role.name == "issue_d" and holds_years(cells):
            key, role = "year", roles()["year"]
            column = role_column(role, cells.heading)
        if role.type == "date":
            if not holds_years(cells):
                self._dated[key] = column, cells
            return key in self._dated
        if role.type == "number" or role.name == "year":
            with self._asking():
                return self._number(key, column, cells, place)
        elif role.type == "id":
            if personal.holds_identifiers(cells, bare=False):
                self._report.leave_out(cells.heading, personal.PERSONAL)
            elif cells.filled.any():
                self._put(key, column, self._ids(cells))
        elif role.name == "stage":
            self._put(key, column, typed(cells.numbers(stage_number), whole=True).take(cells.codes))
        elif role.name != "status":
            self._category(key, column, cells)
        return True

    def _ids(self, cells: ColumnCells) -> pa.Array:
        rounded = cells.matching(r"^[0-9](\.[0-9]+)?e\+[0-9]+$")
        if rounded.any() and self._layout.is_live:
            example = cells.distinct[int(np.argmax(rounded))]
            raise InputError(
                f"{self._gathered.table.name}: Excel has rounded the ids in “{cells.heading}”, "
                f"as in {example}. Export the file again, with that column as text."
            )
        ids = pc.replace_substring_regex(cells.cleaned, r"^([0-9]+)\.0+$", r"\1")
        return pc.if_else(cells.filled, ids, None).take(cells.codes)

    def _number(self, key: str, column: Column, cells: ColumnCells, place: int) -> bool:
        role, noted = roles()[column.name], None
        settled = role.name in self._mapping.scale or states_money_unit(cells.heading)
        if self._note and role.unit == "money" and not settled:
            noted = units.noted_scale(self._note, role.name, cells, self._owed)
        read = self._quantities.read(role, cells, noted)
        if not self._is_readable(column, cells, read.understood):
            return False
        if role.name in ("loan_amnt", "funded_amnt", "outstanding"):
            signed = (cell for cell in cells.evidence if not (cell[0] + cell[-1]).isdigit())
            self._shared.currencies.update(filter(None, map(currency_in, (cells.heading, *signed))))
            self._shared.indian_grouping |= bool(cells.matching(r"\d,\d\d,\d{3}").any())
        values = read.values[cells.codes]
        checked = role.name in _TOTALLED and self._mapping.check_totals
        if checked and totals.require_total(self._gathered, place, values, read.factor):
            self._report.agreed.append(cells.heading)
        if read.codes:
            codes = ", ".join(f"{code} ({count:,})" for code, count in read.codes.items())
            self._report.remarks.append(f"In “{cells.heading}”, these codes are no value: {codes}.")
        if read.new_to_credit is not None:
            new = pa.array(read.new_to_credit[cells.codes].astype(np.int8))
            self._put("ntc", roles()["ntc"].column(), new)
        return self._put_number(key, column.but(codes=read.codes, scale=read.factor), values, read)

    def _put_number(self, key: str, column: Column, values: Floats, read: Numbers) -> bool:
        """A figure that was turned into another, as a monthly income is, also stays as it was."""
        monthly = column.role == "annual_inc" and read.factor % 12 == 0
        recast = monthly or (column.role in ("term", "emp_length") and read.factor != 1)
        if monthly:
            own = role_column(roles()["monthly_inc"], column.heading or "")
            own, column = income_columns(own.but(codes=column.codes, scale=read.factor / 12))
            self._put(own.name, own, typed(np.round(values / 12, 6), whole=False))
        elif recast:
            column = roles()[column.name].column().but(codes=column.codes)
        if not np.isnan(values).all():
            self._put(key, column, typed(values, whole=column.unit not in ("money", "percent")))
        return monthly or not recast

    def _category(
        self, key: str, column: Column, cells: ColumnCells, *, asked: bool = False
    ) -> None:
        reason = personal.unfit_text(cells, loans=self._loans)
        if reason and not (asked and reason == personal.PERSONAL):
            self._report.leave_out(cells.heading, reason)
            return
        if not cells.filled.any():
            return
        labels = self._shared.spellings.labels(column, cells, self._report.remarks)
        if column.role == "currency":
            self._shared.currencies |= {currency_in(it) or it.upper() for it in labels if it}
        if column.role == "decision":
            self.lent &= np.array([fold(it or "") not in synonyms("not_a_loan") for it in labels])[
                cells.codes
            ]
        if column.type == "flag":
            yes = (it for it in labels if it and flag_meaning(it, column.name) == "yes")
            column = column.but(yes=next(yes, None), internal=column.name in OUTCOME_ROLES)
        self._put(key, column.but(spellings=trade_spellings(column, labels)), cells.texts(labels))

    def _plain(self, cells: ColumnCells, name: str | None) -> None:
        if not cells.filled.any():
            return
        type: ColumnType = "category" if name else plain_type(cells, loans=self._loans)
        column = self._named(cells, type, name)
        bare = self._loans and column.unit != "money" and not personal.is_account(cells.heading)
        if personal.holds_identifiers(cells, bare=bare):
            self._report.leave_out(cells.heading, personal.PERSONAL)
        elif type == "date":
            self._dated[column.name] = column, cells
        elif type == "id":
            self._put(
                column.name, column, pc.if_else(cells.filled, cells.cleaned, None).take(cells.codes)
            )
        elif type != "number" or not self._plain_number(column, cells):
            self._category(
                column.name, column.but(type="category", unit="none"), cells, asked=bool(name)
            )

    def _named(self, cells: ColumnCells, type: ColumnType, name: str | None = None) -> Column:
        taken = {*self.columns, *self._dated, *self._mapping.dimensions}
        column = plain_column(cells.heading, type, taken, loans=self._loans, name=name)
        return column.but(role=name) if name in roles() else column

    def _plain_number(self, column: Column, cells: ColumnCells) -> bool:
        factor = closing_scale(cells.heading) if self._loans else None
        if self._note and column.unit == "money" and not states_money_unit(cells.heading):
            with suppress(Ambiguous):
                factor = units.noted_scale(self._note, column.name, cells, self._owed)
        values = self._quantities.amounts(cells, self._quantities.plain_mark(cells), factor or 1)
        if column.unit == "money":
            values[cells.dashes | cells.matching("^nil$")] = 0
        if not self._is_readable(column, cells, ~np.isnan(values)):
            return False
        signed = set(filter(None, map(currency_in, cells.evidence[:20])))
        if cells.share(cells.matching("%")) > 0.5:
            column = column.but(unit="percent")
        elif signed or factor:
            column = column.but(unit="money", scale=factor or 1)
            self._shared.currencies |= set() if self._loans or self._shared.currencies else signed
        elif is_code(cells.heading) and not np.nansum(values % 1):
            column = column.but(type="category", unit="none")
        self._put(
            column.name, column, typed(values, whole=column.unit != "money").take(cells.codes)
        )
        return True

    def _read_dates(self) -> None:
        years = self._stored("year") if "year" in self.columns else None
        if years is None and "fiscal_year" in self._layout.roles:
            fiscal = self._gathered.cells(self._layout.roles["fiscal_year"])
            years = fiscal.numbers(read_number)[fiscal.codes]
        columns = {key: cells for key, (_, cells) in self._dated.items()}
        workbook = self._gathered.table.delimiter is None
        dates = Dates(self._mapping, columns, years, self._report.remarks, workbook)
        read = {}
        for key, (column, cells) in list(self._dated.items()):
            try:
                days = (
                    reporting_days(dates, cells) if key == "as_of" else dates.read(key, column.role)
                )
            except Ambiguous as unsure:
                if column.role:
                    self._doubts += unsure.doubts
                    continue
                self._report.remarks.append(f"Kept as text: {unsure.doubts[0].question}.")
            else:
                if self._is_readable(column, cells, ~np.isnan(days)):
                    read[key] = (days * 86_400).astype("datetime64[s]")[cells.codes]
                    continue
            del self._dated[key]
            column = self._named(cells, "category")
            self._category(column.name, column, cells)
        if "issue_d" in read:
            heading, day_is_year = columns["issue_d"].heading, self._mapping.day_is_year
            with self._asking():
                read = restore_years(read, heading, day_is_year, self._report.remarks)
        for key, stamps in read.items():
            if not np.isnat(stamps).all():
                self._put(key, self._dated[key][0], pa.array(stamps.astype("datetime64[D]")))

    def _question_income(self) -> None:
        heading = self.columns["annual_inc"].heading if "annual_inc" in self.columns else None
        if heading and "annual_inc" not in self._mapping.scale and not states_period(heading):
            income, amount = (units.typical(self._stored(it)) for it in ("annual_inc", "loan_amnt"))
            units.question_income(heading, income, amount, self._report.remarks)

    def _read_statuses(self) -> None:
        layout, statuses = self._layout, self._shared.statuses
        groups = {"status": {it: layout.roles[it] for it in OUTCOME_ROLES if it in layout.roles}}
        for date, month in layout.months.items():
            groups |= {f"status@{date}": {"status": month["status"]}} if "status" in month else {}
        for key, places in groups.items():
            columns = {name: self._gathered.cells(place) for name, place in places.items()}
            if "status" in columns and "status" in self._mapping.values:
                columns["status"] = columns["status"].decoded(self._mapping.values["status"])
            read = statuses.read(columns, self._report.remarks, live=layout.is_live)
            if read is None or read.null_count == len(read):
                continue
            role = roles()["status"]
            named = role_column(role, columns["status"].heading) if "status" in columns else None
            self._put(key, named or role.column(), read)
            self.lent &= np.asarray(pc.not_equal(read, NEVER_LENT).fill_null(True), dtype=bool)
            if "charged_off_amnt" in self.columns:
                statuses.weigh(read, self._stored("charged_off_amnt"))

    def _is_readable(self, column: Column, cells: ColumnCells, understood: Mask) -> bool:
        """Reports the cells that could not be read, and judges whether they are too many."""
        blank = NO_DATE if column.type == "date" else "^none$" if column.role else NO_NUMBER
        filled = cells.filled & ~cells.matching(blank)
        if not (unread := filled & ~understood).any():
            return True
        first, count = int(np.argmax(unread[cells.codes])), int(cells.counts[unread].sum())
        fault = (
            f"{counted(count, 'cell')} of “{cells.heading}” could not be read as "
            f"{column.role or f'a {column.type}'}, such as "
            f"“{cells.distinct[cells.codes[first]][:40]}” on line {self._gathered.lines[first]:,}"
        )
        if count <= max(1, _MOST_UNREADABLE * cells.counts[filled].sum()):
            self._report.remarks.append(f"{fault}. Those rows are kept, with that value blank.")
            return True
        if column.role in _ESSENTIAL:
            options = (("keep it as text", ""),)
            self._doubts.append(
                OpenQuestion(("columns", column.name), fault, "another column, or null", options)
            )
        self._report.remarks.append(f"{fault}. It is kept as text.")
        return False
