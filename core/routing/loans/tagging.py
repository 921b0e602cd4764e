"""Tokens become typed spans: first the vocabulary's phrases, then what takes context to tell."""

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
    return rewritten(spans, partial(grades_at, text=text, lexicon=lexicon))


def _phrases(tokens: list[Token], lexicon: Lexicon) -> list[Span]:
    spans, first = [], 0
    while first < len(tokens):
        token = tokens[first]
        if found := lexicon.spans.at(tokens, first):
            # After a number, "%" is its unit and no part of "% default".
            unit = token.text == "%" and first and tokens[first - 1].kind == "number"
            stop, (kind, name, values) = found[0 if unit else -1]
            covered = tokens[first:stop]
            text = " ".join([each.text for each in covered])
            span = Span(kind, name, text, token.start, covered[-1].end)
            span.values = lexicon.spelled(name, values[0]) if values else ()
            span.respelled = any(each.respelled for each in covered)
        else:
            stop, span = first + 1, Span(token.kind, "", token.text, token.start, token.end)
            after_preposition = spans and spans[-1].name == "preposition"
            if (
                token.kind == "word"
                and not after_preposition
                and lexicon.is_an_idle_verb(token.text)
            ):
                span = muted(span)
        spans.append(span)
        first = stop
    return spans


def _two_sides_at(spans: list[Span], index: int) -> tuple[int, Span] | None:
    """A "difference in default rate between 2007 and 2010" has two sides, and no stretch."""
    bounds = (
        at(spans, index - 1).kind in ("field", "hint", "lead")
        and at(spans, index + 1).text[:2] != "20"
    )
    return (
        (index + 1, muted(spans[index]))
        if spans[index].kind == "between" and not bounds and at(spans, index + 1).kind != "currency"
        else None
    )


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
