"""An answer about the model: a finding, and a table that bears it out."""

from collections.abc import Sequence

from pydantic import Field

from core.answer import Grid
from core.value import Value

Figures = dict[str, str | float | None]


class ModelReport(Value):
    summary: str = Field(exclude=True)
    figures: Figures = {}
    """What the summary states, unrounded."""
    rows: tuple[Figures, ...] = ()
    table: Grid | None = Field(default=None, exclude=True)
    notes: tuple[str, ...] = Field(default=(), exclude=True)


def grid(rows: Sequence[Sequence[str]], labels: int = 1) -> Grid:
    """The first row is the head."""
    return Grid(head=tuple(rows[0]), rows=tuple(map(tuple, rows[1:])), labels=labels)
