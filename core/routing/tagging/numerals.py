"""Numbers in words: "fifteen", "twelve and a half", "two lakh fifty thousand"."""

from core.routing.tagging.spans import TaggedQuantity, TaggedSpan, at, joined, whole

_UNITS = "zero one two three four five six seven eight nine"
_TEENS = "ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen"
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_VALUES = {word: n for n, word in enumerate(f"{_UNITS} {_TEENS}".split())} | {
    word: 10 * n for n, word in enumerate(_TENS.split(), start=2)
}
_COUNTED_BY_ONE = ("year", "yr", "month")
_LONGEST = 12


def numeral_at(spans: list[TaggedSpan], index: int) -> tuple[int, TaggedSpan] | None:
    """A closing scale, as in "fifteen thousand", is left for `quantity_at`."""
    span, right = spans[index], at(spans, index + 1)
    if span.text == "half" and right.text == "a" and at(spans, index + 2).kind == "scale":
        return index + 2, _number(spans[index : index + 2], 0.5)
    if span.text in ("six", "6") and right.text in ("figure", "figures"):
        six_figures = TaggedQuantity(100_000, None, "money")
        return index + 2, joined([span, right], "quantity", quantity=six_figures)
    if span.text == "a year" and at(spans, index - 1).name == "< high":
        under_one = TaggedQuantity(None, 1, "years", strict=("high",))
        return index + 1, joined([span], "quantity", quantity=under_one)
    if not (
        span.text in _VALUES or (_is_scale(right) and (span.text == "a" or span.kind == "number"))
    ):
        return None
    first = float(span.text) if span.kind == "number" else _VALUES.get(span.text, 1)
    stop, value = _continued(spans, index + 1, first)
    counts = _is_scale(right) or right.text in _COUNTED_BY_ONE or right.kind in ("field", "unit")
    if span.text == "one" and stop == index + 1 and not counts:
        return None
    return stop, _number(spans[index:stop], value)


def _continued(spans: list[TaggedSpan], start: int, part: float) -> tuple[int, float]:
    total, stop = 0.0, start
    while stop < start + _LONGEST:
        word, following = at(spans, stop), at(spans, stop + 1)
        value = _VALUES.get(word.text)
        if value is not None and part % (10 if value < 10 else 100) == 0:
            part += value
        elif value is not None and value >= 10 and stop == start and part <= 20:
            part = 100 * part + value  # "Seven twenty" is a score, and "twenty ten" a year.
        elif word.text == "hundred":
            part *= 100
            stop += following.text == "and" and at(spans, stop + 2).text in _VALUES
        elif word.text == "point" and following.text in _VALUES:
            part, stop = part + _VALUES[following.text] / 10, stop + 1
        elif (word.text, following.text, at(spans, stop + 2).text) == ("and", "a", "half"):
            part, stop = part + 0.5, stop + 2
        elif word.kind == "scale" and (total or _goes_on(spans, stop)):
            digits = following.kind == "number" and _goes_on(spans, stop)
            total, part = total + part * int(word.name), float(following.text) if digits else 0
            stop += digits
        else:
            break
        stop += 1
    return stop, total + part


def _is_scale(span: TaggedSpan) -> bool:
    return span.text == "hundred" or (span.kind == "scale" and len(span.text) > 2)


def _goes_on(spans: list[TaggedSpan], index: int) -> bool:
    """Whether a smaller part follows a scale, and not just the next field's number."""
    if at(spans, index + 1).text not in _VALUES and at(spans, index + 1).kind != "number":
        return False
    scale = at(spans, index + 2 + (at(spans, index + 2).text in _VALUES))
    return _is_scale(scale) and (
        scale.text == "hundred" or int(scale.name) < int(spans[index].name)
    )


def _number(parts: list[TaggedSpan], value: float) -> TaggedSpan:
    return TaggedSpan("number", "", str(whole(value)), parts[0].start, parts[-1].end)
