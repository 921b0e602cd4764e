"""The filters and ranges of a question about the book, negation included."""

from core.query import CohortQuery
from core.routing.lexicon import Lexicon
from core.routing.loans.asides import mute_asides
from core.routing.loans.numbers import read_numbers
from core.routing.loans.slots import Limits, Slots
from core.routing.message import ParsedMessage
from core.routing.phrases import words
from core.routing.tagging.fields import field
from core.routing.tagging.spans import Quantity, Span, after, at, before, holds, joined, seek, whole

_DEFAULTED = ("charged off", "default", "written off", "npa")


def read_conditions(message: ParsedMessage, slots: Slots, last: CohortQuery) -> list[Span]:
    """Returns the spans again, with what turned out to be a value or a range marked as one."""
    spans = list(message.spans)
    mute_asides(spans)
    _read_statuses(spans, message.lexicon)
    read_numbers(spans, message.lexicon, last)
    _read_shifts(spans, last)
    negated = None
    for index, span in enumerate(spans):
        if span.kind == "limit":
            slots.limit = int(span.values[0])
        if span.kind not in ("value", "range"):
            continue
        negated = index if _is_negated(spans, index, negated) else None
        left = before(spans, index, _is_slight)
        if left.text in ("not just", "not only"):
            slots.widened.append(span.name)
        elif left.means("edit", "instead"):
            continue
        elif span.quantity:
            typed = message.text[span.start : span.end]
            _add_range(slots, span.name, span.quantity, typed, negated=negated is not None)
        else:
            chosen = (slots.filters if negated is None else slots.excluded).setdefault(
                span.name, []
            )
            chosen += [value for value in span.values if value not in chosen]
    return spans


def _read_statuses(spans: list[Span], lexicon: Lexicon) -> None:
    """In "the average income of those who defaulted", defaulting picks loans and is no metric."""
    averaged = any(
        span.kind == "statistic" and after(spans, n).kind in ("field", "hint")
        for n, span in enumerate(spans)
    )
    listed = holds(spans, "value", "status")
    for index, span in enumerate(spans):
        if span.kind != "defaulted":
            continue
        picks = span.name == "past" or at(spans, index - 1).text in ("who", "that")
        if picks and (averaged or listed or before(spans, index).kind == "not"):
            held = [each for each in lexicon.values_of("status") if str(each).lower() in _DEFAULTED]
            spans[index] = joined([span], "value", "status", values=held or ["Charged Off"])


def _read_shifts(spans: list[Span], last: CohortQuery) -> None:
    """Counts "the year before" from the year in this message, or else in the last one."""
    named = [year for span in spans if span.means("value", "year") for year in span.values]
    years = [int(year) for year in named or last.filters.get("year", ())]
    for index, span in enumerate(spans):
        if span.kind == "shift" and years:
            step = int(span.name)
            year = (max(years) if step > 0 else min(years)) + step
            spans[index] = joined([span], "value", "year", values=[year])


def _is_slight(span: Span) -> bool:
    """What may stand between "excluding" and the value that it excludes."""
    labels = span.kind in ("dimension", "hint", "lead", "between") or span.text in (":", "any")
    return labels or span.means("edit", "all") or (span.idle and span.text != "but")


def _is_negated(spans: list[Span], index: int, last_negated: int | None) -> bool:
    near = seek(spans, index, -1, _is_slight)
    left = at(spans, near)
    if left.text == "but":
        return before(spans, near, lambda span: span.kind in ("dimension", "hint")).kind == "edit"
    if left.text == "take out" and any(s.text in words("population") for s in spans[:near]):
        return False  # "What did borrowers take out in 2011?"
    if left.kind == "not" or left.means("edit", "drop"):
        return True
    if at(spans, index + 1).text in ("excluded", "removed"):
        return True
    if last_negated is None or not left.joins or left.name == "vs":
        return False
    # "Excluding G and 60 months" carries on. "Excluding G, in Texas" does not.
    listed = seek(spans, near, -1, lambda span: _is_slight(span) or span.joins) == last_negated
    anew = holds(spans[near:index], "filler", "preposition", "restrict")
    same = spans[last_negated].name == spans[index].name
    return listed and (same or (left.kind == "link" and not anew))


def _add_range(slots: Slots, name: str, quantity: Quantity, typed: str, *, negated: bool) -> None:
    low, high = (None if end is None else whole(end) for end in (quantity.low, quantity.high))
    limits = Limits(low, high, quantity.strict)
    if negated and None not in (low, high):
        slots.unsupported.append(f"not {typed}")
        return
    if negated:
        limits = Limits(high, low, () if quantity.strict else ("low" if low is None else "high",))
    if not (earlier := slots.ranges.get(name)):
        slots.ranges[name] = limits
    elif both := _overlap(earlier, limits) or _overlap(limits, earlier):
        slots.ranges[name] = both
    elif band := field(name).band:
        del slots.ranges[name]
        slots.group_by.append(band)
        slots.remarks.append("I can't set two ranges side by side, so this shows every band.")
    else:
        slots.unsupported.append(typed)


def _overlap(lower: Limits, upper: Limits) -> Limits | None:
    """Being "over 10k and under 20k" is one range. "Under 10k vs over 20k" is two."""
    if lower.low is None or upper.high is None or (lower.high, upper.low) != (None, None):
        return None
    both = Limits(lower.low, upper.high, lower.strict + upper.strict)
    return both if lower.low < upper.high else None
