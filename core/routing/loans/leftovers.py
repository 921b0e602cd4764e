"""The words of a loan question that nothing accounted for.

Any of them may be a condition, so the default is to name it. It is let go only where the shape of
the message shows it to be an aside: a greeting, a reason for asking, a name in the sign-off.
"""

from collections.abc import Iterator

from core.routing.loans.spans import Span, at, joined

_CLAUSE_MARKS = frozenset("·.,;:?!()\n—-|")
_SLOTS = frozenset(
    "metric field dimension grouping defaulted value quantity ranked contrast analysis".split()
)
_NEVER_SILENT = frozenset(
    ("condition", "quantity", "number", "month", "quarters", "onward", "vague", "shift")
)
_ASKS = ("metric", "statistic", "by", "defaulted", "value")
_FIRM = ("by", "value", "quantity", "statistic", "not", "edit")
_RELATIVES = frozenset(("who", "whose", "with", "having", "that are", "that have", "that were"))
_OF_EVERY_LOAN = frozenset(
    """total existing available actual historical overall aggregate many much few are were is was
    have had do does did that this these both either our all whole entire relevant respective same
    real getting giving issuing taking""".split()
)
_LENDING = frozenset(
    "issued originated booked disbursed sanctioned approved funded granted".split()
)
_BETWEEN_WORDS = frozenset("of the a an and or & to".split())
_LONGEST = 80


def leftovers(spans: list[Span], used: set[int], text: str) -> list[tuple[int, str]]:
    """Each run of unaccounted words as typed, with the index of its first span."""
    flagged: list[int] = []
    previous: list[int] = []
    for clause in clauses(spans):
        loose = [index for index in clause if index not in used and _is_loose(spans[index])]
        named = _conditions(spans, clause, loose, previous, text) if loose else []
        flagged += named or _everyday_conditions(spans, clause)
        previous = clause
    runs: list[list[int]] = []
    for index in flagged:
        gap = spans[runs[-1][-1] + 1 : index] if runs else None
        if gap is not None and len(gap) <= 2 and all(span.text in _BETWEEN_WORDS for span in gap):
            runs[-1].append(index)
        else:
            runs.append([index])
    return [(run[0], _quoted(spans, run, text)) for run in runs]


def clauses(spans: list[Span]) -> Iterator[list[int]]:
    clause: list[int] = []
    for index, span in enumerate(spans):
        ends = span.kind == "mark" and span.text in _CLAUSE_MARKS
        opens = span.means("filler", "clause") or (
            span.text in ("as", "since", "before", "and")
            and at(spans, index + 1).name == "personal"
        )
        if clause and (ends or opens):
            yield clause
            clause = []
        if not ends:
            clause.append(index)
    if clause:
        yield clause


def mute_asides(spans: list[Span]) -> None:
    """In "we're revisiting our pricing, so show ..." the pricing is no part of the question."""
    found = list(clauses(spans))
    asking = [clause for clause in found if any(spans[n].kind in _ASKS for n in clause)]
    for clause in found if asking else ():
        members = [spans[n] for n in clause]
        stated = any(span.kind == "word" or span.name == "office" for span in members)
        firm = any(span.kind in _FIRM or span.name == "request" for span in members)
        if stated and not firm and is_aside(spans, clause) and asking != [clause]:
            for n in clause:
                if spans[n].kind in _SLOTS or spans[n].kind in ("period", "order", "compare"):
                    spans[n] = joined([spans[n]], "filler", "plain")


def is_aside(spans: list[Span], clause: list[int]) -> bool:
    """Whether a clause speaks of the asker or the occasion, and not of loans or borrowers."""
    chatty = ("personal", "greeting", "office", "clause")
    members = [spans[index] for index in clause]
    return any(span.means("filler", *chatty) for span in members) and not _narrows(members)


def _narrows(members: list[Span]) -> bool:
    for n, span in enumerate(members):
        if span.text in ("just", "if", "when"):
            # "Just curious" and "if you can" narrow nothing; "just pilots" does.
            if at(members, n + 1).kind in ("word", "condition") and not _is_verb(members[n + 1]):
                return True
        elif span.means("filler", "restrict") or span.text in ("loans", "those", "meant", "i mean"):
            return True
        elif span.means("filler", "people") and span.text not in ("one", "someone", "lot", "case"):
            return True
        elif span.kind == "not" and span.text.startswith(
            ("ex", "leav", "omit", "without", "ignor")
        ):
            return True
    return False


def _is_verb(span: Span) -> bool:
    return span.text.endswith(("ing", "ed"))


def _is_loose(span: Span) -> bool:
    if span.kind == "word":
        return not (span.text.endswith("ly") and len(span.text) > 6)
    return span.kind in _NEVER_SILENT


