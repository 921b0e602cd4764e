"""A column as its distinct cells, so that each spelling is read once however often it occurs."""

import re
import unicodedata
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

_MISSING = frozenset(
    ("", "-", "--", "–", "—", ".", "?",
     "na", "n/a", "n.a.", "nan", "nat", "null", "<na>", "#n/a", "\\n")
)  # fmt: skip
_EXCEL_TEXT = re.compile(r"""="(.*)"|'([-0-9].*)""")
_INVISIBLE = re.compile("\x1b\\[[0-9;]*m|[\x00-\x1f\x7f-\x9f\u200b-\u200f\ufeff\ufffe\uffff]")
_EVIDENCE = 3_000
_ALREADY_CLEAN = r"^([0-9]+|[0-9A-Za-z][ -~]{3,}[!-~])$"
_USUAL_NUMBER = r"^-?([0-9]{1,15}|[1-9][0-9]{0,2}(,[0-9]{2,3}){0,3},[0-9]{3})(\.[0-9]+)?$"
_DASH = r"^\s*(₹|Rs\.?)?\s*[-–—]{1,2}\s*$"

Floats = NDArray[np.float64]
Mask = NDArray[np.bool_]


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
    raw: pa.Array
    """The distinct cells, as the file has them."""
    codes: NDArray[np.int32]
    """Each row's place among them."""

    @classmethod
    def of(cls, heading: str, chunks: Sequence[pa.Array]) -> "ColumnCells":
        coded = pa.chunked_array(chunks, pa.string()).dictionary_encode().combine_chunks()
        return cls(heading, coded.dictionary, coded.indices.to_numpy())

    @cached_property
    def cleaned(self) -> pa.Array:
        odd = pc.invert(pc.match_substring_regex(self.raw, _ALREADY_CLEAN))
        mended = pa.array(map(clean, self.raw.filter(odd).to_pylist()), pa.string())
        return pc.replace_with_mask(self.raw, odd, mended)

    @cached_property
    def distinct(self) -> list[str]:
        return list(self.cleaned.to_pylist())

    @cached_property
    def counts(self) -> NDArray[np.intp]:
        return np.bincount(self.codes, minlength=len(self.raw))

    @cached_property
    def filled(self) -> Mask:
        return self.matching(".")

    @cached_property
    def dashes(self) -> Mask:
        """An accountant writes nought so."""
        return np.asarray(pc.match_substring_regex(self.raw, _DASH), dtype=bool)

    @cached_property
    def evidence(self) -> list[str]:
        """Enough cells, from all through the column, to tell how it is written."""
        places = np.arange(0, len(self.raw), 1 + len(self.raw) // _EVIDENCE)
        return [cell for cell in self.cleaned.take(places).to_pylist() if cell]

    def matching(self, pattern: str) -> Mask:
        found = pc.match_substring_regex(self.cleaned, pattern, ignore_case=True)
        return np.asarray(found, dtype=bool)

    def share(self, among: Mask) -> float:
        """Of the rows that are not blank."""
        return float(
            self.counts[among & self.filled].sum() / max(1, self.counts[self.filled].sum())
        )

    def numbers(self, read: Callable[[str], float | None], *, usual: bool = False) -> Floats:
        """One for each distinct cell, with NaN for a blank or unreadable one.

        With `usual`, cells such as 1,23,456.50 are read all at once, and `read` gets the rest.
        """
        values = np.full(len(self.raw), np.nan)
        quick = self.matching(_USUAL_NUMBER) & usual
        values[quick] = pc.replace_substring(self.cleaned.filter(quick), ",", "").cast(pa.float64())
        slow = self.filled & ~quick
        values[slow] = np.array(list(map(read, self.cleaned.filter(slow).to_pylist())), dtype=float)
        return values

    def texts(self, labels: Sequence[str | None]) -> pa.Array:
        """One for each row, given one for each distinct cell."""
        return pa.array(labels, pa.string()).take(self.codes)

    def decoded(self, meanings: Mapping[str, str]) -> "ColumnCells":
        """With each of the file's codes replaced by what it stands for."""
        known = {code.casefold(): meant for code, meant in meanings.items()}
        cells = [known.get(cell.casefold(), cell) for cell in self.distinct]
        return ColumnCells(self.heading, pa.array(cells, pa.string()), self.codes)


def typed(values: Floats, *, whole: bool) -> pa.Array:
    """With `whole`, as integers if they all are."""
    array = pa.array(values, from_pandas=True)
    return array.cast(pa.int64()) if whole and not np.nansum(values % 1) else array
