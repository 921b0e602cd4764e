"""Numbers with their scale, currency, unit, period and bounds: "over $1.2k a month"."""

from core.routing.loans.spans import End, Quantity, Span, Unit, at, joined, whole

_SMALL = "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen"
_NUMBER_WORDS = (
    {word: n for n, word in enumerate(_SMALL.split())}
    | {word: n for n, word in enumerate("fifteen sixteen seventeen eighteen nineteen".split(), 15)}
    | {
        word: 10 * n
        for n, word in enumerate("twenty thirty forty fifty sixty seventy eighty ninety".split(), 2)
    }
)
_TIME_UNITS: dict[str, Unit] = dict.fromkeys(("year", "years", "yr", "yrs"), "years") | {
    "month": "months",
    "months": "months",
}
_LIMITS = {"max": "<= high", "maximum": "<= high", "min": ">= low", "minimum": ">= low"}
_AFTER_A_LINK = {"over": "> low", "above": "> low", "under": "< high", "below": "< high"}
"""In "and under 20k" the words bound the next number, not the one before."""
_HEDGES = frozenset("about around roughly approx approximately the a an of say".split())
_USUAL_TERMS = {"months": (6, 12, 18, 24, 36, 48, 60, 72, 84), "years": (1, 2, 3, 4, 5, 6, 7)}


def number_in_words_at(spans: list[Span], index: int) -> tuple[int, Span] | None:
    """ "Twenty five thousand five hundred". A closing scale is left for `quantity_at`."""
    span, right = spans[index], at(spans, index + 1)
    if span.text == "half" and right.text == "a" and at(spans, index + 2).kind == "scale":
        return index + 2, _number(spans[index : index + 2], 0.5)
    if span.text == "a year" and at(spans, index - 1).kind == "bound":
        return index + 1, joined([span], "quantity", quantity=_under_a_year(spans[index - 1]))
    scaled = right.text == "hundred" or (right.kind == "scale" and len(right.text) > 2)
    if span.text == "one":
        if not (
            scaled
            or right.text in _TIME_UNITS
            or right.kind in ("field", "unit")
            or right.text in ("and", "point")
        ):
            return None
    elif span.text not in _NUMBER_WORDS and not (
        scaled and (span.text == "a" or span.kind == "number")
    ):
        return None
    total, part, stop = (
        0.0,
        float(span.text) if span.kind == "number" else _NUMBER_WORDS.get(span.text, 1),
        index + 1,
    )
    while stop < index + 12:
        word, following = at(spans, stop), at(spans, stop + 1)
        if (
            word.text in _NUMBER_WORDS
            and part % (10 if _NUMBER_WORDS[word.text] < 10 else 100) == 0
        ):
            part += _NUMBER_WORDS[word.text]
        elif word.text == "hundred":
            part *= 100
        elif word.text == "point" and following.text in _NUMBER_WORDS:
            part, stop = part + _NUMBER_WORDS[following.text] / 10, stop + 1
        elif (word.text, following.text, at(spans, stop + 2).text) == ("and", "a", "half"):
            part, stop = part + 0.5, stop + 2
        elif word.kind == "scale" and (total or _goes_on(spans, stop)):
            total, part = total + part * int(word.name), 0
            if following.kind == "number" and _goes_on(spans, stop):
                part, stop = float(following.text), stop + 1
        elif not (
            word.text == "and"
            and at(spans, stop - 1).text == "hundred"
            and following.text in _NUMBER_WORDS
        ):
            break
        stop += 1
    if span.text == "one" and stop == index + 1 and right.text in ("and", "point"):
        return None
    return stop, _number(spans[index:stop], total + part)


def _goes_on(spans: list[Span], index: int) -> bool:
    """Whether a smaller part follows a scale, as in "two lakh fifty thousand"."""
    if at(spans, index + 1).text not in _NUMBER_WORDS and at(spans, index + 1).kind != "number":
        return False
    for ahead in (at(spans, index + 2), at(spans, index + 3)):
        if ahead.text == "hundred" or (ahead.kind == "scale" and len(ahead.text) > 2):
            return ahead.text == "hundred" or int(ahead.name) < int(spans[index].name)
        if ahead.text not in _NUMBER_WORDS:
            break
    return False


def _number(parts: list[Span], value: float) -> Span:
    return Span("number", "", str(whole(value)), parts[0].start, parts[-1].end)


def _under_a_year(bound: Span) -> Quantity:
    return _bounded(Quantity(1, 1, "years"), bound.name, bound.text)


