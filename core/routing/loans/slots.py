"""What one message says about a slice of the book, before it is merged with the last question."""

from dataclasses import dataclass, field
from typing import Literal

from core.query import Metric, Scalar
from core.routing.tagging.spans import End


@dataclass(slots=True)
class Limits:
    low: int | float | None
    high: int | float | None
    strict: tuple[End, ...] = ()


@dataclass(slots=True)
class Slots:
    group_by: list[str] = field(default_factory=list)
    filters: dict[str, list[Scalar]] = field(default_factory=dict)
    excluded: dict[str, list[Scalar]] = field(default_factory=dict)
    ranges: dict[str, Limits] = field(default_factory=dict)
    metric: Metric | None = None
    order: Literal["highest", "lowest"] | None = None
    limit: int | None = None
    dropped: list[str] = field(default_factory=list)
    """Dimensions and columns to take out of the last question: "drop the year"."""
    widened: list[str] = field(default_factory=list)
    """Dimensions asked for in full: "all states"."""
    compared: list[str] = field(default_factory=list)
    """Dimensions whose values are set against each other, or against the last question's."""
    unsupported: list[str] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)
    foreign: bool = False
    """The very thing asked for, a breakdown or an average, is of something the book lacks."""

    @property
    def narrows(self) -> bool:
        return bool(self.filters or self.excluded or self.ranges)

    @property
    def says_something(self) -> bool:
        edits = self.dropped or self.widened or self.order or self.limit
        return bool(self.narrows or self.group_by or self.metric or edits)

    def group(self, dimension: str) -> None:
        if dimension not in self.group_by:
            self.group_by.append(dimension)
