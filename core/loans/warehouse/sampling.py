"""The bounded samples that leave the database: cells to learn from, and loans to train on."""

from collections.abc import Collection, Iterator, Sequence
from pathlib import Path

import duckdb
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from core.errors import InputError
from core.loans.ingest.storing.live import LOAN_KEY
from core.loans.model.semantic import SemanticModel
from core.loans.model.sql import literal, quoted
from core.loans.warehouse.connection import Row, Warehouse
from core.loans.warehouse.conversions import FEW_VALUES
from core.loans.warehouse.source import TableSource
from core.loans.warehouse.store import run_plain
from core.loans.warehouse.translation import Translator

_ODD_ROWS = 2_000
_ROUNDS = 12
_HASHES = 16**8
_UNDERSHOOT = 0.95
"""So that the limit, which would cut off the last rows of the table, is seldom reached."""
_TYPES = {"whole": pa.int64(), "date": pa.date32(), "text": pa.string()}


def count_rows(warehouse: Warehouse, rows: str) -> int:
    return int(run_plain(warehouse, f"SELECT COUNT(*) FROM ({rows}) AS counted")[0][0])


def sample_cells(warehouse: Warehouse, source: TableSource, total: int, most: int) -> pa.Table:
    """Under the table's own headings. A table of no more than `most` rows is taken whole."""
    return _cells(warehouse, source, f"RANDOM() < {most / total!r}" if total > most else None, most)


def with_odd_cells(warehouse: Warehouse, source: TableSource, sample: pa.Table) -> pa.Table:
    """Adds rows with what a random sample misses: a rare status, or a code such as 9999."""
    for _ in range(_ROUNDS):
        tests = [it for name, cell in source.aliases.items() for it in _unlike(cell, sample[name])]
        odd = _cells(warehouse, source, " OR ".join(tests) or "FALSE", _ODD_ROWS)
        sample = pa.concat_tables([sample, odd])
        if len(odd) < _ODD_ROWS:
            break
    return sample


def write_loans(
    warehouse: Warehouse,
    source: TableSource,
    model: SemanticModel,
    path: Path,
    *,
    most: int,
    months: bool = False,
) -> int:
    """Up to `most` loans, each once, or with `months` in every snapshot. Returns the rows."""
    among = _some_loans(model, _UNDERSHOOT * most / model.rows) if model.rows > most else None
    rows = source.rows(source.types, model.snapshots, "all" if months else None, among)
    schema = pa.schema({name: pa.type_for_alias(it) for name, it in source.types.items()})
    limit = most * len(model.snapshots) if months else most
    statement = f"SELECT {', '.join(map(quoted, schema.names))} FROM ({rows}) AS t LIMIT {limit}"

    def write(batches: Iterator[list[Row]]) -> None:
        with pq.ParquetWriter(path, _keyed(schema.empty_table()).schema) as writer:
            for batch in batches:
                writer.write_table(_keyed(_table(batch, schema)))

    warehouse.stream(Translator(warehouse.dialect).bound(statement), write)
    return int(pq.read_metadata(path).num_rows)


def _keyed(loans: pa.Table) -> pa.Table:
    """In the database a loan's key is its id. In a book's files it is a number."""
    if "loan_key" not in loans.column_names:
        return loans
    with duckdb.connect() as db:
        keys = db.from_arrow(loans.select(["loan_id"])).select(LOAN_KEY).to_arrow_table()
    return loans.drop_columns("loan_key").append_column("loan_key", keys.column(0))


def _some_loans(model: SemanticModel, share: float) -> str:
    """The same loans each time, with every loan of their borrowers, since those affect an NPA."""
    if not model.has("loan_id"):
        return f"RANDOM() < {share!r}"
    key = "COALESCE(borrower_id, loan_id)" if model.has("borrower_id") else "loan_id"
    return f"MD5({key}) < {literal(f'{int(share * _HASHES):08x}')}"


def _cells(warehouse: Warehouse, source: TableSource, where: str | None, most: int) -> pa.Table:
    schema = pa.schema({name: _TYPES.get(it, pa.float64()) for name, it in source.kinds.items()})
    picked = ", ".join(source.aliases.values())
    rows = run_plain(warehouse, f"SELECT {picked} FROM ({source.cells(where)}) AS t LIMIT {most}")
    cells = _table(rows, schema)
    for name in (it for it, kind in source.kinds.items() if kind in ("number", "single")):
        if pc.any(pc.invert(pc.is_finite(cells[name]))).as_py():
            raise InputError(
                f"“{name}” of {source.name} holds NaN or infinity, which would spoil every total. "
                "Load a view that has NULL there."
            )
    return cells


def _table(rows: Sequence[Collection[object]], schema: pa.Schema) -> pa.Table:
    columns = list(zip(*rows, strict=True)) or [()] * len(schema)
    arrays = [pa.array(it, field.type) for it, field in zip(columns, schema, strict=True)]
    return pa.Table.from_arrays(arrays, schema=schema)


def _unlike(cell: str, seen: pa.ChunkedArray) -> Iterator[str]:
    values = seen.unique().drop_null()
    if not seen.null_count:
        yield f"{cell} IS NULL"
    if not len(values):
        yield f"{cell} IS NOT NULL"
    elif len(values) <= FEW_VALUES:
        yield f"{cell} NOT IN ({', '.join(map(literal, values.to_pylist()))})"
    elif not pa.types.is_string(values.type):
        low, high = (literal(end(values).as_py()) for end in (pc.min, pc.max))
        yield f"{cell} NOT BETWEEN {low} AND {high}"
        if pa.types.is_floating(values.type) and values.equals(pc.round(values)):
            yield f"{cell} <> ROUND({cell})"
