"""One table as parts of a book: its rows typed, dated, and with what follows from them."""

import datetime as dt
from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from core.documents.tables.table import Table
from core.errors import InputError
from core.loans.ingest.columns.converting import Conventions, Converter
from core.loans.ingest.source.gathering import Gathered, gather
from core.loans.ingest.source.headings import candidates
from core.loans.ingest.source.naming import role_column
from core.loans.ingest.source.personal import PERSONAL, is_personal_heading
from core.loans.ingest.source.placing import ColumnPlacement, Placer, left_out_by, place_of
from core.loans.ingest.source.report import FileReport
from core.loans.ingest.source.reporting_dates import date_in, date_in_titles
from core.loans.ingest.source.sections import add_section_columns
from core.loans.ingest.source.spool import Spool
from core.loans.ingest.source.words import fold
from core.loans.ingest.storing.parts import Part, literal, quoted, rows_of
from core.loans.model.roles import roles
from core.loans.model.semantic import Column
from core.text.prose import counted, listed

_LENT = "#lent"


@dataclass
class TableReader:
    shared: Conventions
    folder: Path
    """Where the typed rows are put."""
    counted: Callable[[int], None]
    loans: bool = False
    """Whether the book is known to be of loans."""
    usual: dict[str, str] = field(default_factory=dict)
    """The role that each heading has had so far."""
    reports: list[FileReport] = field(default_factory=list)

    def read(self, table: Table, within: Path) -> list[Part]:
        report = FileReport(table.name)
        self.reports.append(report)
        with closing(Spool(self.folder)) as spool:
            gathered = gather(table, self._wanted(table, report), spool, report, self.counted)
            if not len(gathered.lines):
                return []
            add_section_columns(gathered)
            placer = Placer(gathered, self.shared.mapping, self.usual)
            self.loans = self.loans or placer.is_about_loans()
            layout = placer.layout() if self.loans else None
            converter = Converter(gathered, layout, self.shared, report)
            converter.convert()
            part = self._written(gathered, converter, report)
        report.noun = "loan" if self.loans else "row"
        report.remarks[:0] = _described(table, part.columns)
        if not report.loans or layout is None:
            return [part] * bool(report.loans)
        report.remarks += [
            f"Not decided: {it}. Each keeps its own heading until a mapping file chooses."
            for it in layout.undecided.values()
        ]
        self.usual |= {table.header[place]: role for role, place in layout.roles.items()}
        if layout.months:
            return list(_by_month(part, layout))
        return [self._dated(part, gathered, layout, within, report)]

    def _wanted(self, table: Table, report: FileReport) -> list[int]:
        """What is personal by its heading is not even read."""
        mapping = self.shared.mapping
        named = {place_of(table.header, said) for said in mapping.headings.values()}
        unwanted = left_out_by(mapping, table.header)
        places = []
        for place, heading in enumerate(table.header):
            if place in unwanted:
                report.leave_out(heading, "by the mapping")
            elif place not in named and is_personal_heading(heading) and not candidates(heading):
                report.leave_out(heading, PERSONAL)
            elif heading or table.header_line or not mapping.headers:
                places.append(place)
        return places

    def _written(self, gathered: Gathered, converter: Converter, report: FileReport) -> Part:
        columns, name = converter.columns, gathered.table.name
        if not columns:
            raise InputError(
                f"{name} has no column that can be kept. {' '.join(report.lines()[1:])}"
            )
        path = self.folder / f"{len(self.reports)}.parquet"
        unlent = gathered.lines[~converter.lent]
        report.skip("rejected or cancelled, so never lent", len(unlent), *unlent[:3].tolist())
        report.loans = len(gathered.lines) - len(unlent)
        if any("@" in key for key in columns) and "loan_id" not in columns:
            columns["loan_id"] = roles()["loan_id"].column()
            gathered.spool.put(
                "loan_id", pa.array(np.arange(len(gathered.lines)) + 1).cast(pa.string())
            )
        gathered.spool.put(_LENT, pa.array(converter.lent))
        gathered.spool.write_parquet([*columns, _LENT], path)
        query = f"SELECT * EXCLUDE ({quoted(_LENT)}) FROM ({rows_of(path)}) WHERE {quoted(_LENT)}"
        part = Part(name, query, columns)
        if not part.has("as_of"):
            return part
        dates = pq.read_table(path, columns=["as_of"], filters=pc.field(_LENT))["as_of"]
        if dates.null_count and part.is_live:
            first = gathered.lines[converter.lent][pc.index(dates.is_null(), True).as_py()]
            raise InputError(
                f"{name} has {counted(dates.null_count, 'row')} with no reporting date, the "
                f"first on line {first:,}."
            )
        return replace(part, dates=tuple(sorted(dates.unique().drop_null().to_pylist())))

    def _dated(
        self,
        part: Part,
        gathered: Gathered,
        layout: ColumnPlacement,
        within: Path,
        report: FileReport,
    ) -> Part:
        if part.dates or not layout.is_monthly:
            return part
        # The innermost name comes first: a sheet's, its file's, then a folder's.
        names = [*within.parts[:-1], *part.name.replace(", sheet ", "/").split("/")][::-1]
        in_name = next((found.date for name in names if (found := date_in(name))), None)
        sources = {
            "a heading": layout.as_of,
            "the title": date_in_titles(gathered.table.notes),
            "the name": in_name,
            "the mapping": self.shared.mapping.as_of,
        }
        if self.shared.mapping.as_of:
            sources = {"the mapping": self.shared.mapping.as_of}
        source, date = next(((where, it) for where, it in sources.items() if it), ("", None))
        if date is None:
            return part
        report.remarks.append(f"The reporting date is {date}, from {source}.")
        return replace(_as_on(part, date), dated_by_name=source == "the name")


