"""Builds a book that stays in a database: its model and its graph, and none of its rows."""

import json
import shlex
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import date
from pathlib import Path

import pyarrow as pa

from core.datasets.loadable import Progress
from core.errors import InputError
from core.loans.engine.graph_writing import write_graph
from core.loans.ingest.columns.statuses import status_doubts
from core.loans.ingest.loader import Unsettled
from core.loans.ingest.source.mapping import (
    SUFFIXES,
    Ambiguous,
    Mapping,
    OpenQuestion,
    draft_mapping,
    read_mapping,
)
from core.loans.ingest.storing import checks
from core.loans.ingest.storing.customising import customised, own_edges
from core.loans.ingest.storing.parts import Sql, quoted, workbench
from core.loans.ingest.storing.store import MAX_SNAPSHOTS
from core.loans.model.book import BOOK, GRAPH_FILE, SOURCE_FILE, Book, Facts, outcomes_among
from core.loans.model.measures import catalogue
from core.loans.model.semantic import Column, SemanticModel
from core.loans.settings import LoanSettings
from core.loans.warehouse.address import keep_secrets, parse_url, with_secrets, without_secrets
from core.loans.warehouse.book import VALUES_FILE, DatabaseBook
from core.loans.warehouse.connection import ChangedShape, Warehouse
from core.loans.warehouse.history import LiveLayers
from core.loans.warehouse.profile import profile
from core.loans.warehouse.reading import SAMPLED_ROWS, SampleReader, TableReading
from core.loans.warehouse.sampling import count_rows, write_loans
from core.loans.warehouse.settings import WarehouseSettings
from core.loans.warehouse.source import TableSource
from core.loans.warehouse.store import (
    DatabaseStore,
    reporting_dates,
    require_one_row_a_loan,
    require_same_shape,
    run_plain,
)
from core.storage.generations import Generation
from core.storage.home import Home
from core.storage.scratch import ScratchFolders

_MOST_CHANGED = 0.01


@dataclass
class TableLoader:
    home: Home
    settings: LoanSettings
    progress: Progress
    limits: WarehouseSettings = field(default_factory=WarehouseSettings)

    def load(self, address: str, table: str, paths: Sequence[Path]) -> tuple[str, ...]:
        if len(paths) > 1 or any(path.suffix.lower() not in SUFFIXES for path in paths):
            raise InputError("With --database, give no file but one mapping file.")
        mapping = read_mapping(paths[0]) if paths else Mapping()
        url = parse_url(address)
        warehouse = Warehouse(with_secrets(url, self.limits), self.limits.book_load_seconds)
        if (found := warehouse.locate(table)) is None:
            raise InputError(
                f"The database has no table or view “{table}” that this user can see. Name one in "
                "another schema as schema.table."
            )
        source = TableSource(url=without_secrets(url), within=found[0], table=found[1], kinds={})

        def way_to_settle(doubts: tuple[OpenQuestion, ...]) -> str:
            folder, header = self.home.path / "mappings", list(source.kinds)
            draft = draft_mapping(folder, source.table, mapping, doubts, header)
            again = f"munshi load loans --database URL {shlex.join(['--table', table, str(draft)])}"
            return f"Fill in the mapping file {draft} and run: {again}"

        with self._draft(warehouse, mapping, None) as (draft, reader):
            source = reader.allowed(source)
            try:
                facts = self._fill(draft, reader, reader.read(source), None)
            except Ambiguous as unsure:
                refusal = Unsettled(source.name, unsure.doubts, [])
                raise InputError(f"{refusal} {way_to_settle(unsure.doubts)}") from None
            if kept := keep_secrets(url):
                reader.lines.append(f"The password is kept in {kept}, and in no backup.")
        if unknown := facts.unknown_statuses:
            advice = way_to_settle(status_doubts(unknown))
            reader.lines.append(f"Default rates leave those loans out. {advice}")
        return tuple(reader.lines)

    def refresh(self, book: Book) -> None:
        """Reads the same columns again. The book serves as it was until that has worked."""
        assert isinstance(book, DatabaseBook)
        warehouse = book.connect(self.limits.book_load_seconds)
        require_same_shape(warehouse, book.table)
        source = book.table.but(typing=(), running=(), last_seen=())
        mapping = Mapping.model_validate(book.facts.mapping)
        with self._draft(warehouse, mapping, book) as (draft, reader):
            try:
                reading = reader.read(source)
            except Ambiguous as unsure:
                raise ChangedShape(unsure.doubts[0].question) from None
            for column in (it for it in book.model.columns if it.role and it.heading):
                if not reading.part.has(column.name):
                    raise ChangedShape(f"“{column.heading}” no longer holds the {column.label}")
            self._fill(draft, reader, reading, book)

    @contextmanager
    def _draft(
        self, warehouse: Warehouse, mapping: Mapping, base: DatabaseBook | None
    ) -> Iterator[tuple[Generation, SampleReader]]:
        base = base if base and base.model.noun == "loan" else None
        most = min(SAMPLED_ROWS, self.limits.book_sample)
        with (
            self.home.generations.build(BOOK) as draft,
            ScratchFolders(self.home.path / "scratch").folder() as work,
            workbench(work) as db,
        ):
            self.progress("Sampling the table", 0, 0)
            yield draft, SampleReader(warehouse, db, work, mapping, self.settings, base, most)

    def _fill(
        self,
        draft: Generation,
        reader: SampleReader,
        reading: TableReading,
        base: DatabaseBook | None,
    ) -> Facts:
        warehouse, provenance = reader.warehouse, reading.provenance
        source, model = _arranged(reader, reading)
        model = customised(model, reader.mapping, provenance.status_aliases)
        self.progress("Describing the table", 0, 0)
        most, sample = self.limits.book_sample, reader.folder / "sample"
        write_loans(warehouse, source, model, sample, most=most)
        store = DatabaseStore(warehouse, source, model, 0)
        model, values = profile(store, sample, model, own_edges(model, reader.mapping, base))
        catalogue(model)  # refuses a mapping's measure that the book cannot give
        statuses = model.by_name["status"].values if model.has("status") else ()
        kind = "book" if model.noun == "loan" else "table"
        provenance = provenance.but(
            title=f"Your {kind} ({source.name} in {warehouse.product})",
            mapping=reader.mapping.entries,
        )
        facts = Facts(
            **provenance.model_dump(),
            model=model,
            graph_outcomes=outcomes_among(statuses, self.settings, provenance.status_aliases),
            lineage=base.lineage if base else draft.name,
            replaces=base.facts.replaces if base else self.home.generations.current_name(BOOK),
        )
        draft.meta.update(facts.model_dump(mode="json"))
        (draft.path / SOURCE_FILE).write_text(source.model_dump_json(), encoding="utf-8")
        (draft.path / VALUES_FILE).write_text(json.dumps(values), encoding="utf-8")
        book = DatabaseBook(draft, self.settings)
        store = DatabaseStore(warehouse, source, book.model, self.limits.book_exact_loans)
        write_graph(book, draft.path / GRAPH_FILE, self.progress, store)
        if model.has("status"):
            counts = store.run(
                f'SELECT "status", COUNT(*) FROM {store.table(None, ["status"])} '
                'WHERE "status" IS NOT NULL GROUP BY 1 ORDER BY 2 DESC, 1'
            )
            reader.lines += reading.importer.statuses.described(
                dict(counts), facts.unknown_statuses
            )
        return facts


