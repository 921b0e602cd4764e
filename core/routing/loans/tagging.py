"""Tokens become typed spans: first the vocabulary's phrases, then what takes context to tell."""

import re
from functools import partial

from core.routing.lexicon import Lexicon
from core.routing.loans.codes import quoted_value_at, state_at
from core.routing.loans.dates import period_at, years_at
from core.routing.loans.grades import grades_at
from core.routing.loans.numerals import numeral_at
from core.routing.loans.quantities import quantity_at, share_units
from core.routing.loans.spans import Span, at, holds, joined, muted, rewritten, says
from core.routing.tokens import Token

_DETERMINERS = frozenset(("a", "an", "the", "my", "our", "your", "this", "next", "tomorrow"))
_DESCRIBES_AN_OCCASION = ("word", "period", "grouping", "quarters", "month", "when", "filler")
_GRAMMAR = ("filler", "compare", "link", "degree", "edit", "not", "when", "lead", "unit", "scale")
_YEAR = re.compile(r"20[0-3]\d")
_DATED = ("number", "month", "quarters", "when")


def tag(tokens: list[Token], text: str, lexicon: Lexicon) -> list[Span]:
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
    spans = rewritten(spans, partial(state_at, text=text, lexicon=lexicon))
    spans = rewritten(spans, numeral_at)
    if holds(spans, "compare", "compare") and not says(spans, "by"):
        spans = rewritten(spans, _two_sides_at)
    if any(span.kind in _DATED for span in spans):
        spans = rewritten(spans, partial(period_at, lexicon=lexicon))
        spans = rewritten(spans, partial(years_at, lexicon=lexicon))
        spans = rewritten(spans, partial(quantity_at, text=text))
        share_units(spans)
    spans = rewritten(spans, partial(grades_at, text=text, lexicon=lexicon))
    return rewritten(spans, _plus_at) if "+" in text else spans


def _phrases(tokens: list[Token], lexicon: Lexicon) -> list[Span]:
    spans: list[Span] = []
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


def _phrase_at(tokens: list[Token], first: int, lexicon: Lexicon) -> tuple[int, Span]:
    token = tokens[first]
    if not (found := lexicon.spans.at(tokens, first)):
        return first + 1, Span(token.kind, "", token.text, token.start, token.end)
    # After a number, "%" and "k" are its own, and no part of "% default" or "k thanks".
    unit = token.text in ("%", "k") and first and tokens[first - 1].kind == "number"
    stop, (kind, name, values) = found[0 if unit else -1]
    covered = tokens[first:stop]
    span = Span(kind, name, " ".join([each.text for each in covered]), token.start, covered[-1].end)
    span.values = lexicon.spelled(name, values[0]) if values else ()
    span.respelled = any(each.respelled for each in covered)
    return stop, span


def _plus_at(spans: list[Span], index: int) -> tuple[int, Span] | None:
    """The "+" of "D+E" is an "and"."""
    sides = (at(spans, index - 1).kind, at(spans, index + 1).kind)
    adds = spans[index].text == "+" and sides[0] == sides[1] in ("value", "dimension")
    return (index + 1, joined([spans[index]], "link", "and")) if adds else None


def _two_sides_at(spans: list[Span], index: int) -> tuple[int, Span] | None:
    """A "difference in default rate between 2007 and 2010" has two sides, and no stretch."""
    if spans[index].kind != "between":
        return None
    right = at(spans, index + 1)
    figure = right.kind in ("number", "currency") and not _YEAR.fullmatch(right.text)
    return None if figure else (index + 1, muted(spans[index]))


def _occasion_at(spans: list[Span], index: int) -> tuple[int, Span] | None:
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
