"""A stretch of a question with a meaning, and the values that spans carry."""

from dataclasses import dataclass, replace
from datetime import date
from typing import Any, NamedTuple

from core.query.expressions import Grain


class Sense(NamedTuple):
    """One thing that a phrase can mean."""

    kind: str
    name: str = ""
    value: Any = None
    weak: bool = False
    """Meant only where its neighbours or its capitals say so, as the state "IN" is."""
    note: str = ""
    """What the asker is told that it was read as, where that is not obvious."""


@dataclass(frozen=True, slots=True)
class Quantity:
    value: float
    unit: str = ""
    """money, percent, a grain such as month, or nothing."""
    scale: int = 1
    plain: bool = False
    """Bare digits, which may be a year or a day."""
    per_year: int | None = None
    """12 for an income "a month", 1 for one "a year"."""


@dataclass(frozen=True, slots=True)
class Limits:
    """What a number is held against: ("<", 20), or several that it may equal."""

    tests: tuple[tuple[str, Quantity], ...]

    @property
    def exact(self) -> bool:
        return all(op == "=" for op, _ in self.tests)

    @property
    def unit(self) -> str:
        return next((quantity.unit for _, quantity in self.tests if quantity.unit), "")


@dataclass(frozen=True, slots=True)
class Rank:
    count: int
    skip: int = 0
    """1 for "the second largest"."""


@dataclass(frozen=True, slots=True)
class Period:
    start: date | None
    end: date | None
    label: str = ""
    grain: Grain | None = None
    """Set when it is exactly one day, month, quarter, half or year."""
    financial: bool = False


@dataclass(slots=True, eq=False)
class Span:
    kind: str
    name: str
    value: Any
    start: int
    end: int
    text: str = ""
    """Its tokens' keys."""
    lead: tuple[str, ...] = ()
    """The names of the filler just before it: ("with", "article") for "with a"."""
    marks: frozenset[str] = frozenset()
    """What the grammar noticed about it, for later rules."""
    senses: tuple[Sense, ...] = ()
    periods: tuple[Period, ...] = ()
    """Of a condition on time, in the order typed."""
    stat: "tuple[Span, Span] | None" = None
    """Of a measure, the statistic and the column that made it, for its neighbours in a list."""

    def but(self, **changes: Any) -> "Span":
        return replace(self, **changes)

    def marked(self, *marks: str) -> "Span":
        return replace(self, marks=self.marks.union(marks))

    def led_by(self, *names: str) -> bool:
        return any(name in self.lead for name in names)

    def sense(self, kind: str) -> Sense | None:
        return next((sense for sense in self.senses if sense.kind == kind), None)

    @property
    def adjoins(self) -> bool:
        """Whether no preposition or verb parts it from the span before."""
        return all(name in ("article", "hindi", "plain") for name in self.lead)


EDGE = Span("edge", "", None, 0, 0)
"""What stands before the first span and after the last."""


def at(spans: list[Span], index: int) -> Span:
    return spans[index] if 0 <= index < len(spans) else EDGE


def joined(kind: str, name: str, value: Any, *parts: Span | None) -> Span:
    """One span in place of several."""
    present = sorted((part for part in parts if part), key=lambda part: part.start)
    first = present[0]
    return Span(
        kind,
        name,
        value,
        first.start,
        max(part.end for part in present),
        " ".join(part.text for part in present),
        first.lead,
        frozenset().union(*(part.marks for part in present)),
        periods=tuple(period for part in present for period in part.periods),
    )
