"""From a table to the cells of its columns, without the rows that are totals, notes or headings."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from core.documents.tables.delimited import Row
from core.documents.tables.table import Table
from core.errors import InputError
from core.loans.ingest.source.cells import ColumnCells, clean
from core.loans.ingest.source.headings import candidates
from core.loans.ingest.source.report import FileReport
from core.loans.ingest.source.spool import Spool
from core.text.amounts import read_number

_MISALIGNED, _A_TOTAL, _A_NOTE = (
    "more cells than the header",
    "a total",
    "a section heading or note",
)
_CHUNK_CELLS = 500_000
_SAMPLED_BLOCKS = 6
_MOST_SKIPPED = 0.5
_MOST_NOTES = 10_000
_KEY_ROLES = ("status", "default_flag", "repaid_flag", "loan_id")
_TOTAL = re.compile(r"\b(?:(?:sub-?)?totals?|sum|summe|gesamt\w*|average|count)\b", re.IGNORECASE)
_ONLY_TOTAL = re.compile(r"\W*(?:grand |sub-? ?)?(?:totals?|sum|summe|gesamt)\W*", re.IGNORECASE)
_TOTAL_OF = re.compile(r"\btotals?\W*$|^\W*(?:sub-? ?)?totals? ?(?:for |of |[-:])", re.IGNORECASE)
_SUMMARIES = frozenset(("sum", "summe", "gesamt", "average", "count"))
_RULE = re.compile(r"[-=_*\s]+")


@dataclass
class Gathered:
    table: Table
    spool: Spool
    places: Sequence[int]
    """The columns that were taken."""
    lines: NDArray[np.int64] = field(default_factory=lambda: np.empty(0, np.int64))
    totals: list[Row] = field(default_factory=list)
    remarks: list[tuple[int, str]] = field(default_factory=list)
    """The notes and section headings among and under the rows, each with its line."""

    @property
    def notes(self) -> tuple[str, ...]:
        return (*self.table.notes, *(text for _, text in self.remarks))

    def cells(self, place: int) -> ColumnCells:
        heading = self.table.header[place] or f"Column {place + 1}"
        return ColumnCells.of(heading, self.spool.read(place))

    def sample(self, place: int) -> ColumnCells:
        """Some thousands of rows, from all through the file."""
        blocks = self.spool.read(place, most=_SAMPLED_BLOCKS)
        return ColumnCells.of(self.table.header[place], blocks)


def gather(
    table: Table,
    places: Sequence[int],
    spool: Spool,
    report: FileReport,
    counted: Callable[[int], None],
) -> Gathered:
    gathered = Gathered(table, spool, places)
    width, lines = len(table.header), [gathered.lines]
    rows = _data_rows(gathered, report)
    while True:
        # Rows that were kept as lists would have the garbage collector look at each, many times.
        flat: list[str] = []
        numbers = []
        for line, row in islice(rows, max(100, _CHUNK_CELLS // width)):
            flat += row
            numbers.append(line)
        if not numbers:
            break
        cells = pa.array(flat, pa.string())
        for place in places:
            spool.append(place, cells.take(np.arange(place, len(cells), width)))
        lines.append(np.array(numbers, np.int64))
        counted(len(numbers))
    gathered.lines = np.concatenate(lines)
    report.skip("blank", table.blank_rows)
    # A few bad rows are skipped and reported. Many mean that the file has been misread.
    if report.skipped[_MISALIGNED] > max(2, _MOST_SKIPPED * len(gathered.lines)):
        raise InputError(
            f"{table.name}: too many rows do not line up with the header. Is the separator "
            f"inside cells that are not quoted? {' '.join(report.reasons())}"
        )
    return gathered


def _data_rows(gathered: Gathered, report: FileReport) -> Iterator[Row]:
    header = gathered.table.header
    width = len(header)
    keys = [
        place
        for place in gathered.places
        if any(it.column in _KEY_ROLES for it in candidates(header[place]))
    ]
    key, other, second = keys[0] if keys else 0, keys[-1] if keys else 0, min(1, width - 1)
    for line, cells in gathered.table.rows():
        # Nearly every row passes this test, which keeps the reasons below off the hot path.
        lead = cells[0][:1].isalnum() and cells[second].strip() and cells[key].strip()
        if lead and cells[other] and len(cells) == width and cells[key].strip() != header[key]:
            first = cells[0].lower()
            if "total" not in first + cells[second].lower() and first not in _SUMMARIES:
                yield line, cells
                continue
        if not (reason := _not_data(cells, header, keys)):
            yield line, cells
            continue
        report.skip(reason, 1, line)
        if reason == _A_TOTAL:
            gathered.totals.append((line, cells))
        if reason != _MISALIGNED and len(gathered.remarks) < _MOST_NOTES:
            text = " ".join(filter(None, map(str.strip, cells)))
            gathered.remarks += [(line, text[:200])] * (reason == _A_NOTE or _filled(cells) < 3)


def _filled(cells: list[str]) -> int:
    return sum(bool(cell.strip()) for cell in cells)


def _not_data(cells: list[str], header: list[str], keys: list[int]) -> str | None:
    filled = [cell for cell in map(str.strip, cells) if cell]
    words = [cell for cell in filled if clean(cell) and read_number(clean(cell)) is None]
    keyless = not any(clean(cells[place]) for place in keys)
    if [" ".join(cell.split()) for cell in cells] == header:
        return "a repeated header"
    if len(filled[0]) > 2 and all(map(_RULE.fullmatch, filled)):
        return "a ruled line"
    if len(filled) == 1 and words and (len(header) > 2 or ":" in words[0]):
        return _A_TOTAL if _ONLY_TOTAL.match(words[0]) else _A_NOTE
    whole = len(filled) == len(header) or (keys and all(clean(cells[place]) for place in keys))
    if not whole and len(words) <= 3 and any(map(_TOTAL_OF.search, words)):
        return _A_TOTAL
    if words and _TOTAL.search(words[0]) and words[0] in filled[:2]:
        # A borrower may be called Total Fitness, but has an id, a status and most other cells.
        sparse = len(words) == 1 and len(filled) < len(header)
        in_a_key = "total" in words[0].lower() and words[0] in (cells[p].strip() for p in keys)
        label = words[0] == filled[0] and _TOTAL_OF.search(words[0])
        if in_a_key or (label and len(words) == 1) or (keyless if keys else sparse):
            return _A_TOTAL
    if keys and keyless and not words and not cells[0].strip() and len(filled) < len(header) / 2:
        return _A_TOTAL
    if keys and keyless and len(header) > 2 and not re.search("[1-9]", "".join(cells)):
        return _A_NOTE  # such as a row of units under the header
    if len(header) > 7 and len(filled) <= 3 and ":" in filled[0] and words:
        return _A_NOTE
    return _MISALIGNED if len(cells) > len(header) else None
