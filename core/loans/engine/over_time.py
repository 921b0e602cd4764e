"""Growth, change, running totals and moving averages."""

from collections import defaultdict
from dataclasses import replace
from datetime import timedelta
from itertools import accumulate
from typing import Protocol, TypeVar

from core.loans.engine.axes import Axis
from core.loans.engine.fetching import Cells, Fetcher, Key, Slice
from core.loans.engine.figures import Figure, Leaf, Part
from core.loans.engine.refusals import Unanswerable, Undated
from core.loans.engine.windows import no_snapshot, snapshot_on
from core.loans.model.calendars import (
    day_words,
    months_between,
    months_later,
    period_named,
    shifted,
)
from core.loans.model.semantic import SemanticModel
from core.loans.model.wording import period_words
from core.query import expressions as x
from core.value import Value

T = TypeVar("T")


class Evaluates(Protocol):
    fetcher: Fetcher
    model: SemanticModel
    notes: dict[str, None]

    def figure(self, measure: Leaf) -> Figure: ...
    def numbers(self, measure: x.Measure, sliced: Slice) -> Cells: ...
    def parts(self, sliced: Slice, wanted: list[tuple[Leaf, Part]]) -> list[Cells]: ...
    def absent(self, measure: x.Measure, sliced: Slice) -> int | None: ...
    def is_tally(self, measure: x.Measure) -> bool: ...
    def is_fact(self, measure: x.Measure, sliced: Slice) -> bool: ...
    def is_balance(self, measure: x.Measure, sliced: Slice) -> bool: ...


def stepped(evaluator: Evaluates, step: x.OverTime, sliced: Slice) -> Cells:
    place = next((n for n, axis in enumerate(sliced.axes) if axis.calendar), None)
    if step.step == "running_total":
        return _running(evaluator, step.of, sliced, place)
    own = evaluator.numbers(step.of, sliced)
    if place is not None:
        return _along(evaluator, step, sliced, place, own)
    if step.step == "moving_average":
        raise Unanswerable("A moving average of months, quarters or years?", "needs_input")
    dated = not evaluator.is_fact(step.of, sliced)
    earlier, when = period_before(sliced, evaluator.model, step, dated=dated)
    evaluator.notes[f"The {step.step} is on {when}."] = None
    before, absent = evaluator.numbers(step.of, earlier), evaluator.absent(step.of, sliced)
    if not before:
        raise Unanswerable(f"The book has nothing for {when} to compare with.", "not_found")
    return {
        key: _difference(step, own.get(key, absent), before.get(key, absent))
        for key in own | before
    }


def period_before(
    sliced: Slice, model: SemanticModel, step: x.OverTime, *, dated: bool
) -> tuple[Slice, str]:
    """The same slice a period or a year earlier, and when that is. `dated` is by snapshots."""
    moved: list[x.During] = []

    def back(node: Value) -> Value:
        if not isinstance(node, x.During) or (dated and node.column not in (None, "as_of")):
            return node
        moved.append(_earlier(node, step, model, dated=dated))
        return moved[-1]

    def earlier(conditions: T) -> T:
        return x.rewritten(conditions if dated else _as_periods(conditions, model), back)

    where = earlier(sliced.where)
    axes = tuple(replace(it, sides=earlier(it.sides)) if it.sides else it for it in sliced.axes)
    if moved:
        when = period_words(moved[0]) if len(moved) == 1 else "the period before each"
        return sliced.but(where=where, axes=axes), when
    if not dated:
        raise Unanswerable("Over which period? Name one, or say “by year”.", "needs_input")
    if len(model.snapshots) < 2:
        raise no_snapshot(model, "to compare with")
    closing = sliced.as_of or model.snapshots[-1]
    place = model.snapshots.index(closing) - step.periods
    if step.yearly:
        opening = snapshot_on(months_later(closing, -12 * step.periods), model)
    elif place < 0 and not sliced.since:
        raise no_snapshot(model, "that far back")
    else:
        opening = sliced.since or model.snapshots[place]
    return sliced.but(as_of=opening, since=None), day_words(opening)


def _earlier(period: x.During, step: x.OverTime, model: SemanticModel, *, dated: bool) -> x.During:
    start, end = period.start, period.end or model.latest
    if not (start and end):
        raise Unanswerable("That period has no start, so there is none before it.", "needs_input")
    period = period.but(end=end)
    if step.yearly or period.moves_by == "year":
        if dated and model.snapshots:  # a year that is not over is held against the same months
            period = period.but(end=min(end, months_later(model.snapshots[-1], 0)))
        return shifted(period, -12 * step.periods)
    if start.day == 1 and ((end + timedelta(days=1)).day == 1 or end == model.latest):
        return shifted(period, -(months_between(start, end) + 1) * step.periods)
    length = (end - start + timedelta(days=1)) * step.periods
    return x.During(start=start - length, end=end - length, column=period.column)


