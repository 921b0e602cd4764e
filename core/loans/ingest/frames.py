"""Loans that are already typed, such as the public pack and the sample, as a part of a book."""

from pathlib import Path

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from core.loans.ingest.source.headings import candidates
from core.loans.ingest.source.naming import income_columns, plain_column, role_column
from core.loans.ingest.storing.parts import Part, rows_of
from core.loans.model.roles import role_named
from core.loans.model.semantic import Column, ColumnType


def frame_part(loans: pd.DataFrame, path: Path, headings: dict[str, str]) -> Part:
    """A column named for a role has that role. `path` is where the rows are put.

    `headings` has what a file would call some of them.
    """
    columns: dict[str, Column] = {}
    arrays = {}
    for heading in map(str, loans):
        values = loans[heading]
        if values.isna().all():
            continue
        if role := role_named(heading):
            said = headings.get(heading) or (heading if candidates(heading) else None)
            column = role_column(role, said) if said else role.column()
        else:
            column = plain_column(heading, _type_of(values), columns, loans=True)
        columns[column.name] = column
        arrays[column.name] = _array(values, column)
    if "monthly_inc" in columns and "annual_inc" in columns:
        columns["monthly_inc"], columns["annual_inc"] = income_columns(columns["monthly_inc"])
    pq.write_table(pa.table(arrays), path)
    dates = sorted(arrays["as_of"].unique().to_pylist()) if "as_of" in arrays else []
    return Part("the book", rows_of(path), columns, tuple(dates))


def _type_of(values: pd.Series) -> ColumnType:
    if pd.api.types.is_datetime64_any_dtype(values):
        return "date"
    return "number" if pd.api.types.is_numeric_dtype(values) else "category"


def _array(values: pd.Series, column: Column) -> pa.Array:
    array = pa.array(values, from_pandas=True)
    if _type_of(values) == "date":
        return array.cast(pa.date32(), safe=False)
    if _type_of(values) == "category" or column.type == "id":
        return array.cast(pa.string())
    whole = column.unit not in ("money", "percent") and (values.dropna() % 1 == 0).all()
    return array.cast(pa.int64() if whole else pa.float64())
