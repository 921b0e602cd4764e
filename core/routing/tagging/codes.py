"""Values that only their surroundings give away: state codes, and anything in quotes."""

from core.routing.lexicon import Lexicon
from core.routing.phrases import vocabulary
from core.routing.tagging.fields import field
from core.routing.tagging.spans import EDGE, TaggedSpan, at, joined

_ALSO_WORDS = frozenset(("al", "co", "de", "la", "ma", "mo", "ms", "pa"))
_GRAMMAR = frozenset(("in", "or", "me"))
_EXCLAMATIONS = frozenset(("hi", "ok", "oh", "id"))
_BEFORE_A_PLACE = frozenset(("in", "for", "from", "vs", "versus", "about", "only", "excluding"))
_LONGEST_QUOTE = 16


def quoted_value_at(
    spans: list[TaggedSpan], index: int, *, text: str, lexicon: Lexicon
) -> tuple[int, TaggedSpan] | None:
    """`income band "30k-50k"`: any value that the book holds, whatever it looks like."""
    if spans[index].text != '"' or not lexicon.has_book:
        return None
    ahead = range(index + 2, index + _LONGEST_QUOTE)
    if (stop := next((n for n in ahead if at(spans, n).text == '"'), None)) is None:
        return None
    holders = lexicon.holders_of(text[spans[index].end : spans[stop].start])
    if not holders:
        return None
    # Several columns may hold "other" or "10k-20k": the one named last before it decides.
    earlier = reversed(spans[max(0, index - 3 * _LONGEST_QUOTE) : index])
    names = (field(span.name).band if span.kind == "field" else span.name for span in earlier)
    dimension = next((name for name in names if name and name in holders), next(iter(holders)))
    value = joined(spans[index : stop + 1], "value", dimension, values=[holders[dimension]])
    return stop + 1, value


def state_at(
    spans: list[TaggedSpan], index: int, *, text: str, lexicon: Lexicon
) -> tuple[int, TaggedSpan] | None:
    span = spans[index]
    if not _is_code(span) or not _is_meant_as_a_state(spans, index, text):
        return None
    values = lexicon.spelled("state", span.text.upper())
    return index + 1, joined([span], "value", "state", values=values)


def _is_code(span: TaggedSpan) -> bool:
    return len(span.text) == 2 and span.text.upper() in vocabulary("values")["state"]


def _is_meant_as_a_state(spans: list[TaggedSpan], index: int, text: str) -> bool:
    """The commoner a code is as a word, the more evidence it needs."""
    span, left, right = spans[index], at(spans, index - 1), at(spans, index + 1)
    if left.kind in ("number", "scale", "unit") and span.text in ("mo", "pa", "or", "in"):
        return False
    capitals = text[span.start : span.end].isupper() and (not text.isupper() or len(spans) < 3)
    listed = any(
        at(spans, index + step).joins and _is_state(at(spans, index + 2 * step)) for step in (-1, 1)
    )
    label = at(spans, index - 1 - (left.text in (":", "=")))
    placed = left.text in _BEFORE_A_PLACE or label.means("dimension", "state")
    closed = right.kind in ("mark", "link", "by") or right.text in ("only", "too", "instead")
    if span.text in _GRAMMAR:
        return (capitals and (placed or closed)) or (closed and (listed or left.text == "in"))
    if span.text in _EXCLAMATIONS and left is EDGE:
        return capitals and (right.kind == "link" or (span.text == "oh" and right.text != ","))
    if span.text in _EXCLAMATIONS:
        return listed or (placed and (capitals or closed)) or (capitals and span.text == "oh")
    return span.text not in _ALSO_WORDS or capitals or placed or listed


def _is_state(span: TaggedSpan) -> bool:
    return span.means("value", "state") or (_is_code(span) and span.text not in _GRAMMAR)
