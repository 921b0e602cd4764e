"""The public pack: Lending Club's loans of 2007 to 2011, from R data files."""

import hashlib
import os
import warnings
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import pandas as pd
import rdata

from core.datasets.loadable import Progress
from core.loans.model.book import Provenance

PUBLIC = Provenance(
    origin="public", title="Lending Club public data (United States, US dollars)", currency="USD"
)
_FORMAT = 3
_OWN_WORDS = ("desc", "title", "emp_title", "url")
_FRACTIONS = ("int_rate", "revol_util")
_DATES = ("earliest_cr_line", "_d", "_date")
_OFF_POLICY = "Does not meet the credit policy. Status:"


def public_loans(paths: Sequence[Path], cache: Path, progress: Progress) -> pd.DataFrame:
    """The files are pinned by hash, so their layout is known and nothing has to be detected."""
    years: list[pd.DataFrame] = []
    for path in paths:
        progress("Reading the loans pack", len(years), len(paths))
        years.append(_cached_year(path, cache))
    progress("Reading the loans pack", len(paths), len(paths))
    return pd.concat(years, ignore_index=True)


def _cached_year(path: Path, cache: Path) -> pd.DataFrame:
    """Parsing R's format is the slow part of a pull, so an interrupted one keeps what it has."""
    kept = cache / f"{hashlib.sha256(path.read_bytes()).hexdigest()[:16]}-{_FORMAT}.parquet"
    with suppress(OSError, ValueError):
        return pd.read_parquet(kept)
    loans = _tidy(_read_rda(path))
    cache.mkdir(parents=True, exist_ok=True)
    draft = kept.with_suffix(f".{os.getpid()}.part")
    loans.to_parquet(draft)
    draft.replace(kept)
    return loans


def _read_rda(path: Path) -> dict[str, pd.Series]:
    """Only the columns that are kept get decoded. Borrowers' own words never are."""
    frame = rdata.parser.parse_file(path).object.value[0]
    converter = rdata.conversion.SimpleConverter(
        default_encoding="latin1", force_default_encoding=True
    )
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Missing constructor for R class")
        names = converter.convert(frame.attributes)["names"]
        return {
            str(name): pd.Series(converter.convert(column))
            for name, column in zip(names, frame.value, strict=True)
            if name not in _OWN_WORDS
        }


def _tidy(raw: dict[str, pd.Series]) -> pd.DataFrame:
    loans = {name: _typed(name, values) for name, values in raw.items() if values.notna().any()}
    loans |= {name: (loans[name] * 100).round(6) for name in _FRACTIONS}
    employed = raw["emp_length"].replace("< 1 year", "0").str.extract(r"(\d+)", expand=False)
    loans["emp_length"] = pd.to_numeric(employed).astype(float)
    status = raw["loan_status"].astype("str")
    loans["loan_status"] = status.str.removeprefix(_OFF_POLICY)
    loans["outside_credit_policy"] = status.str.startswith(_OFF_POLICY).map({True: "Y", False: "N"})
    return pd.DataFrame({name: values for name, values in loans.items() if values.notna().any()})


def _typed(name: str, values: pd.Series) -> pd.Series:
    if not pd.api.types.is_numeric_dtype(values):
        values = values.astype("str").replace("", None)
        try:
            return pd.to_numeric(values).astype(float)
        except ValueError:
            return pd.to_datetime(values, format="%b-%Y") if name.endswith(_DATES) else values
    numbers = values.astype(float)
    return pd.to_datetime(numbers, unit="D") if name.endswith(_DATES) else numbers
