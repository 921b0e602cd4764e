"""The training loans counted in bands, for finding comparable loans and measuring drift."""

import json
from bisect import bisect_right
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from core.credit.model.default_model import DefaultModel, Values
from core.credit.model.fields import FIELDS
from core.credit.model.inputs import Flags, Input, Table, present
from core.credit.model.wording import shown
from core.credit.results import Comparables
from core.loans.engine.statistics import wilson
from core.query import Scalar
from core.value import Value

_ALIKE_IN = (
    "grade",
    "term",
    "fico",
    "annual_inc",
    "loan_amnt",
    "int_rate",
    "purpose",
    "dti",
    "home_ownership",
)
"""Comparable loans are narrowed in this order, for as long as enough remain."""
_ENOUGH_TO_COMPARE = 200
_BANDS = 6
_MISSING = -1


class Bands(Value):
    """One field's bands: a value each, or the stretches between edges, lower edge included."""

    name: str
    values: tuple[Scalar, ...] = ()
    edges: tuple[float, ...] = ()
    counts: tuple[int, ...] = ()
    """The last band of a field with `values` stands for any other value."""

    @cached_property
    def _positions(self) -> dict[Scalar, int]:
        return {value: band for band, value in enumerate(self.values)}

    def band(self, value: Scalar) -> int:
        if self.values:
            return self._positions.get(value, len(self.values))
        return bisect_right(self.edges, float(value))

    def words(self, band: int, currency: str | None) -> str:
        field = FIELDS[self.name]
        names = [shown(field, each, currency) for each in self.values or self.edges]
        if self.values:
            return [*names, "any other"][band]
        if band == 0:
            return f"under {names[0]}"
        if band == len(names):
            return f"{names[-1]} or more"
        return f"{names[band - 1]} to under {names[band]}"


class TrainingBands:
    """Holds counts by combination of bands, and no loan's own figures."""

    def __init__(self, bands: Sequence[Bands], cells: dict[str, NDArray[Any]]) -> None:
        self.bands = {each.name: each for each in bands}
        self._cells = cells

    @classmethod
    def count(cls, model: DefaultModel, fields: Table, defaulted: Flags) -> Self:
        banded = [_banded(model.inputs[name], fields[name]) for name in model.fields]
        codes = {bands.name: column for bands, column in banded if bands.name in _ALIKE_IN}
        cell = np.zeros(len(defaulted), dtype=np.int64)
        for column in codes.values():
            cell = np.unique(cell * (column.max() + 2) + column + 1, return_inverse=True)[1]
        first = np.unique(cell, return_index=True)[1]
        totals = {"loans": np.bincount(cell), "defaults": np.bincount(cell, defaulted).astype(int)}
        cells = {name: column[first].astype(np.int32) for name, column in codes.items()}
        return cls([bands for bands, _ in banded], cells | totals)

    @classmethod
    def load(cls, folder: Path) -> Self:
        bands = [Bands(**each) for each in json.loads((folder / "bands.json").read_bytes())]
        with np.load(folder / "cells.npz") as stored:
            return cls(bands, dict(stored))

    def save(self, folder: Path) -> None:
        bands = [each.model_dump() for each in self.bands.values()]
        (folder / "bands.json").write_text(json.dumps(bands), encoding="utf-8")
        np.savez_compressed(folder / "cells.npz", allow_pickle=False, **self._cells)

    def comparables(self, values: Values, currency: str | None) -> Comparables:
        loans = self._cells["loans"]
        rows, words = np.arange(len(loans)), []
        for name in _ALIKE_IN:
            if name in values:
                band = self.bands[name].band(values[name])
                narrower = rows[self._cells[name][rows] == band]
                if loans[narrower].sum() >= _ENOUGH_TO_COMPARE:
                    rows = narrower
                    words.append(f"{FIELDS[name].noun} {self.bands[name].words(band, currency)}")
        count, defaults = int(loans[rows].sum()), int(self._cells["defaults"][rows].sum())
        low, high = wilson(defaults, count)
        return Comparables(
            loans=count,
            defaults=defaults,
            default_rate=defaults / count,
            default_rate_low=low,
            default_rate_high=high,
            alike_in=", ".join(words) or "the whole book",
        )


def _banded(known: Input, column: NDArray[Any]) -> tuple[Bands, NDArray[np.int64]]:
    given = present(column)
    codes = np.full(len(column), _MISSING, dtype=np.int64)
    if known.seen:
        bands = Bands(name=known.name, values=known.seen)
        codes[given] = [bands.band(value) for value in column[given]]
    else:
        cuts = np.quantile(column[given], np.arange(1, _BANDS) / _BANDS, method="lower")
        digits = 3 if known.name == "fico" else 2
        edges = {edge for cut in cuts if (edge := float(f"{cut:.{digits}g}")) > known.low}
        # A field that is nearly always at its least, such as bankruptcies, splits just above it.
        above_least = column[given & (column > known.low)].min()
        bands = Bands(name=known.name, edges=tuple(sorted(edges or {above_least})))
        codes[given] = np.searchsorted(bands.edges, column[given], side="right")
    counts = np.bincount(codes[given], minlength=len(bands.values or bands.edges) + 1)
    return bands.but(counts=tuple(counts.tolist())), codes
