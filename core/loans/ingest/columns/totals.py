"""A file's own totals, held against what its rows add up to."""

import math
import re

import numpy as np

from core.errors import InputError
from core.loans.ingest.source.cells import Floats, clean
from core.loans.ingest.source.gathering import Gathered
from core.text.amounts import read_number

_GRAND = re.compile(r"\W*(?:grand |overall |report )?totals?\W*(?:\(.*\))?", re.IGNORECASE)
_STATED_COUNT = re.compile(
    r"(?:total|no\.? of|number of) (?:no\.? of |number of )?(?:records|rows|accounts|loans)"
    r"\W{1,4}([0-9][0-9,]*)\W*",
    re.IGNORECASE,
)
_ADVICE = "Rows may be missing. If the total is of something else, set check_totals to false."


def require_total(gathered: Gathered, place: int, values: Floats, factor: float) -> bool:
    """Whether the file has a total for the column. Raises if it is not that of the rows."""
    stated = []
    for line, cells in gathered.totals:
        text = re.sub(r"(?i) ?dr\.?$", "", clean(cells[place]))
        readings = [it for mark in ".," if (it := read_number(text, mark)) is not None]
        words = [it for it in map(str.strip, cells) if it and read_number(it) is None][:1]
        if readings and (not words or _GRAND.fullmatch(words[0])):
            stated.append((line, text, [abs(it) * factor for it in readings]))
    if not stated:
        return False
    found = abs(float(np.nansum(values)))
    # Each row may have been rounded, and the total made before that.
    step = factor * (0.01 if np.nansum(np.round(values / factor, 6) % 1) else 1)
    slack = max(step * (0.5 + math.sqrt(len(values))), 1e-7 * found)
    line, text, readings = stated[-1]
    of_sections = sum(each[0] for *_, each in stated)
    average = found / max(1, int((~np.isnan(values)).sum()))
    if any(abs(it - found) <= slack for it in (*readings, of_sections)):
        return True
    if abs(readings[0] - average) <= step or readings[0] == len(values):
        return False
    raise InputError(
        f"{gathered.table.name}: the rows of “{gathered.table.header[place]}” add up to "
        f"{found / factor:,.2f}, but the total on line {line:,} says {text}. {_ADVICE}"
    )


def require_count(gathered: Gathered) -> None:
    counts = [
        int(it[1].replace(",", "")) for n in gathered.notes if (it := _STATED_COUNT.fullmatch(n))
    ]
    if counts and len(gathered.lines) not in (*counts, sum(counts)):
        raise InputError(
            f"{gathered.table.name} has {len(gathered.lines):,} rows, but says that it has "
            f"{counts[-1]:,}. {_ADVICE}"
        )
