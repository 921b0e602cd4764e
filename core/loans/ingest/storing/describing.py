"""The semantic model of stored rows: each column's values and spread, its bands and its periods."""

import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
from numpy.typing import NDArray

from core.loans.ingest.source.meanings import flag_meaning
from core.loans.ingest.source.naming import words_of
from core.loans.ingest.source.words import fold
from core.loans.ingest.storing.live import ORDERS
from core.loans.model.bands import (
    CIBIL_EDGES,
    STANDARD_EDGES,
    at_magnitude,
    band_dimension,
    round_edges,
)
from core.loans.model.periods import GRAINS, period_dimension, period_of
from core.loans.model.semantic import Cell, Column, DerivedDimension, SemanticModel
from core.loans.model.spellings import other_spellings

MAX_LISTED = 500
_FEW_NUMBERS = 30
_FEWEST_BANDED = 13
_FEWEST_FOR_OWN_BANDS = 100
_MOST_IN_A_BAND, _MOST_IN_AN_END_BAND = 0.5, 0.3
_EVENTS = ("issue_d", "last_pymnt_d", "default_d", "closure_d")
_CLASS_ORDER = ("standard", "std", "regular", "sma", "sub", "ss", "npa", "d", "loss")


def natural_order(value: Cell) -> list[tuple[float, str]]:
    """A sort key that puts A2 before A10."""
    if not isinstance(value, str):
        return [(value, "")]
    parts = re.findall(r"([0-9]+(?:\.[0-9]+)?)|([^0-9]+)", value)
    return [(float(number), "") if number else (float("inf"), text) for number, text in parts]


def describe(
    path: Path, draft: SemanticModel, own_edges: Mapping[str, Sequence[float]]
) -> SemanticModel:
    """Complete a model from its loans' file, which is read a column at a time."""
    file = pq.ParquetFile(path)
    loans = draft.noun == "loan"
    main_date = _main_date(draft)
    columns: list[Column] = []
    derived: list[DerivedDimension] = []
    has_ntc = draft.has("ntc") and pc.max(file.read(["ntc"])["ntc"]).as_py() == 1
    for column in draft.columns:
        cells = file.read([column.name])[column.name]
        unused = column.role == "ntc" and not has_ntc
        if unused or (cells.null_count == len(cells) and column.heading and not column.values):
            continue
        column = _described(column, cells)
        if column.type == "category":
            others = other_spellings(column.values, column.name, draft.currency, loans=loans)
            column = column.but(spellings=others | column.spellings)
        columns.append(column)
        if column.name == main_date:
            derived[:0] = _periods(column, cells)
        elif edges := own_edges.get(column.name) or _edges(column, cells, draft.currency):
            ntc = has_ntc and column.role == "fico"
            derived.append(band_dimension(column, edges, draft.currency, ntc=ntc))
    events = [it.last for it in columns if it.last and (it.role in _EVENTS or it.name == main_date)]
    names = {column.name for column in columns}
    return draft.but(
        columns=tuple(_with_own_words_first(columns)),
        derived=tuple(it for it in derived if it.name not in names),
        rows=file.metadata.num_rows,
        latest=draft.snapshots[-1] if draft.snapshots else max(events, default=None),
    )


def _main_date(model: SemanticModel) -> str | None:
    if model.noun == "loan":
        return "issue_d" if model.has("issue_d") else None
    dates = [column.name for column in model.columns if column.type == "date"]
    return next((name for name in dates if "birth" not in name and name != "dob"), None)


def _described(column: Column, cells: pa.ChunkedArray) -> Column:
    distinct = cells.unique().drop_null()
    column = column.but(distinct=len(distinct), blanks=cells.null_count)
    if column.type == "date":
        return column.but(first=pc.min(distinct).as_py(), last=pc.max(distinct).as_py())
    if column.type == "number" and len(distinct):
        numbers = cells.drop_null().to_numpy()
        low, median, high = map(float, (numbers.min(), np.median(numbers), numbers.max()))
        column = column.but(low=low, median=median, high=high)
    few = _FEW_NUMBERS if column.type == "number" and column.role != "term" else MAX_LISTED
    if column.type == "id" or len(distinct) > few or pa.types.is_floating(cells.type):
        return column.but(values=())
    # The model may come with values that only earlier snapshots hold.
    values = _in_order(column, {*distinct.to_pylist(), *column.values})
    said = {flag_meaning(str(value)): value for value in values}
    if column.type == "flag" and column.heading is None:
        return column.but(values=(0, 1), yes=1)
    if set(said) == {"yes", "no"} and len(values) == 2 and not column.role:
        column = column.but(type="flag", unit="none")
    if column.type == "flag":
        column = column.but(yes=said.get("yes", column.yes))
    spellings = {said: meant for said, meant in column.spellings.items() if meant in values}
    return column.but(values=values, distinct=len(values), spellings=spellings)


def _in_order(column: Column, values: set[Cell]) -> tuple[Cell, ...]:
    if column.role in ORDERS:
        return ORDERS[column.role]
    ordered = sorted(values, key=natural_order)
    if column.role == "asset_class":
        ordered.sort(key=_class_rank)
    return tuple(ordered)


def _class_rank(value: Cell) -> int:
    ranks = (n for n, start in enumerate(_CLASS_ORDER) if fold(str(value)).startswith(start))
    return next(ranks, len(_CLASS_ORDER))


def _periods(column: Column, cells: pa.ChunkedArray) -> Iterator[DerivedDimension]:
    months = sorted({(date.year, date.month) for date in cells.unique().drop_null().to_pylist()})
    for grain in GRAINS:
        values = dict.fromkeys(period_of(grain, *month) for month in months)
        yield period_dimension(grain, column.name, values)


def _edges(column: Column, cells: pa.ChunkedArray, currency: str | None) -> Sequence[float]:
    if column.type != "number" or column.internal or column.role == "dpd" or not column.distinct:
        return ()
    if column.role == "fico":
        indian = currency == "INR" or "cibil" in fold(column.heading or "")
        return CIBIL_EDGES if indian else STANDARD_EDGES["fico"]
    numbers = cells.drop_null().to_numpy()
    if standard := STANDARD_EDGES.get(column.role or ""):
        edges = at_magnitude(standard, column.median or 0) if column.unit == "money" else standard
        if column.distinct < _FEWEST_BANDED or (currency != "INR" and _suit(edges, numbers)):
            return edges
    if column.distinct < _FEWEST_BANDED:
        return ()
    if column.low == 0:
        numbers = numbers[numbers > 0]  # most loans have no fee, no arrears and no recovery
    sixths = np.quantile(numbers, np.arange(1, 6) / 6).tolist()
    edges = round_edges(sixths, whole=pa.types.is_integer(cells.type))
    return [edge for edge in edges if edge > (column.low or 0)] or edges


def _suit(edges: Sequence[float], numbers: NDArray[np.float64]) -> bool:
    if len(numbers) < _FEWEST_FOR_OWN_BANDS:
        return True
    places = np.searchsorted(edges, numbers, side="right")
    shares = np.bincount(places, minlength=len(edges) + 1) / len(numbers)
    return bool(shares.max() <= _MOST_IN_A_BAND and shares[[0, -1]].max() <= _MOST_IN_AN_END_BAND)


def _with_own_words_first(columns: list[Column]) -> Iterator[Column]:
    """A word that is one column's heading does not also stand for another, as "zone" might."""
    headed = {word for it in columns if it.heading for word in words_of(it.heading)}
    for column in columns:
        own = words_of(column.heading) if column.heading else ()
        yield column.but(words=tuple(w for w in column.words if w in own or w not in headed))
