"""From the paths of `munshi load loans` to one book, with a report of how they were read."""

import shlex
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import pandas as pd

from core.datasets.loadable import Progress
from core.documents.tables.table import MAX_ROWS, Table, tables_in
from core.documents.tables.unpacking import is_table_name, unpack
from core.errors import InputError
from core.loans.ingest.source.headings import column_for, kinds
from core.loans.ingest.columns.converting import Converter
from core.loans.ingest.source.gathering import OUTCOME_COLUMNS, gather, place_columns
from core.loans.ingest.source.mapping import (
    SUFFIXES,
    Ambiguous,
    Mapping,
    OpenQuestion,
    draft_mapping,
    read_mapping,
)
from core.loans.ingest.source.report import FileReport
from core.loans.ingest.columns.statuses import Statuses, status_doubts
from core.loans.model.book import Outcomes, Provenance
from core.loans.settings import LoanSettings
from core.text.prose import counted, listed

_PROGRESS_ROWS = 250_000
_USUAL_COLUMNS = ("loan_amnt", "term", "int_rate", "grade", "annual_inc", "issue_d")


@dataclass(frozen=True)
class Imported:
    loans: pd.DataFrame
    provenance: Provenance
    lines: tuple[str, ...]


def import_files(
    paths: Sequence[Path], drafts: Path, settings: LoanSettings, progress: Progress
) -> Imported:
    """What is ambiguous is refused, with a mapping file drafted in `drafts` to settle it."""
    mappings = [path for path in paths if path.suffix.lower() in SUFFIXES]
    data = [path for path in paths if path not in mappings]
    if len(mappings) > 1 or not data:
        raise InputError("Give one or more loan files or folders, and at most one mapping file.")
    mapping = read_mapping(mappings[0]) if mappings else Mapping()
    importer = _Importer(mapping, settings, progress)

    def way_to_settle(doubts: tuple[OpenQuestion, ...]) -> str:
        stem = data[0].resolve().name.partition(".")[0] or "loans"
        draft = draft_mapping(drafts, stem, mapping, doubts, importer.header)
        command = shlex.join(["munshi", "load", "loans", *map(str, data), str(draft)])
        return f"Fill in the mapping file {draft} and run: {command}"

    try:
        imported = importer.run(data)
    except Ambiguous as unsure:
        questions = "; ".join(dict.fromkeys(doubt.question for doubt in unsure.doubts))
        raise InputError(
            f"{importer.reading} was not loaded: {questions}. {way_to_settle(unsure.doubts)}"
        ) from None
    if unknown := imported.provenance.unknown_statuses:
        advice = f"Default rates leave those loans out. {way_to_settle(status_doubts(unknown))}"
        return replace(imported, lines=(*imported.lines, advice))
    return imported


