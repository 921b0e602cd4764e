"""Tokens become typed spans: first the vocabulary's phrases, then what takes context to tell."""

from functools import partial

from core.routing.lexicon import Lexicon
from core.routing.loans.codes import grades_at, quoted_value_at, state_at
from core.routing.loans.dates import period_at, years_at
from core.routing.loans.quantities import number_in_words_at, quantity_at, share_units
from core.routing.loans.spans import Span, at, joined, rewritten
from core.routing.tokens import Token

_DETERMINERS = frozenset("a an the my our your this next tomorrow today monday friday".split())
_DESCRIBES_AN_OCCASION = ("word", "period", "grouping", "quarters", "month", "when", "filler")


def tag(tokens: list[Token], text: str, lexicon: Lexicon) -> list[Span]:
    spans = _phrases(tokens, lexicon)
    kinds = {span.kind for span in spans}
    if spans and spans[0].text in ("+", "plus"):
        spans[0] = joined(spans[:1], "edit", "also")
    if '"' in text:
        spans = rewritten(spans, partial(quoted_value_at, text=text, lexicon=lexicon))
    if any(span.name == "office" for span in spans):
        spans = rewritten(spans, _occasion_at)
    spans = rewritten(spans, partial(state_at, text=text, lexicon=lexicon))
    spans = rewritten(spans, number_in_words_at)
    if not kinds.isdisjoint(("number", "month", "quarters", "when")):
        spans = rewritten(spans, partial(period_at, lexicon=lexicon))
    if any(span.kind == "number" for span in spans):
        spans = rewritten(spans, partial(years_at, lexicon=lexicon))
        spans = rewritten(spans, partial(quantity_at, text=text))
        share_units(spans)
    return rewritten(spans, partial(grades_at, text=text, lexicon=lexicon))


def _phrases(tokens: list[Token], lexicon: Lexicon) -> list[Span]:
    spans, first = [], 0
    while first < len(tokens):
        token = tokens[first]
        if found := lexicon.spans.at(tokens, first):
            stop, (kind, name, values) = found[-1]
            covered = tokens[first:stop]
            text = " ".join([each.text for each in covered])
            values = lexicon.spelled(name, values[0]) if values else ()
            respelled = any([each.respelled for each in covered])
            spans.append(
                Span(kind, name, text, token.start, covered[-1].end, values, None, respelled)
            )
            first = stop
        else:
            spans.append(Span(token.kind, "", token.text, token.start, token.end))
            first += 1
    return spans


def _occasion_at(spans: list[Span], index: int) -> tuple[int, Span] | None:
    """ "The quarterly board review" says why somebody asks, and nothing about the loans."""
    if spans[index].text not in _DETERMINERS:
        return None
    stop = None
    for ahead in range(index + 1, index + 6):
        span = at(spans, ahead)
        if span.means("filler", "office"):
            stop = ahead + 1
        elif span.means("filler", "preposition", "restrict", "people") or not (
            span.kind in _DESCRIBES_AN_OCCASION or span.text in ("risk", "month", "quarter", "year")
        ):
            break
    return (stop, joined(spans[index:stop], "filler", "office")) if stop else None
