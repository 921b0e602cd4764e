"""The calendar years, quarters and months of a book's main date."""

from collections.abc import Iterable
from typing import Literal

from core.loans.model.semantic import Cell, DerivedDimension

Grain = Literal["year", "quarter", "month"]
GRAINS: tuple[Grain, ...] = ("year", "quarter", "month")


def period_dimension(grain: Grain, column: str, values: Iterable[Cell]) -> DerivedDimension:
    return DerivedDimension(
        name=grain, label=grain, column=column, words=(grain,), grain=grain, values=tuple(values)
    )


def period_of(grain: Grain, year: int, month: int) -> Cell:
    if grain == "year":
        return year
    return f"{year}-Q{(month + 2) // 3}" if grain == "quarter" else f"{year}-{month:02}"
