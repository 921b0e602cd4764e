"""Tokens become typed spans: first the vocabulary's phrases, then what takes context to tell."""

import re
from functools import partial

from core.routing.lexicon import Lexicon
from core.routing.phrases import words
from core.routing.tagging.codes import quoted_value_at, state_at
from core.routing.tagging.dates import period_at, years_at
from core.routing.tagging.grades import grades_at
from core.routing.tagging.numerals import numeral_at
from core.routing.tagging.quantities import quantity_at, share_units
from core.routing.tagging.spans import TaggedSpan, at, holds, joined, muted, rewritten, says
from core.routing.tokens import MessageToken

_DETERMINERS = frozenset(("a", "an", "the", "my", "our", "your", "this", "next", "tomorrow"))
_DESCRIBES_AN_OCCASION = (
    *("word", "vague", "filler"),
    *("period", "grouping", "quarters", "month", "when"),
)
_GRAMMAR = ("filler", "compare", "link", "degree", "edit", "not", "when", "lead", "unit", "scale")
_YEAR = re.compile(r"20[0-3]\d")
_OTHER_TERM = {"36": "60", "60": "36", "3": "5", "5": "3"}
_DATED = ("number", "month", "quarters", "when")


def tag(tokens: list[MessageToken], text: str, lexicon: Lexicon) -> list[TaggedSpan]:
    spans = _phrases(tokens, lexicon)
    if spans and spans[0].text == "n":
        spans[0] = joined(spans[:1], "metric", "loan_count")
    if spans and spans[0].text in ("+", "plus"):
        spans[0] = joined(spans[:1], "edit", "also")
    if '"' in text:
        spans = rewritten(spans, partial(quoted_value_at, text=text, lexicon=lexicon))
        spans = [span for span in spans if span.text != '"']
    if holds(spans, "filler", "office"):
        spans = rewritten(spans, _occasion_at)
    if says(spans, "state"):
        spans = rewritten(spans, _state_as_a_verb_at)
    spans = rewritten(spans, partial(state_at, text=text, lexicon=lexicon))
    spans = rewritten(spans, numeral_at)
    if says(spans[-1:], "for") and says(spans[-2:-1], "borrow", "borrowing"):
        spans[-2:] = [joined(spans[-2:], "dimension", "purpose")]
    if holds(spans, "bound"):
        spans = rewritten(spans, _other_term_at)
    if holds(spans, "compare", "compare") and not says(spans, "by"):
        spans = rewritten(spans, _two_sides_at)
    if any(span.kind in _DATED for span in spans):
        spans = rewritten(spans, partial(period_at, lexicon=lexicon))
        spans = rewritten(spans, partial(years_at, lexicon=lexicon))
        spans = rewritten(spans, partial(quantity_at, text=text))
        share_units(spans)
    spans = rewritten(spans, partial(grades_at, text=text, lexicon=lexicon))
    return rewritten(spans, _plus_at) if "+" in text else spans


def _phrases(tokens: list[MessageToken], lexicon: Lexicon) -> list[TaggedSpan]:
    spans: list[TaggedSpan] = []
    first = 0
    while first < len(tokens):
        first, span = _phrase_at(tokens, first, lexicon)
        # After "for" or "in", an unknown word is likely a condition: no guess may make it idle.
        if not spans or spans[-1].name not in ("preposition", "restrict"):
            if span.kind == "word" and lexicon.is_an_idle_verb(span.text):
                span = muted(span)
        elif span.respelled and span.kind in _GRAMMAR and span.name not in ("people", "article"):
            span = joined([span], "word")
        spans.append(span)
    return spans


