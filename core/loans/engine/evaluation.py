"""Any measure for each group of a slice. What SQL does not give is worked out from what it does."""

import operator
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from datetime import date
from typing import Any

from core.loans.engine.axes import field_axis
from core.loans.engine.compiler import combined_unit
from core.loans.engine.fetching import Cells, Fetcher, Key, Slice
from core.loans.engine.figures import Figure, Leaf, Part, figure_of, is_about_time
from core.loans.engine.over_time import stepped
from core.loans.engine.refusals import Unanswerable
from core.loans.model.formats import FigureUnit
from core.query import expressions as x

_MOST_VALUES = 2_000_000
_OPERATORS: dict[str, Callable[[float, float], float | None]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": lambda top, bottom: top / bottom if bottom else None,
}


class Evaluator:
    def __init__(self, fetcher: Fetcher) -> None:
        self.fetcher = fetcher
        self.compiler = fetcher.compiler
        self.model = fetcher.model
        self.notes = self.compiler.notes
        self._figures: dict[Leaf, Figure] = {}

    def figure(self, measure: Leaf) -> Figure:
        if (found := self._figures.get(measure)) is None:
            found = self._figures[measure] = figure_of(measure, self.compiler)
        return found

    def parts(self, sliced: Slice, wanted: Iterable[tuple[Leaf, Part]]) -> list[Cells]:
        """Fetched together. A part that a figure does not have is empty."""
        figures = [(self.figure(leaf), part) for leaf, part in wanted]
        held = [(it, it.sql[part]) for it, part in figures if part in it.sql]
        fetched = iter(self.fetcher.fetch(sliced, held))
        return [next(fetched) if part in it.sql else {} for it, part in figures]

    def unit(self, measure: x.Measure) -> FigureUnit:
        match measure:
            case x.Combined():
                left, right = self.unit(measure.left), self.unit(measure.right)
                if left != right:
                    left, right = ("fraction" if it == "percent" else it for it in (left, right))
                return combined_unit(left, measure.op, right)
            case x.Share() | x.OverTime(step="growth"):
                return "fraction"
            case x.OverTime():
                return self.unit(measure.of)
            case x.Concentration():
                return "none"
        return self.figure(measure).unit

    def values(self, measure: x.Measure, sliced: Slice) -> Cells:
        match measure:
            case x.Combined():
                return self._combined(measure, sliced)
            case x.Share():
                return self._share(measure, sliced)
            case x.OverTime():
                return stepped(self, measure, sliced)
            case x.Concentration():
                return self._concentration(measure, sliced)
            case x.Aggregate(function="mode"):
                return self._mode(measure, sliced)
        return self.parts(sliced, [(measure, "value")])[0]

    def numbers(self, measure: x.Measure, sliced: Slice) -> Cells:
        if self.unit(measure) in ("text", "date"):
            raise Unanswerable("That figure is not a number, so I cannot do sums with it.")
        return self.values(measure, sliced)

    def absent(self, measure: x.Measure, sliced: Slice) -> int | None:
        """Its value for a group with no loans. A month with no snapshot is unknown, not nil."""
        if not self.is_tally(measure):
            return None
        kinds = {self.fetcher.scope(self.figure(it), sliced).kind for it in leaves(measure)}
        return None if kinds != {"fact"} and any(axis.floats for axis in sliced.axes) else 0

    def is_tally(self, measure: x.Measure) -> bool:
        if isinstance(measure, x.Combined):
            return measure.op in "+-" and all(map(self.is_tally, (measure.left, measure.right)))
        return isinstance(measure, Leaf) and self.figure(measure).form == "tally"

    def is_fact(self, measure: x.Measure, sliced: Slice) -> bool:
        scopes = (self.fetcher.scope(self.figure(it), sliced) for it in leaves(measure))
        return all(scope.kind == "fact" for scope in scopes)

    def is_balance(self, measure: x.Measure, sliced: Slice) -> bool:
        scopes = (self.fetcher.scope(self.figure(it), sliced) for it in leaves(measure))
        return any(scope.kind == "balance" for scope in scopes)

    def _combined(self, measure: x.Combined, sliced: Slice) -> Cells:
        sides = (measure.left, measure.right)
        units = [self.unit(side) for side in sides]
        scales = [0.01 if unit == "percent" and units[0] != units[1] else 1 for unit in units]
        left, right = (self.numbers(side, sliced) for side in sides)
        absent = [self.absent(side, sliced) for side in sides]
        found: Cells = {}
        for key in left | right:
            a, b = left.get(key, absent[0]), right.get(key, absent[1])
            found[key] = None
            if a is not None and b is not None:
                found[key] = _OPERATORS[measure.op](a * scales[0], b * scales[1])
        return found

    def _share(self, share: x.Share, sliced: Slice) -> Cells:
        self._require_tally(share.of, "a share")
        own = self.values(share.of, sliced)
        if share.where is not None:
            part = self.values(restricted(share.of, share.where), sliced)
            return {key: (part.get(key) or 0) / it if it else None for key, it in own.items()}
        balance = self.is_balance(share.of, sliced)
        kept = [
            place
            for place, axis in enumerate(sliced.axes)
            if {axis.key, axis.name} & {*share.within}
            or (balance and _is_dated(axis.floats, axis.sides))
        ]
        across = [axis for place, axis in enumerate(sliced.axes) if place not in kept]
        if across:
            picked = {n for it in across for n in (it.dimension, it.column and it.column.name) if n}
            where = tuple(it for it in sliced.where if not _picks(it, picked))
        else:
            dated = not self.is_fact(share.of, sliced)
            fields = {axis.dimension for axis in sliced.axes}
            where = tuple(
                it for it in sliced.where if (dated and is_about_time(it)) or _picks(it, fields)
            )
        if across and where == sliced.where and not any(axis.sides for axis in across):
            whole = _summed(own, kept)
        else:
            axes = tuple(sliced.axes[place] for place in kept)
            whole = self.values(share.of, sliced.but(axes=axes, where=where))
        totals = {key: whole.get(tuple(key[place] for place in kept)) for key in own}
        return {key: (own[key] or 0) / it if it else None for key, it in totals.items()}

    def _concentration(self, measure: x.Concentration, sliced: Slice) -> Cells:
        self._require_tally(measure.of, "a concentration")
        sizes = self._by_value(measure.of, measure.field, sliced)
        totals = {key: sum(held.values()) for key, held in sizes.items()}
        return {
            key: sum((size / totals[key]) ** 2 for size in held.values()) if totals[key] else None
            for key, held in sizes.items()
        }

    def _mode(self, measure: x.Aggregate, sliced: Slice) -> Cells:
        if not isinstance(measure.of, str):
            raise Unanswerable("I can give the most common value only of a column.")
        counts = self._by_value(measure.but(function="count"), measure.of, sliced)
        axis, found = field_axis(measure.of, self.compiler), {}
        for key, held in counts.items():
            most = max(held.values(), default=0)
            tied = sorted((code for code, count in held.items() if count == most), key=axis.place)
            found[key] = axis.value(tied[0]) if most else None
            if most and len(tied) > 1:
                self.notes["Where several values are equally common, the first is given."] = None
        return found

    def _by_value(self, measure: x.Measure, field: str, sliced: Slice) -> dict[Key, dict[Any, Any]]:
        axes = (*sliced.axes, field_axis(field, self.compiler))
        grouped: dict[Key, dict[Any, Any]] = defaultdict(dict)
        for key, value in self.values(measure, sliced.but(axes=axes, most=_MOST_VALUES)).items():
            grouped[key[:-1]] |= {} if key[-1] is None else {key[-1]: value or 0}
        return grouped

    def _require_tally(self, measure: x.Measure, what: str) -> None:
        if not self.is_tally(measure):
            raise Unanswerable(f"Only a count or a sum has {what}, not a rate or an average.")


