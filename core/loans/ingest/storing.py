"""Write tidy loans into a generation: the rows, their dimensions, and the facts about them."""

import math
from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from core.loans.model.book import LOANS_FILE, Facts, Outcomes, Provenance
from core.loans.model.dimensions import DIMENSIONS, Dimension, natural_order
from core.loans.settings import LoanSettings
from core.query import Scalar

_WHOLE_NUMBERS = ("term", "emp_length", "issue_year")
_EVENTS = ("issue_d", "last_pymnt_d", "default_d")
_ROW_GROUP = 250_000
_SOURCE_COLUMNS = {dimension.column for dimension in DIMENSIONS.values()}

Coded = tuple[pa.Array, tuple[Scalar, ...]]
"""A dimension's value for each loan, and its distinct values in order."""


def store_loans(
    loans: pd.DataFrame, provenance: Provenance, folder: Path, settings: LoanSettings
) -> Facts:
    """Columns have the book's names and types. Any other text column becomes a dimension."""
    columns = {str(name): _arrow(loans[name]) for name in loans if loans[name].notna().any()}
    coded = _dimensions(loans[list(columns)])
    table = pa.table(columns | {name: values for name, (values, _) in coded.items()})
    pq.write_table(table, folder / LOANS_FILE, row_group_size=_ROW_GROUP, store_schema=False)
    dimensions = {name: distinct for name, (_, distinct) in coded.items()}
    activity = [loans[name].max() for name in _EVENTS if name in columns]
    return Facts(
        **provenance.model_dump(),
        rows=len(loans),
        columns=tuple(columns),
        numbers=tuple(name for name in columns if pd.api.types.is_numeric_dtype(loans[name])),
        dimensions=dimensions,
        as_of=f"{max(activity):%Y-%m}" if {*_EVENTS[1:]} & {*columns} else None,
        graph_outcomes=Outcomes.among(
            dimensions.get("status", ()), settings, provenance.status_aliases
        ),
    )


def _arrow(column: pd.Series) -> pa.Array:
    values = pa.array(column, from_pandas=True)
    if column.name in _WHOLE_NUMBERS:
        return values.cast(pa.int32())
    if pd.api.types.is_datetime64_any_dtype(column):
        return values.cast(pa.date32(), safe=False)
    return values.cast(pa.float64()) if pd.api.types.is_numeric_dtype(column) else values


def _dimensions(loans: pd.DataFrame) -> dict[str, Coded]:
    found = {}
    for name, dimension in DIMENSIONS.items():
        if name == "year" and "issue_year" in loans:
            found[name] = _years(loans)
        elif dimension.column not in loans:
            continue
        elif dimension.edges:
            found[name] = _bands(loans[dimension.column], dimension)
        elif dimension.scale == "time":
            found[name] = _periods(loans[dimension.column], name)
        else:
            found[name] = _as_they_are(loans[dimension.column])
    for own in map(str, loans.select_dtypes(exclude=["number", "datetime"])):
        if own not in _SOURCE_COLUMNS:
            found[own] = _as_they_are(loans[own])
    return found


def _as_they_are(column: pd.Series) -> Coded:
    distinct = column.dropna().unique().tolist()
    held = map(int, distinct) if column.name in _WHOLE_NUMBERS else distinct
    return _arrow(column), tuple(sorted(held, key=natural_order))


def _years(loans: pd.DataFrame) -> Coded:
    """For books in which some or all loans have a year and no date."""
    years = loans["issue_year"]
    if "issue_d" in loans:
        years = loans["issue_d"].dt.year.fillna(years)
    return _as_they_are(years.rename("issue_year"))


def _periods(dates: pd.Series, name: str) -> Coded:
    if name == "year":
        return _as_they_are(dates.dt.year.rename("issue_year"))
    part = dates.dt.quarter if name == "quarter" else dates.dt.month
    codes, periods = pd.factorize(dates.dt.year * 100 + part, sort=True)
    shape = "{}-Q{}" if name == "quarter" else "{}-{:02}"
    return _labelled(codes, [shape.format(*divmod(int(period), 100)) for period in periods])


def _bands(values: pd.Series, dimension: Dimension) -> Coded:
    edges = np.array(dimension.edges, dtype=float)
    if dimension.unit == "money" and (median := values.median()) > 0:
        # A book in rupees, or of mortgages, gets the same round edges at its own magnitude.
        edges *= 10.0 ** round(math.log10(median / edges[1]))
    sign = "%" if dimension.unit == "%" else ""
    marks = [_short(edge) for edge in edges]
    between = [f"{low}-{high}{sign}" for low, high in pairwise(marks)]
    codes = np.where(values.isna(), -1, np.searchsorted(edges, values, side="right"))
    return _labelled(codes, [f"<{marks[0]}{sign}", *between, f"{marks[-1]}{sign}+"])


def _short(number: float) -> str:
    size, suffix = (1e6, "M") if number >= 1e6 else (1e3, "k") if number >= 1e3 else (1, "")
    return f"{number / size:g}{suffix}"


def _labelled(codes: np.ndarray, labels: Sequence[str]) -> Coded:
    indices = pa.array(codes.astype(np.int32), mask=codes < 0)
    held = tuple(labels[code] for code in np.unique(codes) if code >= 0)
    return pa.DictionaryArray.from_arrays(indices, pa.array(labels, pa.string())), held