def _as_periods(node: T, model: SemanticModel) -> T:
    """With the book's years, quarters and months as the dates that they span."""

    def change(part: Value) -> Value:
        found = model.dimension(part.field) if isinstance(part, x.OneOf) else None
        if not (found and found.grain and isinstance(part, x.OneOf)):
            return part
        periods = tuple(period_named(it, found.column) for it in part.values if it in found.values)
        return x.AnyOf(conditions=periods)

    return x.rewritten(node, change)


def _along(evaluator: Evaluates, step: x.OverTime, sliced: Slice, place: int, own: Cells) -> Cells:
    """A filter on time chooses the rows, and does not hide the periods before them."""
    axis = sliced.axes[place]
    assert axis.calendar is not None
    dated = axis.floats and not evaluator.is_fact(step.of, sliced)
    where = tuple(it for it in sliced.where if not _cuts(it, axis, evaluator.model, dated=dated))
    every = evaluator.numbers(step.of, sliced.but(where=where, since=None))
    first = min((key[place] for key in every if key[place] is not None), default=0)
    absent = evaluator.absent(step.of, sliced)

    def back(key: Key, periods: int) -> float | None:
        number = key[place] - periods
        earlier = (*key[:place], number, *key[place + 1 :])
        return every.get(earlier, absent) if number >= first else None

    found: Cells = {}
    for key, value in own.items():
        if key[place] is None or value is None:
            found[key] = None
        elif step.step == "moving_average":
            window = [it for n in range(1, step.periods) if (it := back(key, n)) is not None]
            whole = len(window) == step.periods - 1
            found[key] = (value + sum(window)) / step.periods if whole else None
        else:
            lag = step.periods * (axis.calendar.per_year if step.yearly else 1)
            found[key] = _difference(step, value, back(key, lag))
    if any(value != every.get(key) for key, value in own.items()):
        evaluator.notes[
            "The dates asked for cut a period short, and it is held against a whole one."
        ] = None
    return found


def _cuts(condition: x.Condition, axis: Axis, model: SemanticModel, *, dated: bool) -> bool:
    """Whether a condition is only about the date that the axis runs along."""
    years = model.dimension("year")
    own = "as_of" if dated else axis.date or (years.column if years else None)
    for part in x.walk(condition):
        field = getattr(part, "field", None) or getattr(part, "left", None)
        if isinstance(part, x.During):
            if part.column not in (own, None) or (part.column is None and axis.date and not years):
                return False
        elif field is not None:
            found = model.dimension(field) if isinstance(field, str) else None
            if field != axis.dimension and not (found and found.grain and found.column == own):
                return False
            if dated:
                return False
        elif not isinstance(part, x.AllOf | x.AnyOf | x.Not):
            return False
    return True


def _difference(step: x.OverTime, now: float | None, before: float | None) -> float | None:
    if now is None or before is None:
        return None
    if step.step == "change":
        return now - before
    return (now - before) / abs(before) if before else None


def _running(evaluator: Evaluates, measure: x.Measure, sliced: Slice, place: int | None) -> Cells:
    if not sliced.axes:
        raise Unanswerable("A running total by months, quarters or years?", "needs_input")
    place = len(sliced.axes) - 1 if place is None else place
    axis = sliced.axes[place]
    if axis.floats and evaluator.is_balance(measure, sliced):
        raise Undated("A balance is never added up over time. Ask for its trend or its change.")
    if evaluator.is_tally(measure):
        top, bottom = evaluator.numbers(measure, sliced), None
    elif isinstance(measure, Leaf) and evaluator.figure(measure).is_ratio:
        top, bottom = evaluator.parts(sliced, [(measure, "top"), (measure, "bottom")])
    else:
        raise Unanswerable("Only a count, a sum, a rate or an average can be accumulated.")
    if axis.scale == "nominal":
        raise Unanswerable(f"A running total needs an order, and {axis.label} has none.")
    series: dict[Key, list[Key]] = defaultdict(list)
    for key in sorted(top, key=lambda key: axis.place(key[place])):
        series[key[:place] + key[place + 1 :]].append(key)
    found: Cells = {}
    for keys in series.values():
        totals = dict(zip(keys, accumulate(top[key] or 0 for key in keys), strict=True))
        if bottom is not None:
            sizes = zip(keys, accumulate(bottom[key] or 0 for key in keys), strict=True)
            totals = {key: totals[key] / size if size else None for key, size in sizes}
        found |= totals
    return found
