"""What a SPARQL answer holds."""

from pydantic import Field

from core.answer import Grid
from core.value import Value

Cell = str | bool | int | float | None


class SparqlData(Value):
    columns: tuple[str, ...] = ()
    rows: tuple[dict[str, Cell], ...] = ()
    truncated: bool = False
    """There were more rows than the limit allows."""
    grid: Grid | None = Field(default=None, exclude=True)
    """The page to draw."""
