"""A column as its distinct cells, so that each spelling is read once however often it occurs."""

import re
import unicodedata
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyarrow as pa
from numpy.typing import NDArray

_MISSING = frozenset(
    ("", "-", "--", "–", "—", ".", "?",
     "na", "n/a", "n.a.", "nan", "nat", "null", "<na>", "#n/a", "\\n")
)  # fmt: skip
_EXCEL_TEXT = re.compile(r"""="(.*)"|'([-0-9].*)""")
_INVISIBLE = re.compile("\x1b\\[[0-9;]*m|[\x00-\x1f\x7f-\x9f\u200b-\u200f\ufeff\ufffe\uffff]")
_EVIDENCE = 3_000

Floats = NDArray[np.float64]


def clean(cell: str) -> str:
    """Without padding or Excel's marks for text, and empty if it stands for no value."""
    if not cell.isprintable():
        cell = _INVISIBLE.sub("", " ".join(cell.split()))
    cell = cell.strip() if cell.isascii() else unicodedata.normalize("NFKC", cell).strip()
    if cell.startswith(("=", "'")) and (wrapped := _EXCEL_TEXT.fullmatch(cell)):
        cell = wrapped[1] or wrapped[2] or ""
    return "" if len(cell) <= 4 and cell.lower() in _MISSING else cell


@dataclass(frozen=True)
class ColumnCells:
    heading: str
    distinct: list[str]
    codes: NDArray[np.int32]
    """Each row's place in `distinct`."""

    @classmethod
    def of(cls, heading: str, chunks: Sequence[pa.Array]) -> "ColumnCells":
        coded = pa.chunked_array(chunks, pa.string()).dictionary_encode().combine_chunks()
        distinct = [clean(cell) for cell in coded.dictionary.to_pylist()]
        return cls(heading, distinct, coded.indices.to_numpy())

    @property
    def counts(self) -> NDArray[np.intp]:
        return np.bincount(self.codes, minlength=len(self.distinct))

    @property
    def evidence(self) -> list[str]:
        """Enough cells, from all through the column, to tell how it is written."""
        return [cell for cell in self.distinct[:: 1 + len(self.distinct) // _EVIDENCE] if cell]

    def numbers(self, read: Callable[[str], float | None]) -> Floats:
        """One for each distinct cell, with NaN for a blank or unreadable one."""
        return np.array([read(cell) if cell else None for cell in self.distinct], dtype=float)

    def texts(self, labels: Sequence[str | None]) -> pd.Series:
        """One for each row, given one for each distinct cell."""
        return pd.Series(pa.array(labels, pa.large_string()).take(self.codes), dtype="str")
