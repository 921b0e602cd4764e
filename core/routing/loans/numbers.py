"""What each number in a question about the book is: a year, a row limit, a term or a range."""

from dataclasses import replace

from core.query import CohortQuery
from core.routing.lexicon import Lexicon
from core.routing.loans.binding import bind, by_unit, lives_on
from core.routing.tagging.fields import COUNTS, field, in_units_of
from core.routing.tagging.spans import Quantity, Span, after, at, before, joined, muted, whole

_MOST_ROWS = 100
_ADULT = 18


def read_numbers(spans: list[Span], lexicon: Lexicon, last: CohortQuery) -> None:
    """Each number that finds its place becomes a `value`, a `range` or a `limit` in `spans`."""
    numbers = _sort_out(spans)
    bound = bind(spans, list(numbers), trusting=False)
    previous: tuple[int, str] | None = None
    for index, quantity in numbers.items():
        if _bounds_the_answer(spans, index, quantity):
            continue
        name: str | None
        if binding := bound.get(index):
            name = binding.field
            quantity = _with_a_labelled_end(spans, binding.cue, quantity)
            if not _is_also_asked_for(spans, binding.cue, index):
                spans[binding.cue] = muted(spans[binding.cue])
        elif (
            previous and _continues(spans[previous[0] + 1 : index]) and _fits(previous[1], quantity)
        ):
            name = previous[1]
        else:
            name = _uncued(spans, index, quantity, last)
        if name:
            previous = index, name
            spans[index] = _placed(spans[index], name, _facing_as(last, name, quantity), lexicon)


def _sort_out(spans: list[Span]) -> dict[int, Quantity]:
    """Settles the numbers that need no field, and returns the rest."""
    numbers = {}
    for index, span in enumerate(spans):
        if span.kind == "field" and span.name in COUNTS and _means_any(spans, index):
            spans[index] = joined([span], "range", span.name, quantity=Quantity(1, None))
        elif not (quantity := span.quantity):
            continue
        elif quantity.like_a_year and quantity.exact:
            spans[index] = joined([span], "value", "year", values=[int(quantity.number)])
        elif _is_a_limit(spans, index, quantity):
            spans[index] = joined([span], "limit", values=[int(quantity.number)])
        elif _is_one_of_two_terms(spans, index):
            spans[index] = joined([span], "value", "term", values=[int(quantity.number)])
        else:
            numbers[index] = quantity
    return numbers


def _is_one_of_two_terms(spans: list[Span], index: int) -> bool:
    """In "rate 36 vs 60" neither number is a rate."""
    return any(
        at(spans, index + step).kind == "link"
        and at(spans, index + step).name != "to"
        and {spans[index].text, at(spans, index + 2 * step).text} == {"36", "60"}
        for step in (1, -1)
    )


def _means_any(spans: list[Span], index: int) -> bool:
    """Having "a bankruptcy" is at least one, and "no inquiries" is negated into none."""
    left = at(spans, index - 1)
    counted = left.quantity or after(spans, index).quantity
    return not counted and (left.kind == "not" or left.text in ("with", "a", "any", "had", "have"))


def _is_a_limit(spans: list[Span], index: int, quantity: Quantity) -> bool:
    if not quantity.exact or quantity.unit != "plain" or quantity.number % 1:
        return False
    left, right = at(spans, index - 1), at(spans, index + 1)
    ranked = {left.kind, right.kind} & {"order", "ranked"} or left.text in ("first", "which")
    counted = right.kind == "dimension" and right.name != "term" and right.text.endswith("s")
    return 0 < quantity.number <= _MOST_ROWS and bool(ranked or counted)


def _bounds_the_answer(spans: list[Span], index: int, quantity: Quantity) -> bool:
    """A "default rate above 20%" and "over 500 loans" pick rows of the answer, not loans."""
    left, right = at(spans, index - 1), at(spans, index + 1)
    if "field" in (left.kind, right.kind):
        return False
    if quantity.unit == "percent":
        subject = at(spans, index - 1 - (left.text in ("is", "of", "are")))
        return not {subject.kind, right.kind}.isdisjoint(("metric", "defaulted"))
    at_least = quantity.unit == "plain" and quantity.high is None and quantity.number <= 1000
    counted = right.text in ("loans", "borrowers", "accounts")
    return at_least and counted and before(spans, index).kind != "field"


def _with_a_labelled_end(spans: list[Span], cue: int, quantity: Quantity) -> Quantity:
    """Reads "min amount: 10000" as a bound."""
    label = at(spans, cue - 1)
    if not quantity.exact or label.text not in ("min", "minimum", "max", "maximum"):
        return quantity
    spans[cue - 1] = muted(label)
    return replace(quantity, high=None) if label.name == "lowest" else replace(quantity, low=None)


def _is_also_asked_for(spans: list[Span], cue: int, index: int) -> bool:
    """In "average amount over 10k" or "by income over 50k" the field does two jobs."""
    asked = at(spans, cue - 1).name in ("average", "by")
    return spans[cue].kind == "field" and cue < index and asked


def _continues(between: list[Span]) -> bool:
    """Whether a number goes on from the one before: "income over 50k but under 90k"."""
    return len(between) <= 3 and all(
        span.joins or (span.idle and span.name != "preposition") or span.text == "than"
        for span in between
    )


def _fits(name: str, quantity: Quantity) -> bool:
    return field(name).takes(quantity) and field(name).expects(quantity)


def _uncued(spans: list[Span], index: int, quantity: Quantity, last: CohortQuery) -> str | None:
    # A number beside a word that the book lacks is that word's: "aged over 60", "LTV above 80%".
    beside = (at(spans, index - 1).kind, at(spans, index + 1).kind)
    if "condition" in beside and quantity.unit != "money":
        return None
    if _is_an_age(at(spans, index - 1), quantity):
        return None
    if lives_on(spans, index):
        return "annual_inc"
    earlier = [name for name in last.ranges if _fits(name, quantity)]
    a_term = quantity.unit in ("months", "years") and quantity.exact
    return earlier[-1] if earlier and not (a_term or quantity.per_year) else by_unit(quantity)


def _is_an_age(left: Span, quantity: Quantity) -> bool:
    """Neither "older than 60" nor "people over 65 years" is a term."""
    in_years = quantity.unit == "years" and not quantity.exact and quantity.number >= _ADULT
    return in_years or left.text == "older than"


def _facing_as(last: CohortQuery, name: str, quantity: Quantity) -> Quantity:
    """After "under 10k", "make it 5k" means under 5k."""
    if not quantity.exact or None not in last.ranges.get(name, ()):
        return quantity
    low, high = (None if end is None else quantity.number for end in last.ranges[name])
    return replace(quantity, low=low, high=high, strict=last.strict.get(name, ()))


def _placed(span: Span, name: str, quantity: Quantity, lexicon: Lexicon) -> Span:
    name, factor = in_units_of(name, quantity)
    low, high = (None if end is None else end * factor for end in (quantity.low, quantity.high))
    scaled = replace(quantity, low=low, high=high)
    if name != "term":
        return joined([span], "range", name, quantity=scaled)
    terms = [t for t in lexicon.values_of("term") if isinstance(t, int) and scaled.includes(t)]
    # Where no term is longer, "over 60 months" can only mean repaid over that time.
    if quantity.exact or (not terms and quantity.bound == "over"):
        return joined([span], "value", "term", values=[whole(scaled.number)])
    return joined([span], "value", "term", values=terms) if terms else span
