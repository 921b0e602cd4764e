"""A question about the book. A first question and a follow-up differ only in what they change."""

from typing import Literal

from core.query import CohortQuery, Scalar
from core.routing.loans.breakdown import TIMES, read_breakdown, read_comparison
from core.routing.loans.conditions import read_conditions
from core.routing.loans.fields import field
from core.routing.loans.leftovers import leftovers
from core.routing.loans.measures import read_metric, read_order
from core.routing.loans.remarks import remarks_on
from core.routing.loans.slots import Slots
from core.routing.loans.spans import Span, after, at, before
from core.routing.message import Message

_MOST_NAMED = 8
_NARROWER = {"grade": ("sub_grade",), "year": ("quarter", "month"), "quarter": ("month",)}


class CohortReading:
    def __init__(self, message: Message, last: CohortQuery | None = None) -> None:
        self._message = message
        self.last = last or CohortQuery()
        self._follows = last is not None
        self.slots = slots = Slots()
        self._spans = spans = read_conditions(message, slots, last)
        read_breakdown(spans, slots)
        read_metric(spans, slots, message.text)
        read_comparison(spans, slots)
        read_order(spans, slots)
        self._read_leftovers()

    def says(self, kind: str, *names: str) -> bool:
        return any(span.kind == kind and (not names or span.name in names) for span in self._spans)

    def query(self) -> CohortQuery:
        slots, last = self.slots, self.last
        filters = self._filters()
        group_by = self._group_by(filters)
        ranges, strict = self._ranges()
        analysis = self._analysis(filters, group_by)
        unsupported = slots.unsupported + self._misplaced(group_by)
        remarks = [*remarks_on(self._message), *slots.remarks]
        if last.unsupported:
            remarks.append(f"This leaves out {', '.join(f'“{w}”' for w in last.unsupported)}.")
        keeps_order = bool(group_by) and not slots.group_by and not self.says("edit", "all")
        views = [span.name for span in self._spans if span.kind == "view"]
        return CohortQuery.model_validate(
            {
                "group_by": group_by,
                "filters": filters,
                "ranges": ranges,
                "strict": strict,
                "metric": slots.metric or last.metric,
                "order": (slots.order if group_by else None)
                or (last.order if keeps_order else None),
                "limit": slots.limit or (last.limit if keeps_order else None),
                "analysis": analysis,
                "view": views[0] if views else "table",
                "unsupported": tuple(dict.fromkeys(unsupported))[:_MOST_NAMED],
                "remarks": tuple(dict.fromkeys(remarks))[:_MOST_NAMED],
            }
        )

    def _read_leftovers(self) -> None:
        slots, spans = self.slots, self._spans
        for index, span in enumerate(spans):
            if span.kind == "vague" and self._defines(at(spans, index + 1)):
                slots.used.add(index)
        for index, words in leftovers(spans, slots.used, self._message.text):
            left = before(
                spans, index, lambda s: s.name in ("article", "people") or s.kind == "hint"
            )
            if self._follows and (left.means("edit", "drop") or left.text == "without"):
                if any(words.lower() in named.lower() for named in self.last.unsupported):
                    continue
            slots.unsupported.append(words)
            right = after(spans, index, lambda s: s.kind in ("word", "condition"))
            grouped = (
                left.means("by", "by", "which")
                or right.means("by", "wise", "band")
                or "vs" in (left.name, right.name)
            )
            averaged = left.kind == "statistic" and not slots.metric
            slots.foreign |= (grouped and not slots.group_by and not slots.compared) or averaged
        for index, span in enumerate(spans):
            dangling = span.text in ("by", "per") and at(spans, index + 1).kind in (
                "filler",
                "hint",
            )
            if (
                dangling
                and after(spans, index, lambda s: s.idle or s.kind == "hint").kind == "mark"
            ):
                noun = after(spans, index, lambda s: s.name == "article")
                if (
                    noun.kind != "mark"
                    and span.text == "by"
                    and noun.name not in ("personal", "office")
                ):
                    slots.unsupported.append(self._message.text[span.start : noun.end])
                    slots.foreign |= not slots.group_by

    def _defines(self, noun: Span) -> bool:
        """Whether "small loans" or "high income" is given a number, or is shown band by band."""
        name = noun.name if noun.kind in ("field", "hint") else None
        sized = name is None and self.slots.ranges or name in self.slots.ranges
        return bool(
            sized
            or (name and field(name).band in self.slots.group_by)
            or noun.means("dimension", *self.slots.group_by or ["none"])
        )

    def _filters(self) -> dict[str, list[Scalar]]:
        slots = self.slots
        filters = (
            {} if self._clears_filters() else {k: list(v) for k, v in self.last.filters.items()}
        )
        cleared = [*slots.dropped, *slots.widened]
        cleared += ["state"] * self.says("edit", "nationwide") + ["year"] * self.says(
            "edit", "always"
        )
        for name in cleared:
            if not (name in slots.dropped and self._names_the_breakdown()):
                for each in (name, *_NARROWER.get(name, ())):
                    filters.pop(each, None)
        for name, values in slots.filters.items():
            adding = self.says("edit", "also") or (name in slots.compared and self._one_sided(name))
            earlier = filters.get(name, []) if adding else []
            # "Add Texas" to every state is still every state.
            if adding and self._follows and name in self.last.group_by and not earlier:
                continue
            filters[name] = earlier + [value for value in values if value not in earlier]
            for other in self.last.filters:
                related = other in _NARROWER.get(name, ()) or name in _NARROWER.get(other, ())
                if related and other not in slots.filters:
                    filters.pop(other, None)
        for name, values in slots.excluded.items():
            among = filters.get(name) or self._message.lexicon.values_of(name)
            kept = [value for value in among if value not in values]
            if kept:
                filters[name] = kept
            elif name in filters and (self.says("edit", "drop") or name in slots.filters):
                del filters[name]
            elif rest := [v for v in self._message.lexicon.values_of(name) if v not in values]:
                filters[name] = rest
            else:
                slots.unsupported.append(f"excluding {', '.join(map(str, values))}")
        for name in slots.compared:
            if name in slots.widened and not self.says("analysis", "gap"):
                filters.pop(name, None)
        return filters

    def _clears_filters(self) -> bool:
        slots = self.slots
        unnamed = self.says("edit", "filters") and not (slots.dropped or slots.narrows)
        everything = self.says("edit", "whole") and not (
            self._ungroups() or slots.compared or slots.widened
        )
        every_loan = any(
            span.means("edit", "all") and at(self._spans, n + 1).text in ("loans", "borrowers")
            for n, span in enumerate(self._spans)
        )
        return unnamed or everything or (every_loan and not slots.narrows)

    def _ungroups(self) -> bool:
        """ "Overall" undoes the breakdown if there is one, and otherwise the filters."""
        overall = any(span.text == "overall" for span in self._spans) and bool(self.last.group_by)
        no_split = (
            self._names_the_breakdown()
            and not self.slots.dropped
            and (self.says("not") or self.says("edit", "drop"))
        )
        return not self.slots.group_by and (
            overall or no_split or self.says("edit", "ungroup") or self.says("compare", "combined")
        )

    def _names_the_breakdown(self) -> bool:
        words = self._message.words
        return self.says("by", "wise") or any(word in ("grouping", "by") for word in words)

    def _one_sided(self, name: str) -> bool:
        """ "Vs Michigan?" names one side and takes the other from the last question."""
        return (
            sum(span.means("value", name) for span in self._spans) == 1
            or self._spans[0].name == "vs"
        )

    def _group_by(self, filters: dict[str, list[Scalar]]) -> list[str]:
        slots, last = self.slots, self.last
        ungrouped = [
            name
            for name in slots.dropped
            if self._names_the_breakdown() or (name not in last.filters and not self._ranged(name))
        ]
        kept = [name for name in last.group_by if name not in ungrouped]
        swapped = len(kept) < len(last.group_by)
        if self._ungroups() or (slots.group_by and not self.says("edit", "also") and not swapped):
            kept = []
        compared = [
            name
            for name in slots.compared
            if len(filters.get(name, "any")) > 1
            or self.says("analysis", "gap")
            or not self._follows
        ]
        gap = self.says("analysis", "gap")
        group_by = (
            [*kept, *compared, *slots.group_by] if gap else [*kept, *slots.group_by, *compared]
        )
        if self.says("analysis", "trend") and not set(group_by) & set(TIMES):
            group_by = [*group_by, "year"]
        if not group_by and not self.says("compare", "combined") and not self.says("edit", "whole"):
            group_by = [
                field(name).band or name
                for name in slots.widened
                if name not in last.filters and name not in last.ranges
            ]
        if self._follows and self.says("compare", "compare", "apart") and not group_by:
            group_by = [name for name, values in filters.items() if len(values) > 1][:1]
        return list(dict.fromkeys(group_by))

    def _ranged(self, name: str) -> bool:
        return any(name in (column, field(column).band) for column in self.last.ranges)

    def _ranges(self) -> tuple[dict[str, object], dict[str, object]]:
        slots, last = self.slots, self.last
        gone = {*slots.dropped, *slots.widened, *slots.ranges}
        kept = [] if self._clears_filters() else [name for name in last.ranges if name not in gone]
        ranges: dict[str, object] = {name: last.ranges[name] for name in kept}
        strict: dict[str, object] = {
            name: last.strict[name] for name in kept if name in last.strict
        }
        for name, limits in slots.ranges.items():
            ranges[name] = (limits.low, limits.high)
            strict |= {name: limits.strict} if limits.strict else {}
        return ranges, strict

    def _analysis(
        self, filters: dict[str, list[Scalar]], group_by: list[str]
    ) -> Literal["table", "gap", "curve"]:
        if self.says("analysis", "curve"):
            return "curve"
        two_sides = bool(group_by) and len(filters.get(group_by[0], ())) in (1, 2)
        if two_sides and (self.says("analysis", "gap") or self.last.analysis == "gap"):
            return "gap"
        return "curve" if self.last.analysis == "curve" and not self.slots.metric else "table"

    def _misplaced(self, group_by: list[str]) -> list[str]:
        """With no rows to rank, "the largest loan" asks for one loan, which no cohort shows."""
        if group_by:
            return []
        ranking = [span for span in self._spans if _is_a_superlative(span)]
        return [self._message.text[span.start : span.end] for span in ranking]


def _is_a_superlative(span: Span) -> bool:
    return span.kind in ("order", "ranked") and span.text not in ("most", "best", "least")