class _Importer:
    def __init__(self, mapping: Mapping, settings: LoanSettings, progress: Progress) -> None:
        self._mapping = mapping
        self._settings = settings
        self._progress = progress
        self._statuses = Statuses(mapping, settings)
        self._mapped = {
            " ".join(heading.split()).casefold(): name
            for name, headings in mapping.headings.items()
            for heading in headings
        }
        self._frames: list[pd.DataFrame] = []
        self._reports: list[FileReport] = []
        self._currencies: set[str] = set()
        self._lines: list[str] = []
        self._rows = 0
        self.reading = ""
        self.header: list[str] = []

    def run(self, paths: Sequence[Path]) -> Imported:
        for table in self._tables(paths):
            self.reading, self.header = table.name, table.header
            self._read(table)
        if not self._frames:
            why = [line.strip() for report in self._reports for line in report.lines()]
            given = listed([path.name for path in paths])
            raise InputError(" ".join([f"There are no loans in {given}.", *why, *self._lines]))
        names = list(dict.fromkeys(r.name.partition(", sheet ")[0] for r in self._reports))
        self.reading = listed(names, most=3)
        loans = self._joined()
        if lacking := [name for name in _USUAL_COLUMNS if name not in loans]:
            self._lines.append(f"Not found: {listed(lacking)}. A mapping file can name a column.")
        unknown: tuple[str, ...] = ()
        if "loan_status" in loans:
            statuses = self._statuses.with_default_dates(loans, self._lines)
            loans["loan_status"], unknown = self._statuses.settle(statuses)
            self._describe_statuses(loans["loan_status"], unknown)
        provenance = Provenance(
            origin="own",
            title=f"Your book ({self.reading})",
            currency=self._currency(),
            unknown_statuses=unknown,
            status_aliases=self._statuses.aliases,
        )
        lines = [line for report in self._reports for line in report.lines()]
        return Imported(loans, provenance, (*lines, *self._lines))

    def _tables(self, paths: Sequence[Path]) -> Iterator[Table]:
        for path, named in _files(paths):
            for source in unpack(path):
                tables = tables_in(source, self._recognise)
                best = max(tables, key=lambda table: len(table.known), default=None)
                # Folders and archives come with notes and data dictionaries.
                if not (named and source.name == path.name) and (not best or len(best.known) < 2):
                    self._lines.append(f"Left out {source.name}: it has no loan columns.")
                    continue
                if best is None:
                    raise InputError(f"{source.name} is empty, or has no row of column names.")
                for table in tables:
                    if len(table.known & best.known) >= 0.75 * len(best.known):
                        yield table
                    else:
                        self._lines.append(
                            f"Left out {table.name}: its columns are not the loans'."
                        )

    def _recognise(self, heading: str) -> str | None:
        return self._mapped.get(heading.casefold()) or column_for(heading)

    def _read(self, table: Table) -> None:
        places = place_columns(table, self._mapping)
        self._require_mapped(table, places)
        report = FileReport(table.name)
        self._reports.append(report)
        gathered = gather(table, places, self._mapping, report, self._count)
        if not len(gathered.lines):
            return
        report.remarks += _describe_table(table, gathered.headings)
        converted = Converter(gathered, self._mapping, report).convert(
            self._statuses, table.delimiter
        )
        report.loans = len(converted.loans)
        self._currencies |= converted.currencies
        self._frames += [converted.loans] if report.loans else []

    def _require_mapped(self, table: Table, places: dict[str, int]) -> None:
        for name, headings in self._mapping.headings.items():
            if headings and name not in places:
                raise InputError(
                    f"{table.name} has no column “{headings[0]}”, which the mapping gives for "
                    f"{name}. Its columns are {listed(table.header, most=40)}."
                )
        if not any(kinds().get(name) != "helper" or name in OUTCOME_COLUMNS for name in places):
            raise InputError(f"{table.name} has no column that I know. Name some in the mapping.")

    def _count(self, rows: int) -> None:
        before, self._rows = self._rows, self._rows + rows
        if self._rows > MAX_ROWS:
            raise InputError(f"The files hold over the limit of {MAX_ROWS:,} loans.")
        if before // _PROGRESS_ROWS < self._rows // _PROGRESS_ROWS:
            self._progress("Reading loans", self._rows, 0)

    def _joined(self) -> pd.DataFrame:
        """Exports overlap. A loan that an earlier file had, to the last cell, is counted once."""
        frames = self._frames
        loans = pd.concat(frames, keys=range(len(frames)))
        partial = [str(name) for name in loans if not all(name in frame for frame in frames)]
        frames.clear()
        if partial := [name for name in partial if name not in ("loan_id", "issue_year")]:
            self._lines.append(f"Only some of the files have {listed(partial, most=12)}.")
        if "loan_id" in loans:
            shared = loans[loans["loan_id"].duplicated(keep=False) & loans["loan_id"].notna()]
            files = pd.Series(shared.index.get_level_values(0), index=shared.index)
            if files.nunique() > 1:
                first = files.groupby(pd.util.hash_pandas_object(shared, index=False)).transform(
                    "min"
                )
                if len(again := files.index[files > first]):
                    loans = loans.drop(again)
                    self._lines.append(f"Skipped {counted(len(again), 'row')}: in an earlier file.")
            if repeats := int(loans.pop("loan_id").dropna().duplicated().sum()):
                self._lines.append(
                    f"Check {counted(repeats, 'row')} with the id of an earlier one: each is "
                    "counted as a loan of its own."
                )
        return loans.reset_index(drop=True)

    def _describe_statuses(self, statuses: pd.Series, unknown: tuple[str, ...]) -> None:
        counts = statuses.value_counts()
        aliases = self._statuses.aliases
        outcomes = Outcomes.among(counts.index, self._settings, aliases)
        groups = {
            "Defaulted": outcomes.defaulted,
            "Repaid": outcomes.repaid,
            "Running": [s for s in counts.index if s not in (*outcomes.finished, *unknown)],
            "Unknown statuses, counted as running until a mapping file names them": unknown,
        }

        def described(status: str) -> str:
            said = [f"“{alias}”" for alias, meant in aliases.items() if meant == status]
            return f"{status} {counts[status]:,}" + (f" (from {listed(said)})" if said else "")

        for title, members in groups.items():
            if members:
                self._lines.append(f"{title}: {'; '.join(map(described, members))}.")

    def _currency(self) -> str | None:
        if len(self._currencies) > 1:
            raise InputError(
                f"{self.reading} has amounts in {listed(sorted(self._currencies))}. A book has one "
                "currency: convert them, or load each on its own."
            )
        found = next(iter(self._currencies), "")
        return self._mapping.currency or (found if len(found) == 3 and found.isalpha() else None)


def _files(paths: Sequence[Path]) -> list[tuple[Path, bool]]:
    """Each file once, and whether it was named itself or only found in a folder."""
    files: dict[Path, tuple[Path, bool]] = {}
    for path in paths:
        if not path.is_dir():
            files[path.resolve()] = (path, True)
            continue
        for inner in sorted(path.rglob("*")):
            if inner.is_file() and is_table_name(inner.relative_to(path).as_posix()):
                files.setdefault(inner.resolve(), (inner, False))
    return list(files.values())


def _describe_table(table: Table, headings: dict[str, str]) -> list[str]:
    used = [name if name == said else f"{name} (“{said}”)" for name, said in headings.items()]
    remarks = [f"Columns: {', '.join(used)}."]
    if unused := [
        heading for heading in table.header if heading and heading not in headings.values()
    ]:
        remarks.append(f"Not kept: {listed(unused, most=12)}.")
    if table.header_line > 1:
        remarks.append(f"The header is on line {table.header_line}.")
    if table.encoding and not table.encoding.startswith(("utf", "ascii")):
        remarks.append(f"The text is not UTF-8, and was read as {table.encoding}.")
    if table.short_rows:
        remarks.append(
            f"Check {counted(table.short_rows, 'row')} with fewer cells than the header."
        )
    return remarks
