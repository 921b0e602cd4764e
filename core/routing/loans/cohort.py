"""A question about the book. A first question is a follow-up to an empty one."""

from core.query import CohortQuery
from core.routing.loans.breakdown import read_breakdown
from core.routing.loans.comparison import read_comparison
from core.routing.loans.conditions import read_conditions
from core.routing.loans.leftovers import leftovers
from core.routing.loans.measures import read_metric, read_order
from core.routing.loans.merging import Merge
from core.routing.loans.remarks import MOST_NAMED, quoted, remarks_on
from core.routing.loans.slots import Slots
from core.routing.message import ParsedMessage
from core.routing.tagging.fields import field
from core.routing.tagging.spans import Span, after, at, before, holds, joined

_NOTHING = CohortQuery.model_construct()


class CohortReading:
    def __init__(self, message: ParsedMessage, last: CohortQuery = _NOTHING) -> None:
        self._message = message
        self._last = last
        self.slots = slots = Slots()
        self.spans = spans = read_conditions(message, slots, last)
        read_breakdown(spans, slots)
        read_metric(spans, slots, message.text)
        read_comparison(spans, slots)
        read_order(spans, slots)
        self._read_leftovers()
        self._read_dangling_by()

    def query(self) -> CohortQuery:
        merge = Merge(self._last, self.slots, self.spans, self._message.lexicon)
        query = merge.query()
        unsupported = [*self.slots.unsupported, *merge.unsupported]
        if not query.group_by:
            # With no rows to rank, "the largest loan" asks for one loan, which no cohort shows.
            unsupported += [self._typed(span, span) for span in self.spans if _is_superlative(span)]
        remarks = [*remarks_on(self.spans, self._message), *self.slots.remarks]
        if self._last.unsupported:
            remarks.append(f"This leaves out {quoted(self._last.unsupported)}.")
        return query.but(
            unsupported=tuple(dict.fromkeys(unsupported))[:MOST_NAMED],
            remarks=tuple(dict.fromkeys(remarks))[:MOST_NAMED],
        )

    def _read_leftovers(self) -> None:
        slots, spans = self.slots, self.spans
        for index, span in enumerate(spans):
            if self._lacks_a_number(span):
                spans[index] = joined([span], "condition")
        defined = {n for n, span in enumerate(spans) if span.kind == "vague" and self._defines(n)}
        for index, words in leftovers(spans, defined, self._message.text):
            left = before(
                spans, index, lambda s: s.name in ("article", "people") or s.kind == "hint"
            )
            right = after(spans, index, lambda s: s.kind in ("word", "condition"))
            withdrawn = left.means("edit", "drop") or left.text == "without"
            if withdrawn and words.lower() in " ".join(self._last.unsupported).lower():
                continue
            slots.unsupported.append(words)
            grouped = left.means("by", "by", "which") or right.means("by", "wise", "band")
            grouped |= "vs" in (left.name, right.name)
            slots.foreign |= grouped and not (slots.group_by or slots.compared)
            slots.foreign |= left.kind == "statistic" and not slots.metric

    def _lacks_a_number(self, span: Span) -> bool:
        """Words like "employed" and "latest" narrow, and no number has said how far."""
        said = (*self.slots.group_by, *self.slots.ranges)
        employed = span.text == "employed" and "emp_length" not in said
        return employed or span.means("when", "latest") or span.text in ("pre", "post")

    def _defines(self, vague: int) -> bool:
        """Whether "small loans" or "high income" is given a number, or is shown band by band."""
        noun, slots = at(self.spans, vague + 1), self.slots
        if noun.kind in ("field", "hint"):
            return noun.name in slots.ranges or field(noun.name).band in slots.group_by
        return noun.name in slots.group_by if noun.kind == "dimension" else bool(slots.ranges)

    def _read_dangling_by(self) -> None:
        """In "default rate by company" every word is idle, and yet a breakdown was asked for."""
        spans = self.spans
        for index, span in enumerate(spans):
            if span.text != "by":
                continue
            noun = after(spans, index, lambda s: s.name == "article")
            idle = noun.kind == "hint" or noun.means("filler", "plain", "people", "office")
            if idle and after(spans, index, lambda s: s.idle or s.kind == "hint").kind == "mark":
                self.slots.unsupported.append(self._typed(span, noun))
                self.slots.foreign |= not self.slots.group_by

    def says(self, kind: str, *names: str) -> bool:
        return holds(self.spans, kind, *names)

    def _typed(self, first: Span, last: Span) -> str:
        return self._message.text[first.start : last.end]


def _is_superlative(span: Span) -> bool:
    of_size = span.kind == "ranked" and not span.name.endswith("default_rate")
    return of_size or (span.kind == "order" and span.text not in ("most", "least"))
