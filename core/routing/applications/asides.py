"""The clauses of a message that speak of the asker or the occasion, and not of loans."""

from collections.abc import Iterator

from core.routing.phrases import words
from core.routing.tagging.spans import TaggedSpan, at, holds, muted, says

SLOTS = frozenset(
    (
        *("metric", "field", "dimension", "grouping", "defaulted"),
        *("value", "quantity", "range", "ranked", "contrast", "analysis"),
    )
)
"""The kinds of span that make a clause part of the question."""
_CLAUSE_MARKS = frozenset("·.,;:?!()\n—-|")
_ALSO_OPEN_A_CLAUSE = ("as", "since", "before", "and")
_ASKING = ("metric", "statistic", "by", "defaulted", "value")
_NEVER_IN_AN_ASIDE = ("by", "value", "quantity", "statistic", "not", "edit")
_VERBS = frozenset(
    ("is", "was", "are", "has", "hasnt", "will", "would", "keeps", "said", "says", "its")
)
_SUBJECTS = ("it", "which", "there", "someone", "somebody", "that", "this", "he", "she")
_NOBODY_IN_PARTICULAR = ("one", "someone", "lot", "case")


def clauses(spans: list[TaggedSpan]) -> Iterator[list[int]]:
    clause: list[int] = []
    for index, span in enumerate(spans):
        ends = span.kind == "mark" and span.text in _CLAUSE_MARKS
        opens = span.means("filler", "clause") or (
            span.text in _ALSO_OPEN_A_CLAUSE and at(spans, index + 1).name == "personal"
        )
        if clause and (ends or opens):
            yield clause
            clause = []
        if not ends:
            clause.append(index)
    if clause:
        yield clause


def mute_asides(spans: list[TaggedSpan]) -> None:
    """In "we're revisiting our pricing, so show ..." the pricing is no part of the question."""
    found = list(clauses(spans))
    asking = [clause for clause in found if any(spans[n].kind in _ASKING for n in clause)]
    for clause in found if asking else ():
        members = [spans[n] for n in clause]
        stated = any(span.kind == "word" or span.name == "office" for span in members)
        firm = any(span.kind in _NEVER_IN_AN_ASIDE or span.name == "request" for span in members)
        if stated and not firm and is_chatty(members) and asking != [clause]:
            for n in clause:
                if spans[n].kind in SLOTS or spans[n].kind in ("period", "order", "compare"):
                    spans[n] = muted(spans[n])
    _mute_hunches(spans, found)


def _mute_hunches(spans: list[TaggedSpan], found: list[list[int]]) -> None:
    """After "I suspect that renters do worse", "by home ownership" asks for every row."""
    split = {
        span.name: n
        for n, span in enumerate(spans)
        if span.kind == "dimension" and at(spans, n - 1).means("by", "by")
    }
    for clause in found if split else ():
        members = [spans[n] for n in clause]
        if says(members, *words("suspecting")) and not holds(members, "filler", "restrict"):
            for n in clause:
                if spans[n].kind == "value" and split.get(spans[n].name, -1) > clause[-1]:
                    spans[n] = muted(spans[n])


def asks(clause: list[TaggedSpan]) -> bool:
    return any(span.kind in _ASKING or span.name == "request" for span in clause)


def is_background(clause: list[TaggedSpan]) -> bool:
    """A statement that sets the scene, as "I hear 2007 was a disaster" does, and asks nothing."""
    if any(
        s.name in ("request", "restrict")
        or s.kind in ("not", "edit")
        or (is_wanting(s) and s.text != "asking")
        for s in clause
    ):
        return False
    subject = clause[0].name in ("personal", "article", "office") or clause[0].text in _SUBJECTS
    return subject and len(clause) > 4


def is_chatty(clause: list[TaggedSpan]) -> bool:
    chatty = any(
        span.means("filler", "personal", "greeting", "office", "clause") for span in clause
    )
    return chatty and not narrows(clause)


def is_a_remark(clause: list[TaggedSpan]) -> bool:
    """A clause with a subject and a verb of its own, such as "the old export was broken"."""
    spoken = any(span.text in _VERBS or is_wanting(span) for span in clause[1:])
    spoken |= len(clause) > 2 and any(
        span.text in ("that", "this", "it", "data") for span in clause
    )
    # "Hoping to tighten the rules" and "to settle an argument" give a reason for asking.
    first, second = clause[0], at(clause, 1)
    aim = first.text == "to" or (first.text.endswith("ing") and second.text == "to")
    spoken |= aim and len(clause) > 3
    return spoken and not narrows(clause) and clause[0].text not in ("they", "what", "how")


def is_wanting(span: TaggedSpan) -> bool:
    return span.kind == "lead" and span.text.startswith(("want", "need", "ask", "request", "look"))


def narrows(clause: list[TaggedSpan]) -> bool:
    """Whether a clause has the words with which people restrict a question."""
    for n, span in enumerate(clause):
        following = at(clause, n + 1)
        if span.text in ("just", "if", "when"):
            # "Just curious" and "if you can" narrow nothing; "just pilots" does.
            if following.kind in ("word", "condition") and not looks_like_a_verb(following):
                return True
        elif (
            span.means("filler", "restrict")
            or span.text in ("loans", "meant", "i mean")
            or (span.text == "those" and not following.means("filler", "plain"))
            or (span.means("filler", "people") and span.text not in _NOBODY_IN_PARTICULAR)
            or (span.kind == "not" and span.text.startswith(("ex", "leav", "omit", "with", "ign")))
        ):
            return True
    return False


def looks_like_a_verb(span: TaggedSpan) -> bool:
    return span.text.endswith(("ing", "ed"))
