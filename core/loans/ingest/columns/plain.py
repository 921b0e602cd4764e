"""The type of a column that has no role, from what it holds."""

import re

from core.loans.ingest.source.cells import ColumnCells
from core.loans.ingest.source.evidence import is_date_like
from core.loans.ingest.source.headings import expanded_words
from core.loans.ingest.source.naming import plain_unit
from core.loans.ingest.source.words import word_set
from core.loans.model.semantic import ColumnType
from core.text.amounts import read_number

_NEARLY_ALL = 0.95
_FEW = 12
_SAMPLE = 300
NO_NUMBER = r"^(none|nil|unknown|missing|not available|not applicable|#[a-z/0]+[!?]?)$"
_LONGEST_EXACT = 15


def plain_type(cells: ColumnCells, *, loans: bool) -> ColumnType:
    sample = [it for it in cells.evidence if not re.match(NO_NUMBER, it, re.IGNORECASE)]
    sample = sample[:: 1 + len(sample) // _SAMPLE]
    words = expanded_words(cells.heading)
    distinct, rows = int(cells.filled.sum()), int(cells.counts[cells.filled].sum())
    if not sample:
        return "category"
    if _are_dates(sample, named="date" in words):
        return "date"
    named_id = bool(words) and words[-1] in word_set("headings", "ids", "words")
    unique = distinct > max(_FEW, _NEARLY_ALL * rows)
    padded = any(re.fullmatch(rf"0[0-9]+|[0-9]{{{_LONGEST_EXACT + 1},}}", it) for it in sample)
    if unique and (named_id or padded) and all(re.fullmatch(r"[^\s.]+", it) for it in sample):
        return "id"
    if padded and not any("." in cell for cell in sample):
        return "category"
    # "2L" and "10K" are amounts only in a column of money, or of many such.
    lettered = distinct <= _FEW and plain_unit(cells.heading, loans=True) != "money"
    read = [_is_number(it) and not (lettered and it[-1].isalpha()) for it in sample]
    if all(read) or (distinct > _FEW and sum(read) >= _NEARLY_ALL * len(read)):
        return "number"
    coded = all(re.search("[0-9]", cell) and " " not in cell for cell in sample)
    return "id" if unique and coded and loans else "category"


def is_code(heading: str) -> bool:
    """Whether its numbers name things, as a branch's code or a PIN code does."""
    words = expanded_words(heading)
    return bool(words) and words[-1] in word_set("headings", "ids", "codes")


def _is_number(cell: str) -> bool:
    bare = re.sub(r"(?i)(?<=[0-9 ])dr\.?$", "", cell)
    return read_number(bare, ".") is not None or read_number(bare, ",") is not None


def _are_dates(sample: list[str], *, named: bool) -> bool:
    def is_date(cell: str) -> bool:
        if _is_number(cell) and not re.fullmatch(r"\d\d?\.\d\d?\.\d+", cell):
            return named and bool(re.fullmatch(r"(19|20)\d\d[01]\d[0-3]\d|[34]\d{4}", cell))
        financial_year = re.fullmatch(r"\d{4}-(1[3-9]|[2-9]\d)", cell)
        wordy = len(re.findall(r"[^\W\d_]{3,}", cell)) > 2
        return is_date_like(cell) and not financial_year and not wordy

    return sum(map(is_date, sample)) >= _NEARLY_ALL * len(sample)