def _phrase_at(tokens: list[MessageToken], first: int, lexicon: Lexicon) -> tuple[int, TaggedSpan]:
    token = tokens[first]
    if not (found := lexicon.spans.at(tokens, first)):
        return first + 1, TaggedSpan(token.kind, "", token.text, token.start, token.end)
    # After a number, "%" and "k" are its own, and no part of "% default" or "k thanks".
    unit = token.text in ("%", "k") and first and tokens[first - 1].kind == "number"
    stop, (kind, name, values) = found[0 if unit else -1]
    if len(found) > 1 and kind in ("contrast", "metric") and _opens_a_bound(tokens, stop - 1):
        stop, (kind, name, values) = found[-2]
    covered = tokens[first:stop]
    span = TaggedSpan(
        kind, name, " ".join([each.text for each in covered]), token.start, covered[-1].end
    )
    span.values = lexicon.spelled(name, values[0]) if values else ()
    span.respelled = any(each.respelled for each in covered)
    return stop, span


def _opens_a_bound(tokens: list[MessageToken], index: int) -> bool:
    """The "less" of "earn less than 50k" is the number's, unlike in "earn less than owners"."""
    following = tokens[index + 1 : index + 4]
    if len(following) < 2 or following[0].text != "than":
        return False
    if following[-1].singular in ("month", "year", "yr", "mo"):
        return False
    figure = following[1]
    a_year = _YEAR.fullmatch(figure.text) and figure.text != "2000"
    return not a_year if figure.kind == "number" else figure.text in words("opens_a_sum")


def _other_term_at(spans: list[TaggedSpan], index: int) -> tuple[int, TaggedSpan] | None:
    """In "do 60 month loans default more than 36 month ones?" the "more than" bounds nothing."""
    span = spans[index]
    if span.kind != "bound" or not span.text.endswith("than"):
        return None
    other = _OTHER_TERM.get(at(spans, index + 1).text)
    timed = at(spans, index + 2).name in ("month", "months", "year", "years")
    if not (other and timed and says(spans[max(0, index - 12) : index], other)):
        return None
    sized = span.text.startswith(("larger", "bigger", "smaller"))
    return index + 1, (
        joined([span], "contrast", "avg_loan_amount") if sized else joined([span], "link", "vs")
    )


def _state_as_a_verb_at(spans: list[TaggedSpan], index: int) -> tuple[int, TaggedSpan] | None:
    opens = at(spans, index - 1).kind == "mark" and spans[index].text == "state"
    orders = opens and at(spans, index + 1).text.partition(" ")[0] in ("the", "how", "whether")
    return (index + 1, joined([spans[index]], "filler", "request")) if orders else None


def _plus_at(spans: list[TaggedSpan], index: int) -> tuple[int, TaggedSpan] | None:
    """The "+" of "D+E" is an "and"."""
    sides = (at(spans, index - 1).kind, at(spans, index + 1).kind)
    adds = spans[index].text == "+" and sides[0] == sides[1] in ("value", "dimension")
    return (index + 1, joined([spans[index]], "link", "and")) if adds else None


def _two_sides_at(spans: list[TaggedSpan], index: int) -> tuple[int, TaggedSpan] | None:
    """A "difference in default rate between 2007 and 2010" has two sides, and no stretch."""
    if spans[index].kind != "between":
        return None
    right = at(spans, index + 1)
    figure = right.kind in ("number", "currency") and not _YEAR.fullmatch(right.text)
    return None if figure else (index + 1, muted(spans[index]))


def _occasion_at(spans: list[TaggedSpan], index: int) -> tuple[int, TaggedSpan] | None:
    """Words like "the quarterly board review" say why somebody asks, and nothing about loans."""
    if spans[index].text not in _DETERMINERS:
        return None
    stop = None
    for ahead in range(index + 1, index + 6):
        span = at(spans, ahead)
        describes = span.kind in _DESCRIBES_AN_OCCASION or span.name in ("month", "quarter", "year")
        if span.means("filler", "office"):
            stop = ahead + 1
        elif span.means("filler", "preposition", "restrict", "people") or not (
            describes or span.text == "risk"
        ):
            break
    return (stop, joined(spans[index:stop], "filler", "office")) if stop else None
