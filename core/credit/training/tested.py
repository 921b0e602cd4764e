"""The loans that a model was tested on, each scored by a fit that had not seen it."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from core.credit.model.card import CutOff
from core.credit.model.default_model import DefaultModel
from core.credit.model.inputs import Flags, Floats, Table, rows_of_each

_FILE = "tested.npz"
_TABLES = ("fields", "others", "traits")


@dataclass(frozen=True)
class ScoredLoans:
    probability: Floats
    defaulted: Flags
    month: Floats
    lent: Floats
    gain: Floats
    """Payments less the amount lent. NaN where the book cannot tell."""
    fields: Table
    others: Table
    traits: Table
    """The protected columns, by heading."""

    @classmethod
    def load(cls, folder: Path) -> Self:
        if (folder / "trial.npz").exists():
            return cls._of_format_1(folder)
        parts: dict[str, Any] = {name: {} for name in _TABLES}
        for key, column in _arrays(folder / _FILE).items():
            table, _, name = key.partition(" ")
            (parts[table] if name else parts)[name or key] = column
        return cls(**parts)

    @classmethod
    def _of_format_1(cls, folder: Path) -> Self:
        """It kept the validation model and its test loans, without their dates or payments."""
        arrays = _arrays(folder / "trial.npz")
        model = DefaultModel.load(folder / "twin")
        fields = {name: arrays[name] for name in model.inputs if name in arrays}
        probability, unknown = model.score(fields).probability, arrays["defaulted"] * np.nan
        return cls(probability, arrays["defaulted"], unknown, unknown, unknown, fields, {}, {})

    def where(self, rows: Flags) -> Self:
        return replace(self, **rows_of_each(vars(self), rows))

    def cut_off(self, approved: Flags, below: float | None) -> CutOff:
        paid = approved & ~np.isnan(self.gain)
        lent, gain = self.lent[paid].sum(), self.gain[paid].sum()
        return CutOff(
            below=below,
            approval_rate=approved.mean(),
            default_rate=self.defaulted[approved].mean(),
            realised_return=gain / lent if lent else None,
            net_gain=gain if lent else None,
        )

    def save(self, folder: Path) -> None:
        arrays = {name: held for name, held in vars(self).items() if name not in _TABLES}
        arrays |= {f"{it} {n}": c for it in _TABLES for n, c in getattr(self, it).items()}
        plain = {name: c.astype(str) if c.dtype == object else c for name, c in arrays.items()}
        np.savez_compressed(folder / _FILE, allow_pickle=False, **plain)


def _arrays(path: Path) -> dict[str, NDArray[Any]]:
    with np.load(path) as stored:
        return dict(stored)