def leaves(measure: x.Measure) -> Iterator[Leaf]:
    """The figures that a measure reads from its own slice, the main one first."""
    match measure:
        case x.Combined():
            yield from leaves(measure.left)
            yield from leaves(measure.right)
        case x.Share(where=where) if where is not None:
            yield from leaves(measure.of)
            yield from leaves(restricted(measure.of, where))
        case x.Share() | x.OverTime() | x.Concentration():
            yield from leaves(measure.of)
        case _:
            yield measure


def restricted(measure: x.Measure, condition: x.Condition) -> x.Measure:
    if isinstance(measure, x.Combined):
        left, right = (restricted(it, condition) for it in (measure.left, measure.right))
        return measure.but(left=left, right=right)
    assert isinstance(measure, Leaf)
    return measure.but(where=x.all_of(measure.where, condition))


def as_json(value: Any) -> x.Scalar | None:
    return value.isoformat()[:10] if isinstance(value, date) else value


def _is_dated(floats: bool, sides: Sequence[x.Condition | None]) -> bool:
    return floats or any(side and is_about_time(side) for side in sides)


def _picks(condition: x.Condition, fields: set[Any]) -> bool:
    """Whether it only chooses which groups are shown."""
    return isinstance(condition, x.OneOf) and condition.field in fields


def _summed(cells: Cells, kept: Sequence[int]) -> Cells:
    totals: Cells = defaultdict(int)
    for key, value in cells.items():
        totals[tuple(key[place] for place in kept)] += value or 0
    return totals