def _arranged(reader: SampleReader, reading: TableReading) -> tuple[TableSource, SemanticModel]:
    """With the columns of running loans, if it is such a book, and every column's type."""
    warehouse, source, part = reader.warehouse, reading.source, reading.part
    dates = _dates(reader, reading)
    columns, panel = dict(part.columns), len(dates) > 1
    typed = reader.db.sql(f"{part.query} LIMIT 0").to_arrow_table().schema
    types = {name: typed.field(name).type for name in columns}
    if part.is_live or panel:
        if part.has("loan_id"):
            require_one_row_a_loan(warehouse, source, dates)
        checks.require_one_unit(reader.db, part.query, columns, source.name)
        columns = _with_values(reader.db, part.query, columns)
        aliases = reading.provenance.status_aliases
        live = LiveLayers(columns, aliases, reader.mapping.revolving, panel)
        source = source.but(running=tuple(live.layers()), last_seen=tuple(live.last_seen()))
        changing = _changing(warehouse, source, columns, dates)
        columns = columns | {name: columns[name].but(kind="balance") for name in changing}
        columns |= live.described()
        types |= {name: _worked_out_type(it) for name, it in live.described().items()}
    model = SemanticModel(
        columns=tuple(columns.values()),
        rows=count_rows(warehouse, source.rows((), dates, None)),
        noun="loan" if any(column.role for column in columns.values()) else "row",
        currency=reading.provenance.currency,
        snapshots=tuple(dates) if part.is_live or panel else (),
    )
    return source.but(types={name: str(it) for name, it in types.items()}), model


def _dates(reader: SampleReader, reading: TableReading) -> list[date]:
    source, part = reading.source, reading.part
    found = reporting_dates(reader.warehouse, source, MAX_SNAPSHOTS) if part.has("as_of") else []
    dates = [day for day in found if day]
    if None in found and part.is_live:
        raise InputError(f"{source.name} has rows with no reporting date.")
    if len(dates) > MAX_SNAPSHOTS:
        raise InputError(
            f"{source.name} has over the limit of {MAX_SNAPSHOTS} reporting dates. Load a view of "
            "the month ends."
        )
    if len(dates) > 1 and not part.has("loan_id"):
        question = "it has no loan id, by which to follow a loan between reporting dates"
        raise Ambiguous(OpenQuestion(("columns", "loan_id"), question, "its heading"))
    if len(dates) > 1 and not reader.mapping.allow_gaps:
        checks.require_every_month(dates)
    return dates


def _with_values(db: Sql, rows: str, columns: dict[str, Column]) -> dict[str, Column]:
    """The sample holds every status and class, and the rules for live loans are made of them."""
    for name, column in columns.items():
        if column.type in ("category", "flag") and column.role:
            found = db.execute(f"SELECT DISTINCT {quoted(name)} FROM ({rows})").fetchall()
            columns[name] = column.but(values=tuple(it for (it,) in found if it is not None))
    return columns


def _changing(
    warehouse: Warehouse, source: TableSource, columns: dict[str, Column], dates: Sequence[date]
) -> list[str]:
    """The columns without a role that change from month to month, and so are no facts."""
    plain = [name for name, column in columns.items() if not column.role]
    if not plain or len(dates) < 2:
        return []
    before, after = (source.rows([*plain, "loan_id"], dates, day) for day in dates[-2:])
    shares = (f"AVG(CAST(a.{it} IS DISTINCT FROM b.{it} AS INT))" for it in map(quoted, plain))
    (changed,) = run_plain(
        warehouse,
        f"SELECT {', '.join(shares)} FROM ({before}) AS a JOIN ({after}) AS b USING (loan_id)",
    )
    return [name for name, it in zip(plain, changed, strict=True) if (it or 0) > _MOST_CHANGED]


def _worked_out_type(column: Column) -> pa.DataType:
    special = {"stage": pa.int64(), "prev_outstanding": pa.float64(), "loan_key": pa.string()}
    return special.get(column.name, pa.string() if column.type == "category" else pa.int64())
