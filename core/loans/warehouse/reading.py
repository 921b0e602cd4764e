"""What a table's columns are: a sample of it is read as a file would be."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from core.datasets.loadable import no_progress
from core.errors import InputError
from core.loans.ingest.importing import Importer
from core.loans.ingest.source.headings import candidates
from core.loans.ingest.source.mapping import Ambiguous, Mapping
from core.loans.ingest.source.personal import PERSONAL, is_personal_heading
from core.loans.ingest.source.placing import left_out_by, place_of
from core.loans.ingest.source.report import FileReport
from core.loans.ingest.storing.parts import Part, Sql
from core.loans.model.book import Book, Provenance
from core.loans.settings import LoanSettings
from core.loans.warehouse.connection import Warehouse
from core.loans.warehouse.conversions import Conversion
from core.loans.warehouse.layers import Layer, layers_of
from core.loans.warehouse.sampling import count_rows, sample_cells, with_odd_cells
from core.loans.warehouse.source import TableSource, kind_of_type
from core.text.prose import counted

SAMPLED_ROWS = 50_000
_MADE_FROM = {
    "ntc": ("fico",),
    "annual_inc": ("monthly_inc",),
    "status": ("default_flag", "repaid_flag"),
    "grade": ("sub_grade",),
    "#lent": ("status", "decision"),
}
"""For a column with no heading of its own, the roles that it may have been worked out from."""


@dataclass(frozen=True)
class TableReading:
    source: TableSource
    part: Part
    """The sample, typed."""
    provenance: Provenance
    importer: Importer


@dataclass
class SampleReader:
    warehouse: Warehouse
    db: Sql
    folder: Path
    mapping: Mapping
    settings: LoanSettings
    base: Book | None = None
    """The same table as it was last read. Its roles and spellings stand."""
    most: int = SAMPLED_ROWS
    lines: list[str] = field(default_factory=list)

    def __post_init__(self) -> None:
        self._report = FileReport("")

    def allowed(self, source: TableSource) -> TableSource:
        """With the columns that may be looked at, which is decided by their names alone."""
        types = self.warehouse.columns(source.within, source.table)
        header, kinds = list(map(_heading, types)), {}
        named = {place_of(header, said) for said in self.mapping.headings.values()}
        unwanted = left_out_by(self.mapping, header)
        for place, (name, type) in enumerate(types.items()):
            if place in unwanted:
                self._report.leave_out(name, "by the mapping")
            elif place not in named and is_personal_heading(name) and not candidates(name):
                self._report.leave_out(name, PERSONAL)
            elif kind := kind_of_type(type):
                kinds[name] = kind
            else:
                self._report.leave_out(name, "not text, a number or a date")
        if not kinds:
            raise InputError(f"{source.name} has no column that can be kept.")
        return source.but(kinds=kinds)

    def read(self, source: TableSource) -> TableReading:
        total = count_rows(self.warehouse, source.typed(()))
        if not total:
            raise InputError(f"{source.name} has no rows.")
        cells = sample_cells(self.warehouse, source, total, self.most)
        if total > self.most:
            with suppress(Ambiguous):  # the rows that are added may settle it
                source = self._without_unfit(source, self._imported(source, cells).importer)
            cells = with_odd_cells(self.warehouse, source, cells.select(list(source.kinds)))
        reading = self._imported(source, cells)
        source = self._without_unfit(source, reading.importer)
        (report,) = reading.importer.reports
        file, completing = layers_of(reading.part.query)
        values = pq.read_table(file)
        if len(values) < len(cells):
            raise InputError(
                f"{source.name} has rows that are blank, or are totals or notes and not loans. "
                "Load a view without them."
            )
        typing = self._typing(source, reading.part, completing, cells, values)
        self._report.remarks[:0] = report.remarks
        sampled = f", of which {len(cells):,} were sampled" * (total > self.most)
        self.lines += [
            f"{source.name}: {counted(total, 'row')}{sampled}.",
            *self._report.lines()[1:],
            *["  Rejected and cancelled applications are left out."] * any(report.skipped.values()),
            *reading.importer.lines,
        ]
        return replace(reading, source=source.but(typing=typing))

    def _imported(self, source: TableSource, cells: pa.Table) -> TableReading:
        name = re.sub(r"[^\w -]", "_", source.table)
        pq.write_table(cells, path := self.folder / f"{name}.parquet")
        (work := self.folder / f"read-{len(list(self.folder.iterdir()))}").mkdir()
        importer = Importer(self.db, work, self.mapping, self.settings, no_progress, self.base)
        try:
            parts, provenance = importer.read([path])
        except InputError as error:
            raise InputError(str(error).replace(path.name, source.name)) from None
        if len(parts) > 1:
            raise InputError(
                f"{source.name} has a column for each month. Load a view with a row for each "
                "loan and reporting date."
            )
        return TableReading(source, parts[0], provenance, importer)

    def _without_unfit(self, source: TableSource, importer: Importer) -> TableSource:
        """A column that turns out to be personal is not selected again."""
        unfit = {it: why for why, held in importer.reports[0].left_out.items() for it in held}
        for heading, why in unfit.items():
            self._report.leave_out(heading, why)
        return source.but(
            kinds={n: it for n, it in source.kinds.items() if _heading(n) not in unfit}
        )

    def _typing(
        self,
        source: TableSource,
        part: Part,
        completing: list[Layer],
        cells: pa.Table,
        values: pa.Table,
    ) -> tuple[Layer, ...]:
        columns = {}
        for name in values.column_names:
            forms = (
                Conversion(self.db, name, source.aliases[it], cells[it], values[name]).sql()
                for it in self._origins(name, part, source)
            )
            if name == "#lent" and all(values[name].to_pylist()):
                completing = [layer.but(where=None) for layer in completing]
            elif form := next(filter(None, forms), None):
                columns[name] = form
            else:
                column = part.columns.get(name)
                heading = column.heading if column and column.heading else name.lstrip("#")
                raise InputError(
                    f"“{heading}” of {source.name} is written in a way that I can read in a file "
                    "but not in the database. Load a view in which it is one plain number, date "
                    "or status, or name it under leave_out in a mapping file."
                )
        return Layer(columns=columns), *(it for it in completing if it.columns or it.where)

    def _origins(self, name: str, part: Part, source: TableSource) -> Iterator[str]:
        roles = (name, *_MADE_FROM.get(name, ()))
        names = {_heading(it): it for it in source.kinds}
        for role in roles:
            if (column := part.columns.get(role)) and column.heading in names:
                yield names[column.heading]
        for heading, origin in names.items():
            mapped = any(place_of([heading], self.mapping.columns.get(it, ())) == 0 for it in roles)
            if mapped or any(match.column in roles for match in candidates(heading)):
                yield origin


def _heading(name: str) -> str:
    return " ".join(name.split())
