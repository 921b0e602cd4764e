"""What a message does to the thread's last question: the same field replaces, a new one adds, and
"too" appends."""

from core.loans.language import parts, periods
from core.loans.language.assembly.draft import Draft, Unreadable
from core.loans.language.assembly.steps import is_time
from core.loans.language.rules import Parse
from core.loans.language.spans import Span
from core.query import CohortQuery
from core.query.expressions import (
    AnyOf,
    Compare,
    Condition,
    Grouping,
    Measure,
    Named,
    Not,
    OneOf,
    OverTime,
    Share,
    Sides,
    conjuncts,
)

_FLOWS = ("collection", "demand", "recoveries")
_FAMILIES = {"sub_grade": "grade"}
"""Fields that replace one another: after "grade A", "B2" is not within A."""


def _family(part: Condition | Grouping, s: Parse) -> str:
    name = parts.field_of(part)
    name = getattr(s.lexicon.model.dimension(name), "column", name)
    return _FAMILIES.get(name, name)


def _dropped_family(span: Span, s: Parse) -> str:
    if span.kind == "grain":
        return parts.TIME
    return _family(span.value if span.kind == "cond" else span.name, s)


class FollowUp:
    def __init__(self, s: Parse, draft: Draft, last: CohortQuery) -> None:
        self.s, self.draft, self.last = s, draft, last
        self.adding = "also" in s.said
        self.earlier = list(conjuncts(last.where))
        self.groups = list(last.group_by)
        self.measures = list(last.measures)
        self.lifts_ranking = False

    def merge(self) -> None:
        """Bring what still stands of the last question into the draft."""
        for dropped in self.draft.dropped:
            self._drop(dropped)
        self._widen()
        if self.draft.pinned:
            self.lifts_ranking = True
            self.groups = [] if self.draft.pinned == "together" else self.groups
        trends = any(is_time(it, self.s) for it in self.draft.groups) and self.s.lexicon.is_live
        for part in list(self.earlier):
            period = periods.period_of(part) if getattr(part, "column", "") is None else None
            if period and ("as_of" in self.draft.settings or (trends and period.grain == "month")):
                self.earlier.remove(part)
        self._merge_measures()
        self._merge_conditions()
        self._merge_groups()

    def _drop(self, dropped: Span) -> None:
        what, s = dropped.value, self.s
        if what.kind == "filters":
            self.earlier = []
        elif what.kind == "wise":
            self.groups = []
        elif what.kind in ("top", "sort"):
            self.lifts_ranking = True
        elif what.kind == "measure":
            self.measures = [it for it in self.measures if it != what.value]
        elif what.kind == "cond":
            if what.value in self.earlier:
                self.earlier.remove(what.value)
            elif not dropped.text.startswith(("instead", "rather", "in place", "not ")):
                self.draft.conditions.append(parts.negated(what.value, s.lexicon))
        else:
            family = _dropped_family(what, s)
            kept = [it for it in self.earlier if _family(it, s) != family]
            swapped = bool(self.draft.groups) or "grouping" in dropped.marks
            grouped = [it for it in self.groups if _family(it, s) != family]
            shown = [it for it in self.measures if parts.term_behind(it, s.lexicon) != family]
            if len(grouped) < len(self.groups) and (swapped or kept == self.earlier):
                self.groups, self.adding = grouped, self.adding or bool(self.draft.groups)
            elif kept == self.earlier and shown:
                self.measures = shown
            else:
                self.earlier = kept

    def _widen(self) -> None:
        """ "All states" lifts a filter, and "overall" the breakdown or else every filter."""
        s, draft = self.s, self.draft
        if "reset" in s.said:
            self.earlier = []
        for name in (
            *draft.widened,
            *(("state", "region", "branch") if "nationwide" in s.said else ()),
        ):
            family = _family(name, s)
            kept = [it for it in self.earlier if _family(it, s) != family]
            if kept != self.earlier or any(
                _family(it.value.value, s) == family
                for it in draft.dropped
                if it.value.kind == "cond"
            ):
                draft.groups = [it for it in draft.groups if _family(it, s) != family]
            self.lifts_ranking |= any(_family(it, s) == family for it in self.groups)
            self.earlier = kept
        whole = s.all("book")
        every_loan = (
            any(s.beside(it, 1).kind == "rows" for it in s.all("all")) and not draft.conditions
        )
        if (
            "ungroup" in s.said
            or ("combined" in s.said and not draft.groups)
            or (
                whole and whole[0].text in ("overall", "total") and self.groups and not draft.groups
            )
        ):
            self.groups = []
        elif (whole or every_loan) and not (draft.dropped or draft.compared or draft.listing):
            if not any(it.text == "total" for it in whole):
                self.earlier = []
        elif s.all("all") and not (draft.widened or draft.conditions or draft.groups):
            self.lifts_ranking = True

    def _merge_measures(self) -> None:
        draft = self.draft
        if draft.listing:
            self._list_what_was_counted()
            return
        if draft.settings.get("analysis") in ("roll", "ecl", "review", "curve"):
            return
        only_ranks = draft.order_by is not None and draft.measures == [draft.order_by]
        sorts = (
            only_ranks
            and not draft.groups
            and self.s.text.lower().startswith(("sort", "order", "rank"))
        )
        joins = self.adding or self.s.text.lower().startswith(("with ", "along with", "and also"))
        if not draft.measures or sorts or (joins and not (draft.conditions or draft.groups)):
            leads = draft.measures if not (sorts or self.last.order) else []
            draft.measures = list(dict.fromkeys((*leads, *self.measures, *draft.measures)))
        elif self._means_what_was_counted():
            self._list_what_was_counted()
        elif (
            len(self.measures) == 1
            and isinstance(step := self.measures[0], OverTime)
            and "same" in self.s.said
        ):
            draft.measures = [step.but(of=it) for it in draft.measures]

    def _list_what_was_counted(self) -> None:
        """After "how many NPAs", "list them" and "their yield" mean those NPAs."""
        counted = parts.picked_by(self.measures[0]) if self.measures else None
        summed = self.measures and parts.column_behind(self.measures[0], self.s.lexicon)
        if summed and not counted and self.s.text.lower().startswith("from "):
            counted = Compare(left=summed, op=">", right=0)  # "from how many accounts?"
        dated = self.s.lexicon.is_live and parts.TIME in map(parts.field_of, self.earlier)
        lost = self.measures[:1] == [Named(name="write_offs")]
        if not counted and (lost or (dated and summed in _FLOWS)):
            # The period is when the money moved. For a count it would be when the loans were made.
            raise Unreadable(*(it for it in self.s.tagged if it.kind in ("count", "rows", "list")))
        self.earlier += [counted] if counted else []

    def _means_what_was_counted(self) -> bool:
        s, earlier = self.s, self.measures[0] if self.measures else parts.COUNT
        points = "those" in s.said or any(
            it.text in ("their", "they", "of them") for it in s.tagged
        )
        counts = self.draft.measures == [parts.COUNT] and not self.draft.conditions
        if earlier == Named(name="default_rate"):  # "their income" is of the whole cohort
            return counts and "that" in s.said
        balance = parts.is_a_balance(earlier, s.lexicon) and parts.is_fraction(earlier, s.lexicon)
        return counts or (points and not (balance and self.last.group_by))

    def _merge_conditions(self) -> None:
        s, draft = self.s, self.draft
        new = [it for it in draft.conditions if not self._changes_the_part(it)]
        merged: list[Condition] = []
        for part in new:
            same = [it for it in self.earlier if _family(it, s) == _family(part, s) != ""]
            self.earlier = [it for it in self.earlier if it not in same]
            merged += self._with(same, part)
        compared = {_family(name, s) for name in draft.compared}
        kept = [it for it in self.earlier if _family(it, s) not in compared]
        draft.conditions = kept + merged

    def _changes_the_part(self, part: Condition) -> bool:
        """After "share of 60-month loans", "and 36?" is another part of the same whole."""
        measures: list[Measure] = self.draft.measures
        for index, measure in enumerate(measures):
            if (
                isinstance(measure, Share)
                and measure.where
                and measure in self.measures
                and _family(measure.where, self.s) == _family(part, self.s)
            ):
                measures[index] = measure.but(where=part)
                return True
        return False

    def _with(self, same: list[Condition], part: Condition) -> list[Condition]:
        """A new condition, and the earlier ones on the same field."""
        lexicon = self.s.lexicon
        old = same[0] if len(same) == 1 else None
        if isinstance(part, Not):
            inner = part.condition
            if isinstance(old, OneOf) and isinstance(inner, OneOf) and old.field == inner.field:
                left = tuple(it for it in old.values if it not in inner.values)
                return [old.but(values=left) if left else part]
            if isinstance(old, Not):
                return [parts.negated(parts.any_of((old.condition, inner)), lexicon)]
            return [*(it for it in same if it != inner), part]
        if self.adding and isinstance(old, Not) and isinstance(old.condition, OneOf):
            back = getattr(part, "values", ())
            left = tuple(it for it in old.condition.values if it not in back)
            return [parts.negated(old.condition.but(values=left), lexicon)] if left else []
        if self.adding and old and not isinstance(part, Compare):
            return [parts.any_of((old, part))]
        if self.adding and not same and isinstance(part, OneOf) and part.field in self.groups:
            return []
        if isinstance(old, Compare) and isinstance(part, Compare) and old.op[0] != part.op[0]:
            low, high = (old, part) if old.op[0] == ">" else (part, old)
            numbers = isinstance(low.right, int | float) and isinstance(high.right, int | float)
            narrows = self.s.text.lower().startswith(("and", "but")) and "=" not in (
                old.op,
                part.op,
            )
            if numbers and narrows and low.right < high.right:  # type: ignore[operator]
                return [old, part]
        return [part]

    def _merge_groups(self) -> None:
        s, draft = self.s, self.draft
        kept = self.groups
        if draft.listing:
            return
        if draft.settings.get("analysis") in ("change", "roll", "ecl", "review"):
            kept = []
        elif "as_of" in draft.settings:
            kept = [it for it in kept if not is_time(it, s)]
        regroups = [it for it in draft.groups if it not in kept]
        splits = any(word in s.text.lower() for word in ("split", "break")) and "same" not in s.said
        over_time = (
            bool(kept) and all(is_time(it, s) for it in kept) and splits and "now" not in s.said
        )
        compares = bool(draft.compared) and len(draft.groups) == 1
        within = bool(draft.outer) and draft.outer == draft.groups
        if draft.groups and not (self.adding or within or over_time or compares):
            kept = [it for it in kept if it in draft.groups or self._is_compared(it)]
        if any(is_time(it, s) for it in regroups):
            kept = [it for it in kept if not is_time(it, s)]
        families = {_family(it, s) for it in regroups} | {_family(it, s) for it in draft.compared}
        kept = [it for it in kept if _family(it, s) not in families or it in draft.groups]
        if draft.compared or any(self._restates(it) for it in kept):
            kept = [it for it in kept if not isinstance(it, Sides)]
        draft.groups = list(dict.fromkeys((*kept, *draft.groups)))
        if (
            not draft.groups
            and (s.all("compare") or "apart" in s.said)
            and "combined" not in s.said
        ):
            several = [
                it for it in draft.conditions if isinstance(it, OneOf) and len(it.values) > 1
            ]
            if not several:
                raise Unreadable(*s.all("compare"))
            draft.group(several[0].field)

    def _is_compared(self, grouping: Grouping) -> bool:
        """Sides, or month ends, that were set against each other are never added up."""
        listed = [it for it in self.earlier if isinstance(it, AnyOf)]
        if isinstance(grouping, Sides):
            return True
        return is_time(grouping, self.s) and any(parts.field_of(it) == parts.TIME for it in listed)

    def _restates(self, grouping: Grouping) -> bool:
        """Whether a new condition is on the very field that the sides differ in."""
        sides = grouping.sides if isinstance(grouping, Sides) else ()
        fields = {_family(side.where, self.s) for side in sides if side.where}
        return any(_family(it, self.s) in fields for it in self.draft.conditions)
