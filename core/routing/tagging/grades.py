"""Grades: one, "B to D", "C or worse", "better than C", and "A" when it is not an article."""

import re

from core.query import Scalar
from core.routing.lexicon import Lexicon
from core.routing.tagging.spans import EDGE, TaggedSpan, at, holds, joined

_GRADE = re.compile(r"[a-g][1-5]?")
_AFTER_A_GRADE = frozenset(
    ("loans", "paper", "borrowers", "only", "rated", "ones", "accounts", "by", "per", "across")
)
_WORSE = dict.fromkeys(("worse", "below", "lower", "down", "under"), True)
_TOWARDS_WORSE = _WORSE | dict.fromkeys(("better", "above", "higher", "up"), False)


def grades_at(
    spans: list[TaggedSpan], index: int, *, text: str, lexicon: Lexicon
) -> tuple[int, TaggedSpan] | None:
    if spans[index].kind in ("bound", "degree"):
        return _beyond_a_grade(spans, index, text, lexicon)
    if len(spans[index].text) > 2 or not _is_grade(spans, index, text, lexicon):
        return None
    dimension, scale, position = _placed(spans[index], lexicon)
    stop, values = (
        _stretch(spans, index, scale, position)
        or _onward(spans, index, scale, position)
        or (index + 1, [scale[position]])
    )
    return stop, joined(spans[index:stop], "value", dimension, values=values)


def _stretch(
    spans: list[TaggedSpan], index: int, scale: list[Scalar], position: int
) -> tuple[int, list[Scalar]] | None:
    link = at(spans, index + 1)
    far = index + 2 + at(spans, index + 2).means("dimension", "grade", "sub_grade")
    between = "between" in (at(spans, index - 1).kind, at(spans, index - 2).kind)
    reaches = link.means("link", "to") or link.text == "-" or (between and link.text == "and")
    if not reaches or (end := at(spans, far).text.upper()) not in scale:
        return None
    low, high = sorted((position, scale.index(end)))
    return far + 1, scale[low : high + 1]


def _onward(
    spans: list[TaggedSpan], index: int, scale: list[Scalar], position: int
) -> tuple[int, list[Scalar]] | None:
    noun = at(spans, index + 1)
    last = index + 1 + (noun.means("dimension", "grade") or noun.text == "loans")
    if at(spans, last).kind == "link" and at(spans, last + 1).kind == "degree":
        last += 1
    elif at(spans, last).kind != "onward":
        return None
    if (worse := _TOWARDS_WORSE.get(spans[last].text.rpartition(" ")[2])) is None:
        return None
    return last + 1, scale[position:] if worse else scale[: position + 1]


def _beyond_a_grade(
    spans: list[TaggedSpan], index: int, text: str, lexicon: Lexicon
) -> tuple[int, TaggedSpan] | None:
    worse = _TOWARDS_WORSE.get(spans[index].text.partition(" ")[0])
    far = index + 1 + (at(spans, index + 1).text == "than")
    far += at(spans, far).means("dimension", "grade", "sub_grade")
    # "Loans sanctioned under grade B" are in it. Those below it are "below" or "worse than".
    within = spans[index].text == "under" and (
        far > index + 1 or holds(spans, "dimension", "sub_grade")
    )
    if worse is None or within or not _is_grade(spans, far, text, lexicon):
        return None
    # "Is D worse than C?" and "is that higher than C?" compare, and bound nothing.
    earlier = range(max(0, index - 8), index)
    if any(_is_grade(spans, n, text, lexicon) or spans[n].text in ("that", "it") for n in earlier):
        return None
    dimension, scale, position = _placed(spans[far], lexicon)
    if not (values := scale[position + 1 :] if worse else scale[:position]):
        return None
    return far + 1, joined(spans[index : far + 1], "value", dimension, values=values)


def _placed(span: TaggedSpan, lexicon: Lexicon) -> tuple[str, list[Scalar], int]:
    """A grade's dimension, that dimension's values from the best, and its place among them."""
    dimension = "sub_grade" if span.text[-1].isdigit() else "grade"
    scale = sorted({*lexicon.values_of(dimension), span.text.upper()}, key=str)
    return dimension, scale, scale.index(span.text.upper())


def _is_grade(spans: list[TaggedSpan], index: int, text: str, lexicon: Lexicon) -> bool:
    span, left, right = at(spans, index), at(spans, index - 1), at(spans, index + 1)
    label = at(spans, index - 1 - (left.text in (":", "=", "is", "-")))
    labelled = label.means("dimension", "grade", "sub_grade")
    if not _GRADE.fullmatch(span.text):
        return labelled and span.kind == "word" and span.text.upper() in lexicon.values_of("grade")
    if (
        right.text == "."
        and at(spans, index + 2).kind == "word"
        and left.text == ":"
        and not labelled
    ):
        return False  # An initial, in "Name: B. Rao".
    if span.text != "a":
        return True
    if right.means("dimension", "grade"):
        beyond = at(spans, index + 2)
        return not _GRADE.fullmatch(beyond.text) and beyond.text != "of" and beyond.name != "wise"
    if _GRADE.fullmatch(right.text):
        return labelled
    closed = right.kind in ("mark", "link", "onward") or right.text in _AFTER_A_GRADE
    opens_sentence = left is EDGE or left.text in (".", "?", "!", "\n", ":")
    capital = text[span.start] == "A" and not opens_sentence and not text.isupper()
    paired = left.joins and bool(_GRADE.fullmatch(at(spans, index - 2).text))
    return labelled or capital or closed or (paired and right.kind == "metric")
