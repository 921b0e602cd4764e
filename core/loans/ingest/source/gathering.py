"""From a table to the cells of the columns that matter, without the rows that are not loans."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import islice
from operator import itemgetter

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from core.documents.tables.table import Table
from core.errors import InputError
from core.loans.ingest.source.cells import clean
from core.loans.ingest.source.headings import kinds, match
from core.loans.ingest.source.mapping import Ambiguous, Mapping, OpenQuestion
from core.loans.ingest.source.report import FileReport
from core.loans.ingest.columns.statuses import STATUS_CHOICES
from core.text.prose import listed

OUTCOME_COLUMNS = ("loan_status", "default_flag", "repaid_flag")
_MISALIGNED = "more cells than the header"
_NO_STATUS = "no status"
_CHUNK = 10_000
_MOST_SKIPPED = 0.5
_TOTAL = re.compile(r"\b(?:(?:sub-?)?totals?|sum|summe|gesamt\w*|average|count)\b", re.IGNORECASE)
_ONLY_TOTAL = re.compile(r"\W*(?:grand |sub-? ?)?(?:totals?|sum|summe|gesamt)\W*", re.IGNORECASE)


@dataclass(frozen=True)
class Gathered:
    headings: dict[str, str]
    chunks: dict[str, list[pa.Array]]
    lines: NDArray[np.int64]
    notes: tuple[str, ...]


def place_columns(table: Table, mapping: Mapping) -> dict[str, int]:
    """Where each of the book's columns is. The mapping comes first, then the best synonym."""
    folded = [heading.casefold() for heading in table.header]
    places: dict[str, int] = {}
    for name, headings in mapping.headings.items():
        wanted = (" ".join(heading.split()).casefold() for heading in headings)
        if found := [folded.index(heading) for heading in wanted if heading in folded]:
            places[name] = found[0]
    settled = {*places, *(name for name, headings in mapping.headings.items() if not headings)}
    if settled.intersection(OUTCOME_COLUMNS):
        settled.update(OUTCOME_COLUMNS)
    rivals = defaultdict(list)
    for place, heading in enumerate(table.header):
        if (it := match(heading)) and it.column not in settled and place not in places.values():
            rivals[it.column].append((it.rank, place))
    doubts = []
    for name, ranked in rivals.items():
        best = [place for rank, place in ranked if rank == min(ranked)[0]]
        needed = name in OUTCOME_COLUMNS and "loan_status" not in rivals
        if len(best) == 1 or _are_alike(table, best):
            places[name] = best[0]
        elif kinds()[name] != "helper" or needed:
            names = listed([f"“{table.header[place]}”" for place in best], last="or")
            doubts.append(
                OpenQuestion(("columns", name), f"{name} could be {names}", f"{names}, or null")
            )
    if not doubts and not {*places, *settled}.intersection(OUTCOME_COLUMNS):
        question = "no column is named like a loan status (loan_status) or a default flag"
        choices = "the column that says how each loan ended, or null to load without outcomes"
        doubts.append(OpenQuestion(("columns", "loan_status"), question, choices))
    if doubts:
        raise Ambiguous(*doubts)
    return dict(sorted(places.items(), key=itemgetter(1)))


def _are_alike(table: Table, places: list[int]) -> bool:
    """Columns that agree in every row leave nothing to choose."""
    return all(len({cells[place] for place in places}) == 1 for _, cells in table.rows(places))


def gather(
    table: Table,
    places: dict[str, int],
    mapping: Mapping,
    report: FileReport,
    counted: Callable[[int], None],
) -> Gathered:
    chunks: dict[str, list[pa.Array]] = {name: [] for name in places}
    lines: list[NDArray[np.int64]] = [np.empty(0, np.int64)]
    rows = _loan_rows(table, places, report, keep_blank="" in mapping.statuses)
    while chunk := list(islice(rows, _CHUNK)):
        *columns, numbers = zip(*chunk, strict=True)
        for name, cells in zip(places, columns, strict=True):
            chunks[name].append(pa.array(cells, pa.string()))
        lines.append(np.array(numbers, np.int64))
        counted(len(chunk))
    report.skip("blank", table.blank_rows)
    _require_most(table, sum(map(len, lines)), report)
    headings = {name: table.header[place] for name, place in places.items()}
    return Gathered(headings, chunks, np.concatenate(lines), table.notes)


def _require_most(table: Table, kept: int, report: FileReport) -> None:
    """A few bad rows are skipped and reported. Many mean that the file has been misread."""
    most = max(2, _MOST_SKIPPED * kept)
    if report.skipped[_MISALIGNED] > most:
        raise InputError(
            f"{table.name}: too many rows do not line up with the header. Is the separator "
            f"inside cells that are not quoted? {' '.join(report.reasons())}"
        )
    if report.skipped[_NO_STATUS] > most:
        question = f"{report.skipped[_NO_STATUS]:,} rows have a blank status"
        raise Ambiguous(OpenQuestion(("statuses", ""), question, STATUS_CHOICES))


def _loan_rows(
    table: Table, places: dict[str, int], report: FileReport, *, keep_blank: bool
) -> Iterator[tuple[object, ...]]:
    """Each loan's wanted cells, then its line number."""
    width, wanted = len(table.header), list(places.values())
    outcomes = [places[name] for name in OUTCOME_COLUMNS if name in places]
    outcome = outcomes[0] if outcomes else wanted[0]
    heading = table.header[outcome]
    pick = itemgetter(*wanted, width)
    for line, cells in table.rows(wanted):
        first, status = cells[0], cells[outcome].strip()
        # Nearly every row passes this test, which keeps the reasons below off the hot path.
        plain = len(cells) == width and status != heading and clean(status)
        suspect = not plain or not first or outcome == 0 or _TOTAL.search(first)
        reason = suspect and _not_a_loan(cells, table.header, wanted, outcomes)
        if reason and not (keep_blank and reason == _NO_STATUS):
            report.skip(reason, 1, line)
        else:
            yield pick([*cells, line])


def _not_a_loan(
    cells: list[str], header: list[str], wanted: list[int], outcomes: list[int]
) -> str | None:
    filled = list(islice(filter(None, map(str.strip, cells)), 2))
    if len(filled) == 1 and len(wanted) > 2:
        return "a total" if _TOTAL.search(filled[0]) else "a section heading or note"
    if all(cells[place].strip() == header[place] for place in wanted):
        return "a repeated header"
    has_outcome = any(clean(cells[place]) for place in outcomes)
    if _TOTAL.search(filled[0]):
        # A borrower may be called Total Fitness, but has a status and most other cells.
        sparse = sum(not cells[place].strip() for place in wanted) >= len(wanted) / 2
        labelled = "total" in filled[0].lower() and filled[0] in (cells[p].strip() for p in wanted)
        if _ONLY_TOTAL.fullmatch(filled[0]) or sparse or labelled or (outcomes and not has_outcome):
            return "a total"
    if len(cells) > len(header):
        return _MISALIGNED
    return _NO_STATUS if outcomes and not has_outcome else None
