"""The filters and ranges of a question about the book, negation included."""

from dataclasses import replace

from core.query import CohortQuery, Scalar
from core.routing.loans.binding import bind, by_unit
from core.routing.loans.fields import COUNTS, field, in_units_of
from core.routing.loans.leftovers import mute_asides
from core.routing.loans.slots import Limits, Slots
from core.routing.loans.spans import End, Quantity, Span, after, at, before, joined, seek, whole
from core.routing.message import Message

_DEFAULTED = ("charged off", "default", "written off", "npa")
_OPPOSITE: dict[End, End] = {"low": "high", "high": "low"}


def read_conditions(message: Message, slots: Slots, last: CohortQuery | None) -> list[Span]:
    """Returns the spans again, with each number now a `value`, a `range` or a `limit`."""
    spans = list(message.spans)
    mute_asides(spans)
    _statuses(message, spans)
    _numbers(message, spans, slots, last)
    _shifts(spans, last)
    negated = None
    for index, span in enumerate(spans):
        if span.kind not in ("value", "range"):
            continue
        negated = index if _is_negated(spans, index, negated) else None
        if span.quantity:
            _add_range(message, slots, span, negated is not None)
        elif before(spans, index).text in ("not just", "not only"):
            slots.widened.append(span.name)
        elif not _is_replaced(spans, index):
            chosen = (slots.filters if negated is None else slots.excluded).setdefault(
                span.name, []
            )
            chosen += [value for value in span.values if value not in chosen]
    return spans


def defaulted_statuses(message: Message) -> list[Scalar]:
    held = message.lexicon.values_of("status")
    return [status for status in held if str(status).lower() in _DEFAULTED] or ["Charged Off"]


def _statuses(message: Message, spans: list[Span]) -> None:
    """ "Defaulted" picks loans, not a metric, in "the average income of those who defaulted"."""
    averaged = any(
        span.kind == "statistic" and after(spans, n).kind == "field" for n, span in enumerate(spans)
    )
    listed = any(span.means("value", "status") for span in spans)
    for index, span in enumerate(spans):
        if span.kind == "defaulted":
            picks = span.name == "past" or at(spans, index - 1).text in ("who", "that")
            if (
                (picks and averaged)
                or (listed and span.name == "past")
                or (picks and before(spans, index).kind == "not")
            ):
                spans[index] = joined([span], "value", "status", values=defaulted_statuses(message))


def _shifts(spans: list[Span], last: CohortQuery | None) -> None:
    """ "The year before" counts from the year in this message, or else in the last one."""
    named = [year for span in spans if span.means("value", "year") for year in span.values]
    years = named or list(last.filters.get("year", ()) if last else ())
    for index, span in enumerate(spans):
        if span.kind == "shift" and years:
            step = int(span.name)
            year = (max if step > 0 else min)(map(int, years)) + step
            spans[index] = joined([span], "value", "year", values=[year])


def _numbers(message: Message, spans: list[Span], slots: Slots, last: CohortQuery | None) -> None:
    numbers = []
    for index, span in enumerate(spans):
        if span.kind == "field" and span.name in COUNTS:
            _presence(spans, index)
        elif not (quantity := span.quantity):
            continue
        elif quantity.like_a_year and quantity.exact:
            spans[index] = joined([span], "value", "year", values=[int(quantity.number)])
        elif _is_a_limit(spans, index, quantity):
            slots.limit, spans[index] = int(quantity.number), joined([span], "limit")
        else:
            numbers.append(index)
    bound = bind(spans, numbers, trusting=False)
    previous: tuple[int, str] | None = None
    for index in numbers:
        quantity = spans[index].quantity
        if quantity is None or _bounds_the_answer(spans, index):
            continue
        if binding := bound.get(index):
            name: str | None = binding.field
            if not _also_the_metric(spans, binding.cue, index):
                spans[binding.cue] = joined([spans[binding.cue]], "filler", "plain")
        elif previous and _continues(spans, previous[0], index) and _fits(previous[1], quantity):
            name = previous[1]
        else:
            name = _uncued(spans, index, quantity, last)
        if name:
            previous = index, name
            quantity = _facing_as_before(quantity, name, last)
            spans[index] = _as_condition(message, spans[index], name, quantity)


def _facing_as_before(quantity: Quantity, name: str, last: CohortQuery | None) -> Quantity:
    """After "under 10k", "make it 5k" means under 5k."""
    if not (last and quantity.exact and None in last.ranges.get(name, ())):
        return quantity
    low, high = (None if end is None else quantity.number for end in last.ranges[name])
    return replace(quantity, low=low, high=high, strict=last.strict.get(name, ()))


def _presence(spans: list[Span], index: int) -> None:
    """ "With a bankruptcy" is at least one, and "no inquiries" is negated into none."""
    left = at(spans, index - 1)
    counted = left.quantity or after(spans, index).quantity
    if not counted and (left.kind == "not" or left.text in ("with", "a", "any", "had", "have")):
        spans[index] = joined(
            [spans[index]], "range", spans[index].name, quantity=Quantity(1, None)
        )


def _is_a_limit(spans: list[Span], index: int, quantity: Quantity) -> bool:
    if not quantity.exact or quantity.unit != "plain" or quantity.number % 1:
        return False
    left, right = at(spans, index - 1), at(spans, index + 1)
    ranked = (
        left.kind in ("order", "ranked")
        or right.text.startswith(("most", "least"))
        or left.text in ("first", "which")
    )
    counted = right.kind in ("order", "ranked") or (
        right.kind == "dimension" and right.name != "term" and right.text.endswith("s")
    )
    return 0 < quantity.number <= 100 and (ranked or counted)


