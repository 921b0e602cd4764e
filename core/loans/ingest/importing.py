"""From the paths of `munshi load loans` to the parts of one book, with a report of each file."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from core.datasets.loadable import Progress
from core.errors import InputError
from core.loans.ingest.columns.categories import Spellings
from core.loans.ingest.columns.converting import Conventions
from core.loans.ingest.columns.statuses import Statuses
from core.loans.ingest.reading import TableReader
from core.loans.ingest.source.files import tables_of
from core.loans.ingest.source.headings import tells_of
from core.loans.ingest.source.mapping import Mapping
from core.loans.ingest.source.placing import place_of
from core.loans.ingest.source.report import FileReport
from core.loans.ingest.storing.completing import completed, with_write_off_date
from core.loans.ingest.storing.parts import Part, Sql, among, count, union
from core.loans.model.book import Book, Provenance
from core.loans.model.spellings import in_india
from core.loans.settings import LoanSettings
from core.text.prose import counted, listed

MAX_ROWS = 100_000_000
_PROGRESS_ROWS = 250_000
_USUAL = ("loan_amnt", "term", "int_rate", "issue_d", "status")
_USUAL_IF_LIVE = ("loan_id", "outstanding", "dpd", "as_of", "issue_d")


@dataclass
class Importer:
    db: Sql
    folder: Path
    """For the work in hand. It is removed afterwards."""
    mapping: Mapping
    settings: LoanSettings
    progress: Progress
    base: Book | None = None
    """The book that the files are added to."""
    lines: list[str] = field(default_factory=list)
    reading: str = ""
    """The file that is being read, and then all of them."""
    header: list[str] = field(default_factory=list)

    def __post_init__(self) -> None:
        self._rows = 0
        self._headings: list[str] = []
        self._start(loans=self.base is not None)

    def _start(self, *, loans: bool) -> None:
        columns = self.base.model.columns if self.base else ()
        self.statuses = Statuses(self.mapping, self.settings)
        self._shared = Conventions(self.mapping, self.statuses, Spellings(columns))
        usual = {it.heading: it.role for it in columns if it.heading and it.role}
        usual = {said: "annual_inc" if it == "monthly_inc" else it for said, it in usual.items()}
        self._reader = TableReader(self._shared, self.folder, self._count, loans, usual)
        if self.base:
            facts = self.base.facts
            self.statuses.aliases |= facts.status_aliases
            self.statuses.remember(
                map(str, self.base.dimensions.get("status", ())), facts.unknown_statuses
            )
            self._shared.currencies.update(filter(None, [facts.currency]))

    @property
    def reports(self) -> list[FileReport]:
        return self._reader.reports

    def read(self, paths: Sequence[Path]) -> tuple[list[Part], Provenance]:
        parts = self._parts(paths)
        if not parts:
            why = [line.strip() for report in self.reports for line in report.lines()]
            given = listed([path.name for path in paths])
            raise InputError(" ".join([f"There are no loans in {given}.", *why, *self.lines]))
        names = list(dict.fromkeys(it.name.partition(", sheet ")[0] for it in self.reports))
        self.reading = listed(names, most=3)
        self._require_mapped()
        parts = self._undo_false_dates([completed(self.db, part) for part in parts])
        live, currency = any(part.is_live for part in parts), self._currency(parts)
        if self._reader.loans and not self.base:
            usual = _USUAL_IF_LIVE if live else _USUAL
            if lacking := [it for it in usual if not any(part.has(it) for part in parts)]:
                self.lines.append(
                    f"Not found: {listed(lacking)}. A mapping file can name a column."
                )
        parts = list(map(with_write_off_date, parts)) if live else self._with_default_dates(parts)
        unknown = self.statuses.settle(live=live, rupees=currency == "INR")
        kind = "book" if self._reader.loans else "table"
        return parts, Provenance(
            origin="own",
            title=f"Your {kind} ({self.reading})",
            currency=currency,
            unknown_statuses=unknown,
            status_aliases=self.statuses.aliases,
            mapping=self.mapping.but(as_of=None).entries,
        )

    def _parts(self, paths: Sequence[Path]) -> list[Part]:
        parts: list[Part] = []
        for table, within in tables_of(paths, self.mapping, self.lines):
            self.reading, self.header = table.name, table.header
            self._headings += table.header
            were_loans = self._reader.loans
            read = self._reader.read(table, within)
            if parts and self._reader.loans and not were_loans:
                # Only this file shows that the earlier ones are about loans too.
                self.lines.clear()
                self._start(loans=True)
                return self._parts(paths)
            if self._reader.loans and read and len(self.reports) > 1 and not _has_roles(read[0]):
                self.lines.append(f"Left out {self.reports.pop().name}: it has no loan columns.")
                continue
            parts += read
        if self._reader.loans and any(map(_has_roles, parts)):
            strays = [part.name for part in parts if not _has_roles(part)]
            self.lines += [f"Left out {name}: it has no loan columns." for name in strays]
            return list(filter(_has_roles, parts))
        return parts

    def _count(self, rows: int) -> None:
        before, self._rows = self._rows, self._rows + rows
        if self._rows > MAX_ROWS:
            raise InputError(f"The files hold over the limit of {MAX_ROWS:,} rows.")
        if before // _PROGRESS_ROWS < self._rows // _PROGRESS_ROWS:
            self.progress("Reading loans", self._rows, 0)

    def _require_mapped(self) -> None:
        stored = [it.heading for it in self.base.model.columns if it.heading] if self.base else []
        for name, headings in self.mapping.headings.items():
            if headings and place_of(self._headings + stored, headings) is None:
                raise InputError(
                    f"{self.reading} has no column “{headings[0]}”, which the mapping gives for "
                    f"{name}. Its columns are {listed(self.header, most=40)}."
                )

    def _undo_false_dates(self, parts: list[Part]) -> list[Part]:
        """A file may be named for the month in which its loans were made."""
        named = [part for part in parts if part.dated_by_name]
        if self.base or not named or any(part.has("dpd") for part in named):
            return parts
        ids = [f"SELECT DISTINCT loan_id FROM ({it.query})" for it in named if it.has("loan_id")]
        recur = ids and count(
            self.db, f"SELECT 1 FROM ({union(ids)}) GROUP BY loan_id HAVING count(*) > 1"
        )
        if recur or len({part.dates for part in named}) == 1:
            return parts
        self.lines.append("No loan is in two of the files, so their dates are not reporting dates.")
        return [part.without("as_of") if part.dated_by_name else part for part in parts]

    def _with_default_dates(self, parts: list[Part]) -> list[Part]:
        """Some lenders have no status for a default: the loan stays "Late", and gains a date."""
        both = [part for part in parts if part.has("default_d") and part.has("status")]
        bad = self.statuses.defaults
        odd = f"default_d IS NOT NULL AND NOT {among('status', bad)}"
        if not (dated := sum(count(self.db, f"FROM ({it.query}) WHERE {odd}") for it in both)):
            return parts
        those = f"{counted(dated, 'loan')} with a default date"
        if bad:
            self.lines.append(
                f"Check {those} and a status that is not a default. The status decides."
            )
            return parts
        self.lines.append(
            f"No status means a default, so {those} counted as Default, whatever the status. "
            "To go by the status alone, set default_d to null in a mapping file."
        )
        self.statuses.held.add("Default")
        changed = f"SELECT * REPLACE (if({odd}, 'Default', status) AS status) FROM"
        return [replace(it, query=f"{changed} ({it.query})") if it in both else it for it in parts]

    def _currency(self, parts: list[Part]) -> str | None:
        found = self._shared.currencies
        if len(found) > 1 and self._reader.loans:
            raise InputError(
                f"{self.reading} has amounts in {listed(sorted(found))}. A book has one "
                "currency: convert them, or load each on its own."
            )
        named = [code for code in found if len(code) == 3 and code.isalpha() and len(found) == 1]
        if self.mapping.currency or named or found or not self._reader.loans:
            return self.mapping.currency or next(iter(named), None)
        rupees = any(tells_of("rupees", it) for it in self._headings) or self._in_india(parts)
        if rupees or self._shared.indian_grouping:
            self.lines.append("Amounts are taken to be rupees. A mapping file can name a currency.")
            return "INR"
        return None

    def _in_india(self, parts: list[Part]) -> bool:
        for part in (part for part in parts if part.has("state")):
            held = self.db.execute(f"SELECT DISTINCT state FROM ({part.query})").fetchall()
            values = [value for (value,) in held if value]
            return bool(values) and in_india(values)
        return False


def _has_roles(part: Part) -> bool:
    return any(column.role for column in part.columns.values())