def quantity_at(spans: list[Span], index: int, *, text: str) -> tuple[int, Span] | None:
    span, start = spans[index], index
    bound = span.name if span.kind == "bound" else _LIMITS.get(span.text)
    if span.kind == "onward":
        bound = _AFTER_A_LINK.get(span.text.rpartition(" ")[2])
    if bound:
        start += 1 + (at(spans, index + 1).text in _HEDGES)
    if not (found := _amount(spans, start, text)):
        return None
    stop, quantity = found
    link, onward = at(spans, stop), at(spans, stop)
    between = at(spans, index - 1).kind == "between" and link.text in ("and", "&")
    if bound:
        quantity = _bounded(quantity, bound, span.text.removeprefix("and "))
    elif onward.kind == "onward" and (onward.text == "+" or not _amount(spans, stop + 1, text)):
        quantity, stop = _bounded(quantity, f"= {onward.name}", onward.text), stop + 1
        stop = _units(spans, stop, quantity, text)
    elif between or link.text in ("-", "to", "through", "up to"):
        upper = _amount(spans, stop + 1, text)
        if upper and (both := _range(quantity, upper[1])):
            stop, quantity = upper[0], both
    return stop, joined(spans[index:stop], "quantity", quantity=quantity)


def _amount(spans: list[Span], index: int, text: str) -> tuple[int, Quantity] | None:
    currency = None
    while at(spans, index).kind == "currency":
        currency, index = spans[index].name, index + 1
    if (span := at(spans, index)).kind != "number":
        return None
    number = float(span.text)
    grouped = "," in text[span.start : span.end]
    quantity = Quantity(
        number, number, "money" if currency or grouped else "plain", currency=currency
    )
    return _units(spans, index + 1, quantity, text), quantity


def _units(spans: list[Span], index: int, quantity: Quantity, text: str) -> int:
    """Take in whatever qualifies the number, and return where that stops."""
    span = at(spans, index)
    millions = span.text == "m" and (quantity.currency or quantity.number < 6)
    if span.kind == "scale" or millions or span.name == "lakhs_a_year":
        quantity.scale = int(span.name) if span.kind == "scale" else 10**6 if millions else 10**5
        quantity.low, quantity.high = (
            None if end is None else end * quantity.scale for end in (quantity.low, quantity.high)
        )
        quantity.unit = "money"
        quantity.per_year = 1 if span.name == "lakhs_a_year" else None
        if quantity.scale in (10**5, 10**7):
            quantity.currency = quantity.currency or "INR"
        index += 1
    span = at(spans, index)
    # In "grade 5 $15,000" the sign belongs to the next number.
    if span.kind == "currency" and at(spans, index + 1).kind != "number":
        quantity.unit, quantity.currency = "money", span.name
        index += 1
    elif quantity.unit == "plain" and not quantity.like_a_year and not _is_ranked(spans, index):
        opening = span.text.partition(" ")[0]
        if span.means("unit", "percent") or opening in ("%", "percent"):
            quantity.unit, index = "percent", index + (span.kind != "field")
        elif span.means("unit", "months", "years"):
            quantity.unit, index = "months" if span.name == "months" else "years", index + 1
        elif opening in _TIME_UNITS:
            # "Years employed" is both the unit and the field, so it stays to be read again.
            quantity.unit, index = _TIME_UNITS[opening], index + (span.text == opening)
    period = at(spans, index + (at(spans, index).text == "("))
    if period.kind == "period" and quantity.unit not in ("months", "years"):
        quantity.per_year = int(period.name)
        index += 1 + (at(spans, index).text == "(")
    return index


def _is_ranked(spans: list[Span], unit: int) -> bool:
    """In "the top 3 years" the years are a dimension and no unit."""
    return at(spans, unit - 2).text in ("top", "bottom", "best", "worst")


def _bounded(quantity: Quantity, bound: str, typed: str) -> Quantity:
    sign, _, side = bound.partition(" ")
    end: End = "low" if side == "low" else "high"
    quantity.low, quantity.high = (quantity.low, None) if end == "low" else (None, quantity.high)
    quantity.strict = () if "=" in sign else (end,)
    quantity.bound = typed
    return quantity


def _range(lower: Quantity, upper: Quantity) -> Quantity | None:
    """In "10-20k" the first number borrows the scale and the unit of the second."""
    low = lower.number
    if lower.scale == 1 and low * upper.scale <= upper.number:
        low *= upper.scale
    if low >= upper.number or (
        "plain" not in (lower.unit, upper.unit) and lower.unit != upper.unit
    ):
        return None
    unit = lower.unit if upper.unit == "plain" else upper.unit
    currency, per_year = lower.currency or upper.currency, lower.per_year or upper.per_year
    return Quantity(low, upper.number, unit, currency=currency, per_year=per_year)


def share_units(spans: list[Span]) -> None:
    """In "36 and 60 month" or "3 vs 5 years", the first number borrows the unit of the second."""
    for index in range(len(spans) - 3, -1, -1):
        first, second = spans[index].quantity, spans[index + 2].quantity
        if first and second and first.unit == "plain" and spans[index + 1].joins:
            left = at(spans, index - 1)
            claimed = left.kind == "field" and (
                spans[index + 1].text != "vs" and first.number not in (36, 60)
            )
            if first.number in _USUAL_TERMS.get(second.unit, ()) and not claimed:
                first.unit = second.unit
