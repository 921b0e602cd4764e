"""Values that are also everyday words or letters: state codes, grades, and quoted values."""

import re

from core.query import Scalar
from core.routing.lexicon import Lexicon
from core.routing.loans.spans import EDGE, Span, at, joined
from core.routing.phrases import vocabulary

_ALSO_WORDS = frozenset("al co de hi id in la ma me mo ms oh ok or pa".split())
_NEVER_IN_LOWER_CASE = frozenset("in me or".split())
_BEFORE_A_PLACE = frozenset("in for from vs versus state states about only just excluding".split())
_GRADE = re.compile(r"[a-g][1-5]?")
_AFTER_A_GRADE = frozenset("loans paper borrowers only rated graded ones accounts".split())
_TOWARDS_WORSE = {"worse": True, "below": True, "lower": True, "down": True, "under": True} | {
    "better": False,
    "above": False,
    "higher": False,
    "up": False,
}


def quoted_value_at(
    spans: list[Span], index: int, *, text: str, lexicon: Lexicon
) -> tuple[int, Span] | None:
    """`income band "30k-50k"`: any value that the book holds, whatever it looks like."""
    if spans[index].text != '"':
        return None
    stop = next((n for n in range(index + 2, index + 16) if at(spans, n).text == '"'), None)
    if stop is None or not lexicon.book:
        return None
    typed = text[spans[index].end : spans[stop].start].casefold()
    holders = [
        (dimension, value)
        for dimension, values in lexicon.book.dimensions.items()
        for value in values
        if isinstance(value, str) and value.casefold() == typed
    ]
    if not holders:
        return None
    # Several columns may hold "other" or "10k-20k": the last one named before it decides.
    named = [span.name for span in spans[max(0, index - 12) : index]]
    dimension, value = max(holders, key=lambda holder: _last_named(holder[0], named))
    return stop + 1, joined(spans[index : stop + 1], "value", dimension, values=[value])


def _last_named(dimension: str, names: list[str]) -> int:
    from core.routing.loans.fields import field

    return max(
        (n for n, name in enumerate(names) if dimension in (name, field(name).band)), default=-1
    )


def state_at(
    spans: list[Span], index: int, *, text: str, lexicon: Lexicon
) -> tuple[int, Span] | None:
    span = spans[index]
    if not _is_code(span):
        return None
    if span.text in _ALSO_WORDS and not _meant_as_a_state(spans, index, text):
        return None
    return index + 1, joined(
        [span], "value", "state", values=lexicon.spelled("state", span.text.upper())
    )


def _is_code(span: Span) -> bool:
    return len(span.text) == 2 and span.text.upper() in vocabulary("values")["state"]


def _meant_as_a_state(spans: list[Span], index: int, text: str) -> bool:
    span, left, right = spans[index], at(spans, index - 1), at(spans, index + 1)
    if left.kind in ("number", "scale", "unit") and span.text in ("mo", "pa", "or", "in"):
        return False
    capitals = text[span.start : span.end].isupper() and (not text.isupper() or len(spans) < 3)
    listed = any(
        at(spans, index + step).joins and _is_state(at(spans, index + 2 * step)) for step in (-1, 1)
    )
    labelled = left.means("dimension", "state") or (
        left.text in (":", "=") and at(spans, index - 2).means("dimension", "state")
    )
    placed = left.text in _BEFORE_A_PLACE or labelled
    closed = right.kind in ("mark", "link", "by") or right.text in ("only", "too", "instead")
    if span.text in ("in", "or"):
        return (capitals and (placed or closed)) or (closed and (listed or left.text == "in"))
    if span.text in ("hi", "ok", "oh"):
        opening = left is EDGE and right.text != "?"
        return (
            (listed and not opening)
            or (placed and (capitals or closed or left.text == "in"))
            or (capitals and span.text == "oh" and text[span.end : span.end + 1] != ",")
            or (capitals and right.kind == "link" and listed)
        )
    if span.text in _NEVER_IN_LOWER_CASE:
        return capitals or (closed and (listed or left.text == "in"))
    if span.text == "id":
        return (placed or listed) and (capitals or closed)
    return capitals or placed or listed


def _is_state(span: Span) -> bool:
    return span.means("value", "state") or (_is_code(span) and span.text not in ("in", "or", "me"))


