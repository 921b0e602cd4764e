"""The finished loans of a book, cut down to what was known at application and how each ended."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from core.credit.model.fields import FIELDS, implied_grade
from core.credit.model.inputs import Flags, Floats, Table, rows_of

if TYPE_CHECKING:
    from core.loans.model.book import Book

_NOT_INPUTS = (
    "issue_d",
    "issue_year",
    "funded_amnt",
    "total_pymnt",
    "total_rec_prncp",
    "recoveries",
)
_IDENTIFYING = ("loan_amnt", "annual_inc", "dti", "term")


@dataclass(frozen=True)
class TrainingLoans:
    fields: Table
    """Only columns on the allow-list. The model is fitted on these alone."""
    defaulted: Flags
    month: Floats
    """Of issue, as year * 12 + month - 1: mid-year if only the year is known, else NaN."""
    lent: Floats
    repaid: Floats
    lost: Floats
    """Principal neither repaid nor recovered. Like `repaid`, NaN in a book without payments."""
    settled: Floats
    """The share of the loans issued in the same month that have finished."""

    @classmethod
    def of(cls, book: "Book") -> Self:
        wanted = [name for name in (*FIELDS, *_NOT_INPUTS) if name in book.columns]
        return cls.from_frame(book.frame([*wanted, "finished", "defaulted"]))

    @classmethod
    def from_frame(cls, frame: pd.DataFrame) -> Self:
        month = pd.Series(np.nan, index=frame.index)
        if "issue_d" in frame:
            issued = pd.to_datetime(frame["issue_d"])
            month = (issued.dt.year * 12 + issued.dt.month - 1).astype(float)
        elif "issue_year" in frame:
            month = frame["issue_year"] * 12 + 5.5
        finished = frame["finished"].to_numpy(dtype=bool)
        settled = frame["finished"].astype(float).groupby(month, dropna=False).transform("mean")
        frame = frame[finished]
        lent = _numbers(frame, "funded_amnt")
        lent = np.where(np.isnan(lent), _numbers(frame, "loan_amnt"), lent)
        repaid = _numbers(frame, "total_pymnt")
        principal = _numbers(frame, "total_rec_prncp") + np.nan_to_num(
            _numbers(frame, "recoveries")
        )
        return cls(
            fields=_application_fields(frame),
            defaulted=frame["defaulted"].to_numpy(dtype=bool),
            month=month.to_numpy(dtype=float)[finished],
            lent=lent,
            repaid=repaid,
            lost=np.maximum(lent - np.where(np.isnan(principal), repaid, principal), 0),
            settled=settled.to_numpy(dtype=float)[finished],
        )

    def __len__(self) -> int:
        return len(self.defaulted)

    def where(self, rows: Flags) -> Self:
        columns = {name: column[rows] for name, column in vars(self).items() if name != "fields"}
        return type(self)(fields=rows_of(self.fields, rows), **columns)

    def sample(self, most: int) -> Self:
        if len(self) <= most:
            return self
        return self.where(np.random.default_rng(0).permutation(len(self)) < most)

    def fingerprints(self) -> NDArray[np.uint64]:
        """A hash for each loan that is the same in any export, since books lack reliable ids."""
        columns = {name: self.fields[name].round(1) for name in _IDENTIFYING if name in self.fields}
        described = pd.DataFrame(columns | {"month": self.month})
        return np.asarray(pd.util.hash_pandas_object(described, index=False), dtype=np.uint64)


def _numbers(frame: pd.DataFrame, name: str) -> Floats:
    if name not in frame:
        return np.full(len(frame), np.nan)
    return pd.to_numeric(frame[name], errors="coerce").to_numpy(dtype=float, na_value=np.nan)


def _application_fields(frame: pd.DataFrame) -> Table:
    fields: Table = {}
    for name, field in FIELDS.items():
        if name not in frame:
            if name == "grade" and "sub_grade" in frame:
                grades = frame["sub_grade"].astype(object).map(lambda v: implied_grade(str(v)))
                fields[name] = _choices(grades)
        elif field.unit == "choice":
            fields[name] = _choices(frame[name])
        else:
            # Exports mark the unknown with -1 or 9999, and fractions turned percent carry dust.
            numbers = _numbers(frame, name).round(6)
            if name == "emp_length":  # an application gives whole years, up to "10+"
                numbers = np.minimum(np.floor(numbers), field.high)
            fields[name] = np.where(
                (numbers >= field.low) & (numbers <= field.high), numbers, np.nan
            )
    return fields


def _choices(column: "pd.Series[str]") -> NDArray[np.object_]:
    """One string object a level, so that millions of loans cost a pointer each."""
    codes, levels = pd.factorize(column)
    return np.array([*map(str, levels), ""], dtype=object)[codes]
