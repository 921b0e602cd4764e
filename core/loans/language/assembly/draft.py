"""What one message asks for, before it is merged with the thread's last question."""

from dataclasses import dataclass, field
from typing import Any

from core.loans.language.spans import Period, Span
from core.query.expressions import Condition, Grouping, Having, Listing, Measure


@dataclass
class Draft:
    measures: list[Measure] = field(default_factory=list)
    groups: list[Grouping] = field(default_factory=list)
    conditions: list[Condition] = field(default_factory=list)
    having: list[Having] = field(default_factory=list)
    periods: list[Period] = field(default_factory=list)
    """Those that the conditions name, in the order typed."""
    compared: list[str] = field(default_factory=list)
    """The fields whose values are set against each other."""
    sides: list[list[Condition | None]] = field(default_factory=list)
    """Of each comparison, in the order typed."""
    margin: str | None = None
    """How the two sides are to be made one figure."""
    picks_groups: bool = False
    """Whether groups are its subject, as in "branches where", and no mere breakdown."""
    pinned: str = ""
    """Set where "it" or "those" picks rows of the last answer: `apart` or `together`."""
    outer: list[Grouping] = field(default_factory=list)
    """The groups that a ranking or a mix is taken within."""
    direction: str | None = None
    """highest, lowest, worst or best."""
    limit: int | None = None
    skip: int = 0
    order_by: Measure | None = None
    listing: Listing | None = None
    as_shares: bool = False
    """Whether each group's figure is wanted as a part of the whole."""
    bases: list[Measure] = field(default_factory=list)
    """What a share or a rate is to go by: "by count", "by value"."""
    dropped: list[Span] = field(default_factory=list)
    widened: list[str] = field(default_factory=list)
    """Fields asked for in full: "all states"."""
    settings: dict[str, Any] = field(default_factory=dict)
    """Other fields of the query: the analysis and what it is told."""
    names_a_figure: bool = False
    """False where the measure is only implied, as a count is by "loans"."""

    def group(self, grouping: Grouping) -> None:
        if grouping not in self.groups:
            self.groups.append(grouping)

    def measure(self, measure: Measure) -> None:
        if measure not in self.measures:
            self.measures.append(measure)


class Unreadable(Exception):
    """The words are all known, and yet they make no one query."""

    def __init__(self, *spans: Span, choices: tuple[str, ...] = ()) -> None:
        self.spans = spans
        self.choices = choices
        """Words that would settle it, in place of those spans."""