def grades_at(
    spans: list[Span], index: int, *, text: str, lexicon: Lexicon
) -> tuple[int, Span] | None:
    """One grade, "B to D", "C or worse", or "better than C"."""
    span = spans[index]
    if span.kind in ("bound", "degree"):
        return _beyond_a_grade(spans, index, text, lexicon)
    if len(span.text) > 2 or not _is_grade(spans, index, text, lexicon):
        return None
    dimension, scale = _scale(span.text, lexicon)
    grade = span.text.upper()
    position = scale.index(grade)
    link, far = at(spans, index + 1), index + 2
    far += at(spans, far).means("dimension", "grade", "sub_grade")
    spanning = link.means("link", "to") or link.text == "-"
    spanning |= link.text == "and" and "between" in (at(spans, index - n).kind for n in (1, 2))
    if spanning and (end := at(spans, far).text.upper()) in scale:
        low, high = sorted((position, scale.index(end)))
        return far + 1, joined(
            spans[index : far + 1], "value", dimension, values=scale[low : high + 1]
        )
    skip = link.means("dimension", "grade") or link.text == "loans"
    onward, stop = at(spans, index + 1 + skip), index + 2 + skip
    if onward.kind == "link" and at(spans, stop).kind == "degree":
        onward, stop = at(spans, stop), stop + 1
    elif onward.kind != "onward" or at(spans, stop).kind == "quantity":
        onward = EDGE
    if (worse := _TOWARDS_WORSE.get(onward.text.rpartition(" ")[2])) is None:
        return index + 1, joined([span], "value", dimension, values=[grade])
    values = scale[position:] if worse else scale[: position + 1]
    return stop, joined(spans[index:stop], "value", dimension, values=values)


def _beyond_a_grade(
    spans: list[Span], index: int, text: str, lexicon: Lexicon
) -> tuple[int, Span] | None:
    worse = _TOWARDS_WORSE.get(spans[index].text.partition(" ")[0])
    far = index + 1 + (at(spans, index + 1).text == "than")
    far += at(spans, far).means("dimension", "grade", "sub_grade")
    if worse is None or not _is_grade(spans, far, text, lexicon):
        return None
    # "Is D worse than C?" compares two grades, and bounds nothing.
    if any(_is_grade(spans, n, text, lexicon) for n in range(max(0, index - 8), index)):
        return None
    dimension, scale = _scale(spans[far].text, lexicon)
    position = scale.index(spans[far].text.upper())
    values = scale[position + 1 :] if worse else scale[:position]
    return (
        (far + 1, joined(spans[index : far + 1], "value", dimension, values=values))
        if values
        else None
    )


def _scale(grade: str, lexicon: Lexicon) -> tuple[str, list[Scalar]]:
    """The book's grades and the usual ones, best first."""
    dimension = "sub_grade" if grade[-1].isdigit() else "grade"
    held = lexicon.values_of(dimension)
    if grade.upper() not in held:
        held = (*held, grade.upper())
    return dimension, sorted(held, key=str)


def _is_grade(spans: list[Span], index: int, text: str, lexicon: Lexicon) -> bool:
    span, left, right = at(spans, index), at(spans, index - 1), at(spans, index + 1)
    labelled = left.means("dimension", "grade", "sub_grade") or (
        left.text in (":", "=", "is", "-") and at(spans, index - 2).means("dimension", "grade")
    )
    if not _GRADE.fullmatch(span.text):
        return labelled and span.kind == "word" and span.text.upper() in lexicon.values_of("grade")
    if span.text != "a":
        return True
    beyond = at(spans, index + 2)
    if right.means("dimension", "grade"):
        return not _GRADE.fullmatch(beyond.text) and beyond.text not in ("of", "wise", "breakdown")
    if _GRADE.fullmatch(right.text):
        return labelled
    closed = right.kind in ("mark", "link", "by", "onward") or right.text in _AFTER_A_GRADE
    opens_sentence = left is EDGE or left.text in (".", "?", "!", "\n", ":")
    capital = text[span.start] == "A" and not opens_sentence and not text.isupper()
    paired = left.joins and bool(_GRADE.fullmatch(at(spans, index - 2).text))
    return (
        labelled or capital or closed and (right.text != '"') or (paired and right.kind == "metric")
    )
