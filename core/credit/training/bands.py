"""The training loans counted in bands, for finding comparable loans and measuring drift."""

import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from core.credit.model.default_model import DefaultModel
from core.credit.model.fields import Field, FieldSet
from core.credit.model.inputs import Flags, Input, Table, measured, present
from core.credit.model.wording import shown
from core.credit.results import Comparables
from core.loans.engine.statistics import wilson
from core.query import Scalar
from core.value import Value

MISSING = -1
_FIRST_ALIKE_IN = ("product", "grade", "term", "fico", "annual_inc", "loan_amnt", "int_rate")
"""Comparable loans are narrowed by these and then by the strongest others, while enough remain."""
_MOST_ALIKE_IN = 9
_ENOUGH_TO_COMPARE = 200
_FEW_NUMBERS = 12


class FieldBands(Value):
    """One field's bands: a value each, or the stretches between edges, lower edge included."""

    name: str
    values: tuple[Scalar, ...] = ()
    edges: tuple[float, ...] = ()
    groups: tuple[float, ...] = ()
    """Special codes, whose bands come after the stretches."""
    counts: tuple[int, ...] = ()
    """The last band of a field with `values` stands for any other value."""

    @classmethod
    def of(cls, known: Input, column: NDArray[Any], most: int = 6, digits: int = 2) -> Self:
        bands = cls(name=known.name, values=known.seen)
        if not known.seen:
            numbers = measured(known.field, column)
            groups = tuple(code for code in known.field.groups if (column == code).any())
            per = 12 if known.field.monthly else 1  # round in the unit that is shown
            edges = _edges(numbers[~np.isnan(numbers)] / per, most, digits + (known.name == "fico"))
            bands = bands.but(edges=tuple(per * edge for edge in edges), groups=groups)
        return bands.but(counts=tuple(bands.count(column).tolist()))

    def places(self, column: NDArray[Any]) -> NDArray[np.intp]:
        if self.values:
            positions = {value: band for band, value in enumerate(self.values)}
            found = np.array([positions.get(it, len(positions)) for it in column.tolist()], int)
        else:
            found = np.searchsorted(self.edges, column, side="right")
            for place, code in enumerate(self.groups, start=len(self.edges) + 1):
                found[column == code] = place
        return np.where(present(column), found, MISSING)

    def count(self, column: NDArray[Any]) -> NDArray[np.intp]:
        places, size = self.places(column), len(self.values or self.edges) + 1 + len(self.groups)
        return np.bincount(places[places != MISSING], minlength=size)

    def words(self, band: int, field: Field, currency: str | None) -> str:
        names = [shown(field, each, currency) for each in self.values or self.edges]
        if self.values:
            return [*names, "any other"][band]
        if band > len(names):
            return shown(field, self.groups[band - len(names) - 1], currency)
        if not names:
            return "any value"
        if band == 0:
            return f"under {names[0]}"
        if band == len(names):
            return f"{names[-1]} or more"
        return f"{names[band - 1]} to under {names[band]}"


def _edges(numbers: NDArray[np.float64], most: int, digits: int) -> tuple[float, ...]:
    distinct, counts = np.unique(numbers, return_counts=True)
    if len(distinct) < 2:
        return ()
    if len(distinct) <= _FEW_NUMBERS:
        common = counts[::-1].cumsum()[::-1] >= len(numbers) / 50
        return tuple(distinct[1:][common[1:]].tolist()) or (distinct[1],)
    cuts = np.quantile(numbers, np.arange(1, most) / most, method="lower")
    edges = {edge for cut in cuts if (edge := float(f"{cut:.{digits}g}")) > distinct[0]}
    # A field that is nearly always at its least, such as bankruptcies, splits just above it.
    return tuple(sorted(edges or {distinct[1]}))


class TrainingBands:
    """Holds counts by combination of bands, and no loan's own figures."""

    def __init__(self, bands: Sequence[FieldBands], cells: dict[str, NDArray[Any]]) -> None:
        self.bands = {each.name: each for each in bands}
        self._cells = cells

    @classmethod
    def count(
        cls, model: DefaultModel, fields: Table, defaulted: Flags, strongest: Sequence[str]
    ) -> Self:
        bands = {name: FieldBands.of(model.inputs[name], fields[name]) for name in model.fields}
        order = dict.fromkeys((*_FIRST_ALIKE_IN, *strongest))
        alike_in = [name for name in order if name in bands and name != "sub_grade"]
        codes = {name: bands[name].places(fields[name]) for name in alike_in[:_MOST_ALIKE_IN]}
        cell = np.zeros(len(defaulted), dtype=np.int64)
        for column in codes.values():
            cell = np.unique(cell * (column.max() + 2) + column + 1, return_inverse=True)[1]
        first = np.unique(cell, return_index=True)[1]
        totals = {"loans": np.bincount(cell), "defaults": np.bincount(cell, defaulted).astype(int)}
        cells = {f"by {name}": column[first].astype(np.int32) for name, column in codes.items()}
        return cls(list(bands.values()), cells | totals)

    @classmethod
    def load(cls, folder: Path) -> Self:
        bands = [FieldBands(**each) for each in json.loads((folder / "bands.json").read_bytes())]
        with np.load(folder / "cells.npz") as stored:
            return cls(bands, dict(stored))

    def save(self, folder: Path) -> None:
        bands = [each.model_dump() for each in self.bands.values()]
        (folder / "bands.json").write_text(json.dumps(bands), encoding="utf-8")
        np.savez_compressed(folder / "cells.npz", allow_pickle=False, **self._cells)

    def comparables(
        self, fields: FieldSet, values: Mapping[str, NDArray[Any]], currency: str | None
    ) -> Comparables:
        """For the first application in `values`."""
        loans = self._cells["loans"]
        rows, words = np.arange(len(loans)), []
        keys = {key.removeprefix("by "): key for key in self._cells}  # format 1 has no "by"
        for name in dict.fromkeys((*_FIRST_ALIKE_IN, *keys)):
            if name in values and name in keys and name in self.bands:
                band = self.bands[name].places(values[name])[0]
                narrower = rows[self._cells[keys[name]][rows] == band]
                if band != MISSING and loans[narrower].sum() >= _ENOUGH_TO_COMPARE:
                    rows, field = narrower, fields[name]
                    words.append(f"{field.noun} {self.bands[name].words(band, field, currency)}")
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
