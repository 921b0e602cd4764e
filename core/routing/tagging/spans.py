"""A typed stretch of a loan question, and ways to look at its neighbours."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal

from core.query import Scalar

Unit = Literal["plain", "money", "percent", "months", "years"]
End = Literal["low", "high"]
_REACH = 8
"""How far a span looks for a neighbour. It also keeps reading linear in the length of the text."""


@dataclass(slots=True)
class TaggedQuantity:
    """A number, or a range of them with `None` for an open end."""

    low: float | None
    high: float | None
    unit: Unit = "plain"
    strict: tuple[End, ...] = ()
    currency: str | None = None
    scale: int = 1
    per_year: int | None = None
    """12 for "a month"."""
    bound: str = ""
    """The comparing words as typed: "over" bounds an amount, but only introduces a term."""

    @property
    def number(self) -> float:
        return self.low if self.low is not None else self.high or 0

    @property
    def exact(self) -> bool:
        return self.low == self.high

    def includes(self, number: float) -> bool:
        if number in (self.low, self.high):
            return ("low" if number == self.low else "high") not in self.strict
        return (self.low is None or number > self.low) and (self.high is None or number < self.high)

    @property
    def like_a_year(self) -> bool:
        ends = [end for end in (self.low, self.high) if end is not None]
        years = all(1980 < end < 2040 and end != 2000 and end % 1 == 0 for end in ends)
        return self.unit == "plain" and years


@dataclass(slots=True)
class TaggedSpan:
    kind: str
    """A table of the vocabulary, or `value`, `quantity`, `number`, `mark`, or unknown `word`."""
    name: str
    text: str
    start: int
    end: int
    values: tuple[Scalar, ...] = ()
    quantity: TaggedQuantity | None = None
    respelled: bool = False

    def means(self, kind: str, *names: str) -> bool:
        return self.kind == kind and (not names or self.name in names)

    @property
    def idle(self) -> bool:
        return self.kind == "filler"

    @property
    def joins(self) -> bool:
        return self.kind == "link" or self.text == ","


EDGE = TaggedSpan("mark", "edge", "", 0, 0)
"""What lies beyond either end of a message."""


def at(spans: Sequence[TaggedSpan], index: int) -> TaggedSpan:
    return spans[index] if 0 <= index < len(spans) else EDGE


def seek(
    spans: Sequence[TaggedSpan],
    index: int,
    step: int,
    past: Callable[[TaggedSpan], bool] | None = None,
) -> int:
    """The index of the nearest neighbour in one direction, looking past filler or as told."""
    for _ in range(_REACH):
        index += step
        span = at(spans, index)
        if span is EDGE or not (past(span) if past else span.kind == "filler"):
            break
    return index


def before(
    spans: Sequence[TaggedSpan], index: int, past: Callable[[TaggedSpan], bool] | None = None
) -> TaggedSpan:
    return at(spans, seek(spans, index, -1, past))


def after(
    spans: Sequence[TaggedSpan], index: int, past: Callable[[TaggedSpan], bool] | None = None
) -> TaggedSpan:
    return at(spans, seek(spans, index, 1, past))


def joined(
    parts: Sequence[TaggedSpan],
    kind: str,
    name: str = "",
    *,
    values: Sequence[Scalar] = (),
    quantity: TaggedQuantity | None = None,
) -> TaggedSpan:
    text = " ".join(part.text for part in parts)
    return TaggedSpan(kind, name, text, parts[0].start, parts[-1].end, tuple(values), quantity)


def rewritten(
    spans: list[TaggedSpan], rule: Callable[[list[TaggedSpan], int], tuple[int, TaggedSpan] | None]
) -> list[TaggedSpan]:
    """One pass from the left. A rule that applies gives where it stops, and the new span."""
    result, index = [], 0
    while index < len(spans):
        index, span = rule(spans, index) or (index + 1, spans[index])
        result.append(span)
    return result


def whole(number: float) -> int | float:
    number = round(float(number), 6)
    return int(number) if number.is_integer() else number


def holds(spans: Sequence[TaggedSpan], kind: str, *names: str) -> bool:
    return any(span.kind == kind and (not names or span.name in names) for span in spans)


def says(spans: Sequence[TaggedSpan], *texts: str) -> bool:
    return any(span.text in texts for span in spans)


def muted(span: TaggedSpan) -> TaggedSpan:
    """A span that has done its work, and must not be read again."""
    return joined([span], "filler", "plain")
