"""What a column's cells show of its role, whatever its heading says."""

import re
import statistics
from collections.abc import Callable

import numpy as np

from core.loans.ingest.source.cells import ColumnCells, Floats
from core.loans.ingest.source.headings import cell_kind, expanded_words
from core.loans.ingest.source.mapping import Mapping
from core.loans.ingest.source.meanings import (
    bucket_start,
    class_meaning,
    flag_meaning,
    stage_number,
    status_meaning,
)
from core.loans.ingest.source.reporting_dates import date_in, month_end
from core.loans.ingest.source.words import fold, synonyms, wordlist
from core.loans.model.roles import Role, phrases
from core.loans.model.spellings import states_among
from core.text.amounts import read_number

_SAMPLE = 200
_MOST_CLASSES = 20
_HIGHEST_USUAL = {"int_rate": 100, "age": 120, "dpd": 9_999, "months_behind": 400, "term": 12_000}
_DATE_LIKE = re.compile(
    r"\d{1,4}[-/. ] ?\d{1,2}[-/. ] ?\d{2,4}.*|\d{1,2}[-/.]\d{4}|\d{4}[-/. mM]\d\d?"
    r"|\d{4,13}(?:[.,]\d+)?(?: [\d:]+)?"
)


def fits(role: Role, cells: ColumnCells, mapping: Mapping) -> bool:
    """Whether the cells could be of this role. A column that is all blank could be of any."""
    sample = cells.evidence[:: 1 + len(cells.evidence) // _SAMPLE]
    if not sample or role.name in mapping.values:
        return True
    if role.name == "asset_class":
        classed = any(class_meaning(it) in ("standard", "npa") and len(it) > 2 for it in sample)
        return classed and _mostly(class_meaning, sample)
    if role.name == "stage":
        return _mostly(stage_number, sample)
    if role.name == "bucket":
        return len(sample) <= _MOST_CLASSES
    if role.name in ("default_flag", "repaid_flag"):
        return len(set(map(fold, sample))) <= 6
    if role.type == "flag":
        return all(flag_meaning(cell, role.name) for cell in sample)
    if role.type == "id":
        return _mostly(lambda cell: re.search("[0-9]", cell) or len(cell) < 3, sample)
    if role.type == "date":
        counts_months = role.name == "as_of" and mapping.month_zero is not None
        return counts_months or _mostly(
            is_date_like, [it for it in sample if it != "0"] or ["0000"]
        )
    if role.type == "number":
        return _fit_numbers(role, sample)
    return role.name != "year" or _mostly(lambda it: re.match(r"(19|20)\d\d(\.0+)?$", it), sample)


def is_date_like(cell: str) -> bool:
    words = map(fold, re.findall(r"[^\W\d_]+", cell))
    named = any(word in synonyms("month") for word in words) and re.search(r"\d", cell)
    return bool(named or _DATE_LIKE.fullmatch(cell))


def shown_role(cells: ColumnCells, *, live: bool) -> str | None:
    """The role of a column with an unknown heading, where its values leave no doubt."""
    values = cells.evidence
    if len(values) > 3 and len(states_among([it for it in values if len(it) > 2], None)) > 3:
        return "state" if "state" in expanded_words(cells.heading) else None
    if not live or not 1 < len(values) <= _MOST_CLASSES:
        return None
    running = any(fold(it.partition(" ")[0]) in synonyms("open") for it in values)
    if running and _mostly(_is_status, values):
        return "status"
    if all(map(class_meaning, values)) and {"standard", "npa"} <= set(map(class_meaning, values)):
        return "asset_class"
    starts = [bucket_start(value) for value in values]
    named = "dpd" in expanded_words(cells.heading)
    return "bucket" if named and None not in starts and {31, 61} <= set(starts) else None


def typical_role(cells: ColumnCells) -> str | None:
    """The role whose usual values most of these are, such as DSA and Direct."""
    values = set(map(fold, cells.evidence))
    for role, listing in wordlist("values")["typical"].items():
        usual = values.intersection(map(fold, phrases(listing)))
        if len(usual) > 1 and len(usual) >= 0.6 * len(values):
            return str(role)
    return None


def typical_ratio(top: ColumnCells, bottom: ColumnCells) -> float | None:
    """The median where both are positive. None unless that is most of the rows with a `bottom`."""
    above, below = map(_figures, (top, bottom))
    both = (above > 0) & (below > 0)
    return (
        float(np.median(above[both] / below[both])) if 2 * both.sum() > (below > 0).sum() else None
    )


def is_owed(cells: ColumnCells, lent: ColumnCells) -> bool:
    return 0.2 < (typical_ratio(cells, lent) or 0) < 1


def is_late(cells: ColumnCells, overdue: ColumnCells) -> bool:
    late, owing = (_figures(it) > 0 for it in (cells, overdue))
    return bool(owing.any() and (late & owing).sum() >= 0.9 * (late | owing).sum())


def status_kinds(cells: ColumnCells) -> set[str]:
    """Among "bad" and "other", the kinds of loan status that the cells hold."""
    meant = {status_meaning(cell) for cell in cells.evidence[:_SAMPLE] if fold(cell) not in _VAGUE}
    return {"bad" if it in ("Charged Off", "Default") else "other" for it in meant if it}


_VAGUE = ("bad", "loss", "default")
"""A match is lost, and a setting is the default."""


def holds_month_ends(cells: ColumnCells) -> bool:
    dates = [found.date if (found := date_in(cell)) else None for cell in cells.evidence]
    return bool(dates) and all(
        it and it in (month_end(it.year, it.month), it.replace(day=1)) for it in dates
    )


def _is_status(cell: str) -> bool:
    return bool(status_meaning(cell)) or fold(cell) in synonyms("ended") | synonyms("ended_somehow")


def _mostly(test: Callable[[str], object], sample: list[str]) -> bool:
    return sum(bool(test(cell)) for cell in sample) >= len(sample) / 2


def _fit_numbers(role: Role, sample: list[str]) -> bool:
    if role.name == "dpd" and _mostly(lambda it: re.search(r"\d ?(-|to) ?\d|\+|>", it), sample):
        return False
    if cell_kind(role) in ("term", "employment", "score") or role.name == "dpd":
        return _mostly(lambda cell: re.search(r"\d", cell), sample) and (
            role.name != "dpd" or all(len(cell) < 12 for cell in sample)
        )
    bare = (re.sub(r"(?i) ?[dc]r\.?$", "", cell) for cell in sample)
    numbers = [it for cell in bare if (it := _number(cell)) is not None]
    if len(numbers) < len(sample) / 2:
        return False
    if role.name == "outstanding" and not any(numbers):
        return False  # a book of finished loans
    highest = _HIGHEST_USUAL.get(role.name)
    return (
        not highest
        or statistics.median_low(numbers) <= highest
        or (role.name == "int_rate" and (max(numbers) < 5_000 and min(numbers) > highest))
    )


def _figures(cells: ColumnCells) -> Floats:
    return cells.numbers(_number, usual=True)[cells.codes]


def _number(cell: str) -> float | None:
    readings = [it for it in (read_number(cell, "."), read_number(cell, ",")) if it is not None]
    return min(readings, default=None)
