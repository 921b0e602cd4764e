"""Quotes a clause with the words that govern it. An excerpt is always one verbatim span."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Literal

from core.law.statutes.clauses import Clause, Span, joined
from core.law.statutes.periods import periods_in
from core.law.statutes.results import Quote
from core.law.statutes.search.passages import Passage, windows
from core.law.statutes.wording import cues
from core.law.statutes.wording.phrases import WORD, stem_of

_MAX_MARKS = 6
_LEAD_IN_END_CHARS = 170
_FURTHEST = 4000  # how far apart the clauses of one excerpt may lie, lead-ins aside
_OPENS_DEFINITIONS = re.compile(r"(?i)(?:\(1\) )?In th\w+ \w+\b.{0,90}$")


@dataclass(frozen=True)
class Emphasis:
    """What to mark in bold."""

    stems: frozenset[str] = frozenset()
    wants: Literal["period", "punishment", "amount"] | None = None


def excerpt(
    passages: Sequence[Passage], emphasis: Emphasis, *, limit: int, run_on: bool = False
) -> Quote:
    """The first passage with its lead-in, then what else can be shown in `limit` characters.

    The first passage is never cut, though it be longer. `run_on` adds the clauses that follow it.
    """
    focus = passages[0]
    text, root = focus.clause.source, focus.clause.root
    if len(root.text) <= limit // 2:
        return quote(root, [root.span], emphasis)
    spans = _in_its_sentence(focus)
    if _size(text, spans) > limit:
        spans = _in_its_sentence(focus, brief=True)
    for addition in _additions(passages, run_on):
        grown = joined(text, [*spans, *addition])
        near = grown[-1][1] - grown[0][0] <= max(_FURTHEST, spans[-1][1] - spans[0][0] + limit)
        if near and _size(text, grown) <= limit:
            spans = grown
    return quote(focus.clause, spans, emphasis)


def quote(clause: Clause, spans: Sequence[Span], emphasis: Emphasis) -> Quote:
    """`spans` are what is shown. They are in order, and apart."""
    text, (start, _), (_, end) = clause.source, spans[0], spans[-1]
    gaps = pairwise(spans)
    unshown = {c.kind for c in clause.qualifiers() if not any(_holds(s, c.own) for s in spans)}
    kinds: tuple[Literal["proviso", "exception"], ...] = ("proviso", "exception")
    return Quote(
        excerpt=text[start:end],
        omitted=tuple((before[1] - start, after[0] - start) for before, after in gaps),
        marks=tuple((a - start, b - start) for a, b in _marks(text, spans, emphasis)),
        cut_before=bool(text[:start].strip()),
        cut_after=bool(text[end:].strip()),
        followed_by=tuple(kind for kind in kinds if kind in unshown),
    )


def opening_of(clause: Clause, limit: int) -> Quote:
    """The start of a provision, for a list of them."""
    span = next(windows(clause.source, clause.span, limit), clause.span)
    return quote(clause, [span], Emphasis())


def _in_its_sentence(passage: Passage, *, brief: bool = False) -> list[Span]:
    """With `brief`, a long lead-in is shown by its two ends, where a "shall not" would be."""
    clause, text = passage.clause, passage.clause.source
    governing = [above.own for above in clause.lead_ins() if not _only_opens_definitions(above)]
    if passage.span[0] > clause.own[0]:
        governing.append((clause.own[0], passage.span[0]))
    governing += [after.own for after in clause.closing_words()]
    if brief:
        governing = [end for span in governing for end in _ends(text, span)]
    return joined(text, [*governing, passage.span])


def _additions(passages: Sequence[Passage], run_on: bool) -> Iterator[list[Span]]:
    """In the order of their claim to the room that is left."""
    focus = passages[0].clause
    yield [focus.own]
    yield [focus.span]
    for clause in focus.walk():
        if clause.kind in ("clause", "words") and not _is_illustration(clause):
            yield _in_its_sentence(Passage(clause, clause.own))
    for passage in passages[1:]:
        yield _in_its_sentence(passage)
        yield _in_its_sentence(passage, brief=True)
    for clause in focus.qualifiers():
        yield [*_in_its_sentence(Passage(clause, clause.span))]
    if focus.parent and not focus.is_subsection and not passages[0].defined_terms:
        yield [*_in_its_sentence(Passage(focus.parent, focus.parent.span))]
    for clause in focus.root.walk() if run_on else ():
        if clause.own[0] > focus.own[0] and not _is_illustration(clause):
            yield [(focus.own[0], clause.own[1])]


def _only_opens_definitions(clause: Clause) -> bool:
    """ "In this Act, unless the context otherwise requires" changes no definition's sense."""
    return clause.kind != "explanation" and bool(_OPENS_DEFINITIONS.match(clause.own_text))


def _is_illustration(clause: Clause) -> bool:
    return any(each.kind == "illustration" for each in (clause, *clause.ancestors()))


def _ends(text: str, span: Span) -> list[Span]:
    start, end = span[0], span[0] + len(text[slice(*span)].rstrip())
    head = text.rfind(" ", start, start + _LEAD_IN_END_CHARS)
    tail = text.find(" ", end - _LEAD_IN_END_CHARS, end) + 1
    if end - start <= 3 * _LEAD_IN_END_CHARS or head <= start or not tail:
        return [(start, end)]
    # A negation in the middle must not be dropped.
    return (
        [(start, end)] if cues.NEGATION.search(text, head, tail) else [(start, head), (tail, end)]
    )


def _size(text: str, spans: Iterable[Span]) -> int:
    return sum(end - start for start, end in joined(text, list(spans)))


def _holds(outer: Span, inner: Span) -> bool:
    return outer[0] <= inner[0] and inner[1] <= outer[1]


def _marks(text: str, spans: Sequence[Span], emphasis: Emphasis) -> list[Span]:
    """The period, punishment or amount, then the first use of each word of the question."""
    marks: list[Span] = []
    for start, end in spans:
        if emphasis.wants == "amount":
            marks += [found.span() for found in cues.AMOUNT.finditer(text, start, end)]
        elif emphasis.wants:
            sentence = emphasis.wants == "punishment"
            found = (m.span for m in periods_in(text[start:end]) if m.is_sentence == sentence)
            marks += [(start + first, start + last) for first, last in found]
    unmarked = set(emphasis.stems)
    for word in (word for span in spans for word in WORD.finditer(text, *span) if unmarked):
        if stem_of(word[0]) in unmarked and not any(_holds(m, word.span()) for m in marks):
            unmarked.remove(stem_of(word[0]))
            marks.append(word.span())
    return sorted(marks[:_MAX_MARKS])
