"""The semantic model of a book in a database.

Bands and typical values come from a sample. Counts, ranges and lists of values are the table's.
"""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from core.errors import InputError
from core.loans.ingest.storing.describing import describe
from core.loans.model.semantic import Cell, Column, SemanticModel
from core.loans.model.sql import quoted
from core.loans.warehouse.store import DatabaseStore

MOST_NAMED = 20_000
"""The values of a category with no more than this are kept, so that questions can name them."""
_FEW_NUMBERS = 60
_MOST_FETCHED = 500_000


def profile(
    store: DatabaseStore,
    sample_file: Path,
    draft: SemanticModel,
    edges: Mapping[str, Sequence[float]],
) -> tuple[SemanticModel, dict[str, list[Cell]]]:
    """With the values of the categories that have too many for the model to list."""
    sample = pq.read_table(sample_file)
    facts: dict[str, dict[str, Any]] = {it.name: {} for it in draft.columns}
    held = {name: sample[name].unique().drop_null().to_pylist() for name in facts}
    if len(sample) < draft.rows:
        facts = _counted(store, draft)
        whole = _distinct(store, [it.name for it in draft.columns if _is_listed(it, held, sample)])
        others = {
            name: {*whole.get(name, ()), *it.pop("ends")} - {None, *held[name]}
            for name, it in facts.items()
        }
        pq.write_table(_with_values(sample, others), sample_file)
        held |= whole
    model = describe(sample_file, draft, edges)
    columns = tuple(it.but(**facts[it.name]) for it in model.columns)
    unlisted = (it.name for it in columns if it.type == "category" and not it.values)
    named = {name: held[name] for name in unlisted if len(held[name]) <= MOST_NAMED}
    return model.but(columns=columns, rows=draft.rows), named


def _is_listed(column: Column, held: Mapping[str, Sequence[object]], sample: pa.Table) -> bool:
    if column.type == "id" or column.name == "loan_key":
        return False
    if pa.types.is_floating(sample[column.name].type):
        return False
    most = _FEW_NUMBERS if column.type == "number" and column.role != "term" else MOST_NAMED
    return column.type == "date" or len(held[column.name]) <= most


def _counted(store: DatabaseStore, draft: SemanticModel) -> dict[str, dict[str, Any]]:
    """In one pass over the table."""
    figures = {}
    for column in draft.columns:
        name = quoted(column.name)
        figures[column.name, "blanks"] = f"COUNT(*) - COUNT({name})"
        if column.type in ("number", "date") and column.name != "loan_key":
            figures |= {(column.name, it): f"{it}({name})" for it in ("MIN", "MAX")}
        elif column.type == "id" and not column.role:  # it may be what names a row
            figures[column.name, "distinct"] = f"COUNT(DISTINCT {name})"
    (row,) = store.run(f"SELECT {', '.join(figures.values())} FROM {store.table(None, ())}")
    facts: dict[str, dict[str, Any]] = {it.name: {"ends": []} for it in draft.columns}
    for (name, fact), value in zip(figures, row, strict=True):
        if fact in ("MIN", "MAX"):
            facts[name]["ends"].append(value)
        else:
            facts[name][fact] = value
    return facts


def _distinct(store: DatabaseStore, names: Sequence[str]) -> dict[str, list[Any]]:
    if not names:
        return {}
    sets = ", ".join(f"({quoted(name)})" for name in names)
    rows = store.run(
        f"SELECT {', '.join(map(quoted, names))} FROM {store.table(None, names)} "
        f"GROUP BY GROUPING SETS ({sets}) LIMIT {_MOST_FETCHED}"
    )
    if len(rows) == _MOST_FETCHED:
        raise InputError(
            f"The table's categories have over {_MOST_FETCHED:,} values in all. Leave out those "
            "with the most, in a view or a mapping file."
        )
    return {name: [it[n] for it in rows if it[n] is not None] for n, name in enumerate(names)}


def _with_values(sample: pa.Table, others: Mapping[str, set[Any]]) -> pa.Table:
    """A model is made a column at a time, so the rows that are added need not be real loans."""
    length = max(map(len, others.values()))
    added = {name: [*it, *[None] * (length - len(it))] for name, it in others.items()}
    return pa.concat_tables([sample, pa.table(added, sample.schema)])