def _as_on(part: Part, date: dt.date) -> Part:
    query = f"SELECT *, DATE {literal(date)} AS as_of FROM ({part.query})"
    columns = part.columns | {"as_of": roles()["as_of"].column()}
    return replace(part, query=query, columns=columns, dates=(date,))


def _by_month(wide: Part, layout: ColumnPlacement) -> Iterator[Part]:
    """A balance with no date in its heading is true only of the last month."""
    fixed = {key: it for key, it in wide.columns.items() if "@" not in key and key != "as_of"}
    monthly = {it.name: it for key, it in wide.columns.items() if "@" in key}
    for name, column in monthly.items():
        stem = found.rest if (found := date_in(column.heading or "")) else ""
        monthly[name] = role_column(roles()[name], stem or roles()[name].label).but(
            codes=column.codes
        )
    for date in layout.months:
        last = date == max(layout.months)
        own = {it.name: quoted(key) for key, it in wide.columns.items() if key.endswith(f"@{date}")}
        picked = {
            n: quoted(n) if last or it.kind == "fact" else f"if(false, {quoted(n)}, NULL)"
            for n, it in fixed.items()
        }
        listing = ", ".join(f"{sql} AS {quoted(name)}" for name, sql in (picked | own).items())
        present = " OR ".join(f"{sql} IS NOT NULL" for sql in own.values()) or "false"
        if "issue_d" in fixed:
            present = f"({present}) AND coalesce(issue_d <= {literal(date)}, true)"
        columns = fixed | {name: monthly[name] for name in own}
        yield _as_on(
            Part(wide.name, f"SELECT {listing} FROM ({wide.query}) WHERE {present}", columns), date
        )


def _described(table: Table, columns: dict[str, Column]) -> list[str]:
    known = {it.name: it.heading for it in columns.values() if it.role and it.heading}
    labels = {said: roles()[name].label for name, said in known.items()}
    used = [f"“{said}”" + f" as {it}" * (fold(said) != fold(it)) for said, it in labels.items()]
    remarks = [f"Recognised {listed(used, most=len(used))}."] * bool(used)
    if others := [it.heading for it in columns.values() if it.heading and not it.role]:
        remarks.append(f"Kept under their own headings: {listed(others, most=20)}.")
    if table.header_line > 1:
        remarks.append(f"The header is on line {table.header_line}.")
    if table.encoding and not table.encoding.startswith(("utf", "ascii")):
        remarks.append(f"The text is not UTF-8, and was read as {table.encoding}.")
    if table.short_rows:
        remarks.append(
            f"Check {counted(table.short_rows, 'row')} with fewer cells than the header."
        )
    return remarks
