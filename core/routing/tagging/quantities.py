"""Numbers with their scale, currency, unit, period and bounds: "over $1.2k a month"."""

from core.routing.tagging.spans import End, TaggedQuantity, TaggedSpan, Unit, at, joined

_UNITS: dict[str, Unit] = {
    **dict.fromkeys(("year", "years", "yr", "yrs"), "years"),
    **dict.fromkeys(("month", "months"), "months"),
    **dict.fromkeys(("%", "percent"), "percent"),
}
_NAMED_UNITS: dict[str, Unit] = {"percent": "percent", "months": "months", "years": "years"}
_ALSO_BOUNDS = {
    **dict.fromkeys(("max", "maximum"), "<= high"),
    **dict.fromkeys(("min", "minimum"), ">= low"),
    **dict.fromkeys(("and over", "and above", "or over", "or above"), "> low"),
    **dict.fromkeys(("and under", "and below", "or under", "or below"), "< high"),
}
"""Words that bound a number only when one follows them."""
_HEDGES = frozenset(("about", "around", "roughly", "approx", "the", "a", "an", "of", "say"))
_USUAL_TERMS = {"months": (6, 12, 18, 24, 36, 48, 60, 72, 84), "years": (1, 2, 3, 4, 5, 6, 7)}
_LAKH, _MILLION, _CRORE = 10**5, 10**6, 10**7


def quantity_at(spans: list[TaggedSpan], index: int, *, text: str) -> tuple[int, TaggedSpan] | None:
    span = spans[index]
    bound = span.name if span.kind == "bound" else _ALSO_BOUNDS.get(span.text)
    start = index + 1 + (at(spans, index + 1).text in _HEDGES) if bound else index
    if not (found := _amount(spans, start, text)):
        return None
    stop, quantity = found
    following, upper = at(spans, stop), _amount(spans, stop + 1, text)
    between = at(spans, index - 1).kind == "between" and following.text in ("and", "&")
    between |= following.text == "," and at(spans, index - 1).text == "["
    reaches = between or following.text in ("-", "to", "through", "up to")
    if bound:
        _bound(quantity, bound, span.text.removeprefix("and "))
    elif following.kind == "onward" and (following.text == "+" or not upper):
        _bound(quantity, f"= {following.name}", following.text)
        stop = _qualify(spans, stop + 1, quantity)
    elif upper and reaches and (both := _range(quantity, upper[1])):
        stop, quantity = upper[0], both
    return stop, joined(spans[index:stop], "quantity", quantity=quantity)


def _amount(spans: list[TaggedSpan], index: int, text: str) -> tuple[int, TaggedQuantity] | None:
    currency = None
    if at(spans, index).kind == "currency":
        currency, index = spans[index].name, index + 1
    if (span := at(spans, index)).kind != "number":
        return None
    money = currency or "," in text[span.start : span.end]
    number = float(span.text)
    quantity = TaggedQuantity(number, number, "money" if money else "plain", currency=currency)
    return _qualify(spans, index + 1, quantity), quantity


def _qualify(spans: list[TaggedSpan], index: int, quantity: TaggedQuantity) -> int:
    """Take in the scale, the currency or unit, and the period. Returns where they stop."""
    index += _scale(at(spans, index), quantity)
    span = at(spans, index)
    # In "5 years $15,000" the sign belongs to the next number.
    if span.kind == "currency" and at(spans, index + 1).kind != "number":
        quantity.unit, quantity.currency = "money", span.name
        index += 1
    elif quantity.unit == "plain" and not quantity.like_a_year and _may_be_a_unit(spans, index):
        opening = span.text.partition(" ")[0]
        if unit := _NAMED_UNITS.get(span.name) if span.kind == "unit" else _UNITS.get(opening):
            quantity.unit = unit
            # "Years employed" is the field as well as the unit, so it stays to be read again.
            index += span.kind != "field"
    period = index + (at(spans, index).text == "(")
    if at(spans, period).kind == "period" and quantity.unit not in ("months", "years"):
        quantity.per_year = int(spans[period].name)
        return period + 1
    return index


def _scale(span: TaggedSpan, quantity: TaggedQuantity) -> bool:
    if span.kind == "scale":
        quantity.scale = int(span.name)
    elif span.name == "lakhs_a_year":
        quantity.scale, quantity.per_year = _LAKH, 1
    elif span.text == "m" and (quantity.currency or quantity.number < 6):
        quantity.scale = _MILLION  # 1.2m is money, and 36m a term.
    else:
        return False
    ends = (quantity.low, quantity.high)
    quantity.low, quantity.high = (end and round(end * quantity.scale, 6) for end in ends)
    quantity.unit = "money"
    if quantity.scale in (_LAKH, _CRORE):
        quantity.currency = quantity.currency or "INR"
    return True


def _may_be_a_unit(spans: list[TaggedSpan], index: int) -> bool:
    """The years of "the top 3 years" are a dimension, and those of "40 years old" an age."""
    ranked = at(spans, index - 2).text in ("top", "bottom", "best", "worst", "highest", "lowest")
    return not ranked and at(spans, index).kind != "condition"


def _bound(quantity: TaggedQuantity, bound: str, typed: str) -> None:
    sign, _, side = bound.partition(" ")
    end: End = "low" if side == "low" else "high"
    quantity.low, quantity.high = (quantity.low, None) if end == "low" else (None, quantity.high)
    quantity.strict = () if "=" in sign else (end,)
    quantity.bound = typed


def _range(lower: TaggedQuantity, upper: TaggedQuantity) -> TaggedQuantity | None:
    """In "10-20k" the first number borrows the scale and the unit of the second."""
    low = lower.number
    if lower.scale == 1 and low * upper.scale <= upper.number:
        low *= upper.scale
    if low >= upper.number or len({lower.unit, upper.unit} - {"plain"}) > 1:
        return None
    unit = lower.unit if upper.unit == "plain" else upper.unit
    currency, per_year = lower.currency or upper.currency, lower.per_year or upper.per_year
    return TaggedQuantity(low, upper.number, unit, currency=currency, per_year=per_year)


def share_units(spans: list[TaggedSpan]) -> None:
    """In "36 and 60 month" or "3 vs 5 years", the first number borrows the unit of the second."""
    for index in range(len(spans) - 3, -1, -1):
        first, link, second = spans[index].quantity, spans[index + 1], spans[index + 2].quantity
        if first and second and first.unit == "plain" and link.joins:
            labelled = at(spans, index - 1).kind == "field" and link.name != "vs"
            if first.number in _USUAL_TERMS.get(second.unit, ()) and not labelled:
                first.unit = second.unit
