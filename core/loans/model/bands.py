"""Bands of a number: the standard ones of a few roles, and ones that suit a book's own spread."""

import math
from collections.abc import Sequence
from itertools import pairwise

from core.loans.model.semantic import Bands, Column, DerivedDimension, Unit

STANDARD_EDGES: dict[str, tuple[float, ...]] = {
    "annual_inc": (30_000, 50_000, 75_000, 100_000, 150_000),
    "loan_amnt": (5_000, 10_000, 15_000, 20_000, 30_000),
    "dti": (5, 10, 15, 20, 25, 35),
    "int_rate": (8, 10, 12, 14, 16, 20, 25),
    "fico": (580, 670, 700, 740, 800),
}
CIBIL_EDGES = (650, 700, 750, 800)
NEW_TO_CREDIT = "New to credit"
_STEMS = {"annual_inc": "income", "loan_amnt": "amount", "int_rate": "rate"}
_SYNONYMS = ("band", "bucket", "range", "slab", "bracket", "group")
_ROUND_AMOUNTS = (1, 1.5, 2, 2.5, 3, 4, 5, 6, 7.5, 10)
_ROUND_STEPS = (1, 2, 2.5, 5, 10)
_SKEWED = 5
"""Values whose top sixth starts at this many times the end of the bottom one get uneven bands."""


def band_dimension(
    column: Column, edges: Sequence[float], currency: str | None, *, ntc: bool = False
) -> DerivedDimension:
    stem = _STEMS.get(column.role or "")
    bands = Bands(edges=tuple(edges), labels=band_labels(edges, column.unit, currency, column.role))
    if ntc:
        bands = bands.but(flag="ntc", flag_label=NEW_TO_CREDIT)
    return DerivedDimension(
        name=f"{stem or column.name}_band",
        label=f"{stem or column.label} band",
        column=column.name,
        words=tuple(f"{word} {synonym}" for word in column.words for synonym in _SYNONYMS),
        bands=bands,
        values=(*bands.labels, *[NEW_TO_CREDIT] * ntc),
    )


def band_labels(
    edges: Sequence[float], unit: Unit, currency: str | None, role: str | None = None
) -> tuple[str, ...]:
    """As in "<5k", "5k-10k" and "10k+", or in lakh and crore for rupees."""
    sign = "%" if unit == "percent" and role != "dti" else ""
    marks = [_short(edge, currency) if unit == "money" else f"{edge:.12g}" for edge in edges]
    between = [f"{low}-{high}{sign}" for low, high in pairwise(marks)]
    return (f"<{marks[0]}{sign}", *between, f"{marks[-1]}{sign}+")


def at_magnitude(edges: Sequence[float], median: float) -> tuple[float, ...]:
    """The same round edges for a book of mortgages as for one of small loans."""
    factor = 10.0 ** round(math.log10(median / edges[1])) if median > 0 else 1
    return tuple(edge * factor for edge in edges)


def round_edges(sixths: Sequence[float], *, whole: bool) -> tuple[float, ...]:
    """Round edges near the five values that cut a column into sixths."""
    low, high = sixths[0], sixths[-1]
    if low > 0 and (high >= _SKEWED * low or high == low):
        edges = {_nearest(value, _ROUND_AMOUNTS) for value in sixths}
    elif high == low:
        edges = {low}
    else:
        step = _nearest((high - low) / 4, _ROUND_STEPS)
        step = max(1, math.floor(step)) if whole else step
        edges = {round(n * step, 10) for n in range(round(low / step), round(high / step) + 1)}
    return tuple(sorted({math.ceil(edge) for edge in edges} if whole else edges))


def _nearest(value: float, choices: Sequence[float]) -> float:
    power = 10.0 ** math.floor(math.log10(value))
    return float(f"{min(choices, key=lambda it: abs(math.log(it * power / value))) * power:.6g}")


def _short(amount: float, currency: str | None) -> str:
    large = ((1e7, "Cr"), (1e5, "L")) if currency == "INR" else ((1e6, "M"),)
    size, suffix = next((it for it in (*large, (1e3, "k")) if abs(amount) >= it[0]), (1, ""))
    return f"{amount / size:g}{suffix}"