def _bounds_the_answer(spans: list[Span], index: int) -> bool:
    """ "A default rate above 20%" and "over 500 loans" pick rows of the answer, not loans."""
    quantity, left = spans[index].quantity, before(spans, index)
    right = at(spans, index + 1)
    if quantity is None or "field" in (right.kind, at(spans, index - 1).kind):
        return False
    if quantity.unit == "percent":
        direct = at(spans, index - 1) is left or at(spans, index - 1).text in ("is", "of", "are")
        return (left.kind in ("metric", "defaulted") and direct) or right.kind in (
            "metric",
            "defaulted",
        )
    counts = right.text in ("loans", "borrowers", "accounts") and bool(quantity.bound)
    return (
        quantity.unit == "plain"
        and counts
        and quantity.low is not None
        and quantity.number <= 1000
        and left.kind != "field"
    )


def _also_the_metric(spans: list[Span], cue: int, index: int) -> bool:
    """In "average amount for loans" or "by income, over 50k" the field does two jobs."""
    return (
        spans[cue].kind == "field"
        and cue < index
        and at(spans, cue - 1).kind in ("statistic", "by")
    )


def _continues(spans: list[Span], previous: int, index: int) -> bool:
    between = spans[previous + 1 : index]
    return (
        len(between) <= 3
        and all(s.joins or s.idle or s.text in ("than", "but") for s in between)
        and (not any(s.means("filler", "preposition") for s in between))
    )


def _fits(name: str, quantity: Quantity) -> bool:
    return field(name).takes(quantity) and field(name).expects(quantity)


def _uncued(
    spans: list[Span], index: int, quantity: Quantity, last: CohortQuery | None
) -> str | None:
    # A number after a word that the book lacks is that word's: "aged over 60", "LTV above 80%".
    neighbours = (at(spans, index - 1), at(spans, index + 1))
    if any(span.kind == "condition" for span in neighbours) and quantity.unit != "money":
        return None
    earlier = [name for name in (last.ranges if last else ()) if _fits(name, quantity)]
    if earlier and quantity.unit not in ("months", "years") and not quantity.per_year:
        return earlier[-1]
    if quantity.unit == "years" and "emp_length" in earlier and not quantity.exact:
        return "emp_length"
    return by_unit(quantity)


def _as_condition(message: Message, span: Span, name: str, quantity: Quantity) -> Span:
    name, factor = in_units_of(name, quantity)
    low, high = (None if end is None else end * factor for end in (quantity.low, quantity.high))
    if name != "term":
        return joined([span], "range", name, quantity=Quantity(low, high, strict=quantity.strict))
    terms = [
        term
        for term in message.lexicon.values_of("term")
        if isinstance(term, int)
        and (low is None or term > low or (term == low and "low" not in quantity.strict))
        and (high is None or term < high or (term == high and "high" not in quantity.strict))
    ]
    if quantity.exact or (not terms and quantity.bound == "over"):
        return joined([span], "value", "term", values=[whole(quantity.number * factor)])
    return joined([span], "value", "term", values=terms) if terms else span


def _is_negated(spans: list[Span], index: int, last_negated: int | None) -> bool:
    def is_label(span: Span) -> bool:
        return (
            span.idle
            or span.kind in ("dimension", "hint", "lead", "between")
            or span.text in (":", "all", "any")
        )

    left = seek(spans, index, -1, is_label)
    span = at(spans, left)
    if span.kind == "not" or span.means("edit", "drop"):
        return True
    if span.text == "but" or any(
        s.text == "but" and at(spans, n - 1).kind == "edit"
        for n, s in enumerate(spans[max(left, 0) : index], max(left, 0))
    ):
        return span.means("edit", "all", "whole")
    if at(spans, index + 1).text in ("excluded", "removed"):
        return True
    if last_negated is None or not span.joins or span.name == "vs":
        return False
    carried = seek(spans, left, -1, lambda s: is_label(s) or s.joins) == last_negated
    same = spans[last_negated].name == spans[index].name
    fresh_start = any(s.means("filler", "preposition", "restrict") for s in spans[left:index])
    return carried and (same or (span.kind == "link" and not fresh_start))


def _is_replaced(spans: list[Span], index: int) -> bool:
    return before(spans, index, lambda s: s.idle or s.kind == "dimension").means("edit", "instead")


def _add_range(message: Message, slots: Slots, span: Span, negated: bool) -> None:
    quantity = span.quantity
    if quantity is None:
        return
    low, high = (None if end is None else whole(end) for end in (quantity.low, quantity.high))
    limits = Limits(low, high, quantity.strict)
    typed = message.text[span.start : span.end]
    if negated and low is not None and high is not None:
        slots.unsupported.append(f"not {typed}")
        return
    if negated:
        end: End = "low" if low is not None else "high"
        limits = Limits(high, low, () if quantity.strict else (_OPPOSITE[end],))
    if not (earlier := slots.ranges.get(span.name)):
        slots.ranges[span.name] = limits
    elif both := _overlap(earlier, limits):
        slots.ranges[span.name] = both
    elif band := field(span.name).band:
        del slots.ranges[span.name]
        slots.group_by.append(band)
        slots.remarks.append("I can't set two ranges side by side, so this shows every band.")
    else:
        slots.unsupported.append(typed)


def _overlap(first: Limits, second: Limits) -> Limits | None:
    """ "Over 10k and under 20k" is one range. "Under 10k vs over 20k" is two."""
    lower, upper = (first, second) if first.high is None else (second, first)
    if lower.high is not None or upper.low is not None or lower.low is None or upper.high is None:
        return None
    return (
        Limits(lower.low, upper.high, lower.strict + upper.strict)
        if lower.low < upper.high
        else None
    )
