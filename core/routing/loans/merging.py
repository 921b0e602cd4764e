"""What a message does to the last question: the same field replaces, a new one adds, and "too"
appends."""

from functools import cached_property
from typing import Any

from core.query import CohortQuery, Scalar
from core.routing.lexicon import Lexicon
from core.routing.loans.slots import Slots
from core.routing.tagging.fields import field
from core.routing.tagging.spans import Span, at, holds, says

_TIMES = ("year", "quarter", "month")
_FAMILIES = (_TIMES, ("grade", "sub_grade"))
"""Filters that replace one another: after "2011", "Q3 2010" is not within 2011."""
Filters = dict[str, list[Scalar]]


class Merge:
    def __init__(
        self, last: CohortQuery, slots: Slots, spans: list[Span], lexicon: Lexicon
    ) -> None:
        self._last = last
        self._slots = slots
        self._spans = spans
        self._lexicon = lexicon
        self._adding = holds(spans, "edit", "also") or (
            says(spans, "put", "bring") and says(spans, "back")
        )
        self._explaining = holds(spans, "analysis", "gap")
        self.unsupported: list[str] = []

    def query(self) -> CohortQuery:
        slots, last = self._slots, self._last
        filters = self._filters()
        group_by = self._group_by(filters)
        same_rows = bool(group_by) and not slots.group_by and not holds(self._spans, "edit", "all")
        views = [span.name for span in self._spans if span.kind == "view"]
        fields = {
            "group_by": group_by,
            "filters": filters,
            "metric": slots.metric or last.metric,
            "order": (slots.order if group_by else None) or (last.order if same_rows else None),
            "limit": slots.limit or (last.limit if same_rows else None),
            "analysis": self._analysis(filters, group_by),
            "view": views[0] if views else "table",
        }
        return CohortQuery.model_validate(fields | self._ranges())

    def _filters(self) -> Filters:
        slots = self._slots
        kept = {
            name: list(values) for name, values in self._last.filters.items() if self._keeps(name)
        }
        filters = dict(kept)
        for name, values in slots.filters.items():
            adding = self._adding or (name in slots.compared and self._is_one_sided(name))
            earlier = kept.get(name, []) if adding else []
            # "Add Texas" to every state is still every state.
            if earlier or not (self._adding and name in self._last.group_by):
                filters[name] = earlier + [value for value in values if value not in earlier]
        for name, values in slots.excluded.items():
            self._exclude(filters, name, values)
        if not self._explaining:
            for name in set(slots.compared) & set(slots.widened):
                filters.pop(name, None)
        return filters

    def _keeps(self, name: str) -> bool:
        """Whether the last question's filter on a dimension stands."""
        slots, spans = self._slots, self._spans
        family = next((family for family in _FAMILIES if name in family), (name,))
        lifted = slots.widened if self._names_the_breakdown else [*slots.widened, *slots.dropped]
        return not (
            self._clears_filters
            or {name, family[0]} & set(lifted)
            or (name not in slots.filters and set(family) & set(slots.filters))
            or (name in slots.group_by and not slots.compared and holds(spans, "compare", "rest"))
            or (name == "state" and holds(spans, "edit", "nationwide"))
            or (name in _TIMES and holds(spans, "edit", "always"))
        )

    def _exclude(self, filters: Filters, name: str, values: list[Scalar]) -> None:
        """From the values already chosen, or else from all that the book holds."""
        chosen = [value for value in filters.get(name, ()) if value not in values]
        others = [value for value in self._lexicon.values_of(name) if value not in values]
        undone = holds(self._spans, "edit", "drop") or name in self._slots.filters
        if name in filters and not chosen and undone:
            del filters[name]
        elif chosen or others:
            filters[name] = chosen or others
        else:
            self.unsupported.append(f"excluding {', '.join(map(str, values))}")

    def _is_one_sided(self, name: str) -> bool:
        """A bare "vs Michigan?" takes its other side from the last question."""
        named = sum(span.means("value", name) for span in self._spans)
        return named == 1 or self._spans[0].name == "vs"

    @cached_property
    def _clears_filters(self) -> bool:
        slots, spans = self._slots, self._spans
        every_loan = any(
            span.means("edit", "all") and at(spans, n + 1).text in ("loans", "borrowers")
            for n, span in enumerate(spans)
        )
        if every_loan or holds(spans, "edit", "filters"):
            return not (slots.dropped or slots.narrows)
        return holds(spans, "edit", "whole") and not (
            self._ungroups or slots.compared or slots.widened
        )

    @cached_property
    def _ungroups(self) -> bool:
        """Saying "overall" undoes the breakdown if there is one, and otherwise the filters."""
        spans = self._spans
        refused = (holds(spans, "not") or holds(spans, "edit", "drop")) and not self._slots.dropped
        return not self._slots.group_by and (
            (says(spans, "overall") and bool(self._last.group_by))
            or (refused and self._names_the_breakdown)
            or holds(spans, "edit", "ungroup")
            or holds(spans, "compare", "combined")
        )

    @cached_property
    def _names_the_breakdown(self) -> bool:
        return holds(self._spans, "by", "wise") or says(self._spans, "grouping", "by")

    def _group_by(self, filters: Filters) -> list[str]:
        slots, last, spans = self._slots, self._last, self._spans
        kept = [name for name in last.group_by if not self._is_ungrouped(name)]
        swapping = len(kept) < len(last.group_by)
        if self._ungroups or (slots.group_by and not (self._adding or swapping)):
            kept = []
        own = (
            (slots.compared, slots.group_by)
            if self._explaining
            else (slots.group_by, slots.compared)
        )
        group_by = list(dict.fromkeys((*kept, *own[0], *own[1])))
        if holds(spans, "analysis", "trend") and not set(group_by) & set(_TIMES):
            group_by.append("year")
        if group_by or holds(spans, "compare", "combined") or holds(spans, "edit", "whole"):
            return group_by
        if holds(spans, "compare", "compare", "apart"):
            return sorted(filters, key=lambda name: len(filters[name]) < 2)[:1]
        # "All states" lifts a filter where there is one, and otherwise asks for each of them.
        unfiltered = [name for name in slots.widened if name not in (*last.filters, *last.ranges)]
        return list(dict.fromkeys(field(name).band or name for name in unfiltered))

    def _is_ungrouped(self, name: str) -> bool:
        """To "drop the year" is to drop its filter, and its breakdown only if it has none."""
        ranged = (each for column in self._last.ranges for each in (column, field(column).band))
        narrowed = name in self._last.filters or name in ranged
        return name in self._slots.dropped and (self._names_the_breakdown or not narrowed)

    def _ranges(self) -> dict[str, dict[str, Any]]:
        slots, last = self._slots, self._last
        gone = {*slots.dropped, *slots.widened, *slots.ranges}
        if says(self._spans, "meant", "i mean"):
            # "I meant the rate over 20" moves the range that was misread.
            corrected = [(each.low, each.high) for each in slots.ranges.values()]
            gone |= {name for name, ends in last.ranges.items() if ends in corrected}
        kept = [] if self._clears_filters else [name for name in last.ranges if name not in gone]
        return {
            "ranges": {name: last.ranges[name] for name in kept}
            | {name: (each.low, each.high) for name, each in slots.ranges.items()},
            "strict": {name: last.strict[name] for name in kept if name in last.strict}
            | {name: each.strict for name, each in slots.ranges.items() if each.strict},
        }

    def _analysis(self, filters: Filters, group_by: list[str]) -> str:
        if holds(self._spans, "analysis", "curve"):
            return "curve"
        two_sides = bool(group_by) and len(filters.get(group_by[0], ())) in (1, 2)
        if two_sides and (self._explaining or self._last.analysis == "gap"):
            return "gap"
        return "curve" if self._last.analysis == "curve" and not self._slots.metric else "table"
