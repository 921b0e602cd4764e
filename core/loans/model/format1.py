"""A book of format 1, which had a fixed set of columns, as a semantic model."""

import datetime as dt
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from core.loans.model.bands import STANDARD_EDGES, band_dimension, band_labels
from core.loans.model.periods import GRAINS, period_dimension
from core.loans.model.roles import role_named
from core.loans.model.semantic import Column, DerivedDimension, SemanticModel
from core.loans.model.spellings import other_spellings

_STATISTICS = """
    SELECT path_in_schema, sum(stats_null_count),
        min(TRY_CAST(stats_min_value AS DOUBLE)), max(TRY_CAST(stats_max_value AS DOUBLE)),
        min(TRY_CAST(stats_min_value AS DATE)), max(TRY_CAST(stats_max_value AS DATE))
    FROM parquet_metadata({}) GROUP BY ALL"""


def upgraded(meta: dict[str, Any], loans_file: Path) -> SemanticModel:
    """Its file already holds every column under the name that it has now, and is not changed."""
    statistics = _statistics(loans_file)
    columns = {it.name: it for it in (_column(n, meta, statistics) for n in meta["columns"])}
    events = [columns[n].last for n in ("issue_d", "last_pymnt_d", "default_d") if n in columns]
    return SemanticModel(
        columns=tuple(columns.values()),
        derived=tuple(_derived(columns, meta)),
        rows=meta["rows"],
        currency=meta["currency"],
        latest=max(filter(None, events), default=None),
    )


def _statistics(path: Path) -> dict[str, tuple[Any, ...]]:
    import duckdb

    # A parameter would make DuckDB import pandas, which costs more than the whole answer.
    literal = "'" + str(path).replace("'", "''") + "'"
    try:
        with duckdb.connect() as db:
            return {row[0]: row[1:] for row in db.execute(_STATISTICS.format(literal)).fetchall()}
    except duckdb.Error:
        return {}  # the first question names the damage


def _column(stored: str, meta: dict[str, Any], statistics: dict[str, tuple[Any, ...]]) -> Column:
    if role := role_named(stored):
        column = role.column(stored)
    else:
        label = stored.replace("_", " ")
        column = Column(name=stored, heading=stored, label=label, type="category", words=(label,))
    values = tuple(meta["dimensions"].get(column.name, ()))
    spellings = other_spellings(values, column.name, meta["currency"], loans=True)
    if column.role == "status":
        aliases = meta.get("status_aliases", {}).items()
        spellings = {
            said: meant for said, meant in aliases if meant in values and said[0].isalpha()
        }
    blanks, low, high, first, last = statistics.get(column.name, (0, None, None, None, None))
    column = column.but(
        values=values,
        distinct=len(values),
        spellings=spellings,
        blanks=int(blanks or 0),
        words=tuple(dict.fromkeys((*column.words, stored.replace("_", " ")))),
    )
    if column.type == "date" and isinstance(first, dt.date):
        return column.but(first=first, last=last)
    return column.but(low=low, high=high) if column.type == "number" else column


def _derived(columns: dict[str, Column], meta: dict[str, Any]) -> Iterator[DerivedDimension]:
    held = meta["dimensions"]
    for grain in GRAINS:
        if grain in held and grain not in columns:
            yield period_dimension(grain, "issue_d", held[grain])
    for name, standard in STANDARD_EDGES.items():
        if name not in columns:
            continue
        # The edges were not stored, but the labels show which power of ten they were scaled by.
        labels = set(held.get(band_dimension(columns[name], standard, None).name, ()))
        scaled = [[edge * 10.0**power for edge in standard] for power in range(-8, 10)]
        unit = columns[name].unit
        fitting = [it for it in scaled if labels <= set(band_labels(it, unit, None, name))]
        yield band_dimension(columns[name], fitting[0] if len(fitting) == 1 else standard, None)