def _conditions(
    spans: list[Span], clause: list[int], loose: list[int], previous: list[int], text: str
) -> list[int]:
    loose = [index for index in loose if not _is_a_name(spans, index, previous, text)]
    slots = [index for index in clause if spans[index].kind in _SLOTS and index not in loose]
    if not slots:
        if is_aside(spans, clause) or _is_a_remark(spans, clause):
            return [index for index in loose if _follows_for(spans, index)]
        return loose
    # In "Priya asked me to pull the default rate", the question starts after the last request.
    starts = [
        index
        for index in clause
        if index < slots[0]
        and (
            spans[index].means("filler", "request", "personal")
            or _is_wanting(spans[index])
            or _opens_a_claim(spans, index)
        )
    ]
    lead_in = [index for index in clause if starts and index < starts[-1]]
    if lead_in and not _narrows([spans[index] for index in lead_in]):
        loose = [index for index in loose if index > starts[-1] or _follows_for(spans, index)]
    return [index for index in loose if not _is_a_predicate(spans, index)]


def _everyday_conditions(spans: list[Span], clause: list[int]) -> list[int]:
    """Words that are usually idle narrow by their place: "for managers", "with a bank account"."""
    if not any(spans[index].kind in _SLOTS for index in clause):
        return []
    for index in clause:
        span, left, right = spans[index], at(spans, index - 1), at(spans, index + 1)
        governed = left.text in ("for", "among", "of", "on", "to", "only", "excluding")
        if span.means("filler", "office") and governed and span.text.endswith("s"):
            if " " not in span.text and span.text not in ("slides", "records", "reports"):
                return [index]
        elif span.means("filler", "plain", "office") and governed and _is_a_population(right):
            if span.text not in _OF_EVERY_LOAN and " " not in span.text and span.text[-2:] != "ed":
                return [index]
        elif span.text in _RELATIVES and _is_a_population(left):
            rest = [n for n in clause if n > index]
            rest = rest[: next((k for k, n in enumerate(rest) if spans[n].kind == "by"), len(rest))]
            idle = all(
                spans[n].means("filler", "plain", "article", "people", "office") for n in rest
            )
            if rest and idle and not any(spans[n].text in _LENDING for n in rest):
                return [index, *rest]
    return []


def _is_a_population(span: Span) -> bool:
    return span.text in (
        "loans",
        "borrowers",
        "customers",
        "people",
        "applicants",
        "clients",
        "those",
    )


def _opens_a_claim(spans: list[Span], index: int) -> bool:
    return spans[index].text in ("that", "whether") and at(spans, index - 1).name != "people"


def _is_wanting(span: Span) -> bool:
    return span.kind == "lead" and span.text.startswith(("want", "need", "ask", "request", "look"))


def _is_a_remark(spans: list[Span], clause: list[int]) -> bool:
    """A clause with a verb of its own, such as "the old export was broken"."""
    members = [spans[index] for index in clause]
    verbs = ("is", "was", "are", "has", "will", "would", "keeps", "said", "says", "thats", "its")
    spoken = any(span.text in verbs or _is_wanting(span) for span in members[1:])
    spoken |= len(members) > 2 and any(
        span.text in ("that", "this", "it", "data") for span in members
    )
    return spoken and not _narrows(members) and members[0].text not in ("they", "what", "how")


def _follows_for(spans: list[Span], index: int) -> bool:
    """Even in an aside, "for teachers" and "in Chicago" are conditions."""
    left, span = at(spans, index - 1), spans[index]
    if span.kind == "condition":
        return left.means("filler", "preposition", "restrict") or left.kind in ("by", "not")
    if span.kind != "word" or _is_verb(span):
        return False
    return left.text in ("for", "in", "among", "about")


def _is_a_name(spans: list[Span], index: int, previous: list[int], text: str) -> bool:
    """Somebody who is greeted, mentioned or signing off."""
    span, left = spans[index], at(spans, index - 1)
    if span.kind != "word":
        return False
    if left.text == "@" or left.text == "#" or left.means("filler", "greeting"):
        return True
    signed = any(spans[each].text.endswith(("regards", "thanks", "sincerely")) for each in previous)
    return signed and text[span.start].isupper() and index >= len(spans) - 5


def _is_a_predicate(spans: list[Span], index: int) -> bool:
    """The verb in "could you rustle up" or "I'm drafting" belongs to the asking."""
    left = at(spans, index - 1)
    asking = left.text in ("you", "u", "please", "pls", "kindly", "i", "im", "id", "lets")
    return spans[index].kind == "word" and asking and not spans[index].text.endswith("s")


def _quoted(spans: list[Span], run: list[int], text: str) -> str:
    typed = " ".join(text[spans[run[0]].start : spans[run[-1]].end].split())
    return typed if len(typed) <= _LONGEST else typed[: _LONGEST - 1] + "…"
