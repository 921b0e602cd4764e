"""The words of a loan question that nothing accounted for.

Any of them may be a condition, so the default is to name it. It is let go only where the shape of
the message shows it to be an aside: a greeting, a reason for asking, a name in the sign-off.
"""

from itertools import takewhile

from core.routing.applications.asides import (
    SLOTS,
    asks,
    clauses,
    is_a_remark,
    is_background,
    is_chatty,
    is_wanting,
    looks_like_a_verb,
    narrows,
)
from core.routing.phrases import words
from core.routing.tagging.spans import TaggedSpan, after, at, before, says

_NEVER_SILENT = frozenset(
    ("condition", "quantity", "number", "month", "quarters", "onward", "vague", "shift")
)
_LONGEST = 80


def leftovers(spans: list[TaggedSpan], used: set[int], text: str) -> list[tuple[int, str]]:
    """Each run of unaccounted words as typed, with the index of its first span."""
    flagged: list[int] = []
    signed = False
    found = list(clauses(spans))
    asking = sum(asks([spans[n] for n in clause]) for clause in found)
    for clause in found:
        loose = [
            index
            for index in clause
            if index not in used
            and _is_loose(spans, index)
            and not _is_a_name(spans, index, text, signed=signed)
        ]
        members = [spans[n] for n in clause]
        if loose and asking > asks(members) and is_background(members):
            loose = [index for index in loose if _is_restrictive(spans, index, text)]
        flagged += _conditions(spans, clause, loose) or _everyday_conditions(spans, clause)
        signed = any(spans[n].text.endswith(("regards", "thanks", "sincerely")) for n in clause)
    runs: list[list[int]] = []
    for index in flagged:
        gap = spans[runs[-1][-1] + 1 : index] if runs else []
        if runs and len(gap) <= 2 and all(span.text in words("within_a_phrase") for span in gap):
            runs[-1].append(index)
        else:
            runs.append([index])
    return [(run[0], _quoted(text[spans[run[0]].start : spans[run[-1]].end])) for run in runs]


def _is_loose(spans: list[TaggedSpan], index: int) -> bool:
    span = spans[index]
    if span.kind != "word":
        return span.kind in _NEVER_SILENT
    if not (span.text.endswith("ly") and len(span.text) > 6):
        return True
    # An adverb is idle, unless it says how loans were made: "loans disbursed electronically".
    made = at(spans, index - 1).text in words("lending")
    return made and says(spans[max(0, index - 4) : index], *words("population"))


def _is_a_name(spans: list[TaggedSpan], index: int, text: str, *, signed: bool) -> bool:
    """Somebody who is greeted, mentioned or signing off."""
    span, left = spans[index], at(spans, index - 1)
    signs = signed and text[span.start].isupper() and index >= len(spans) - 5
    greeted = left.means("filler", "greeting")
    return span.kind == "word" and (greeted or signs)


def _conditions(spans: list[TaggedSpan], clause: list[int], loose: list[int]) -> list[int]:
    if not loose:
        return []
    members = [spans[index] for index in clause]
    slots = (n for n in clause if spans[n].kind in SLOTS and n not in loose)
    if (first_slot := next(slots, None)) is None:
        exclaimed = at(spans, clause[-1] + 1).text == "!" and len(clause) < len(spans) - 2
        aside = is_chatty(members) or is_a_remark(members) or (exclaimed and not narrows(members))
        return [index for index in loose if not aside or _is_governed(spans, index)]
    # In "Priya asked me to pull the default rate", the question starts at the last request.
    start = max((n for n in clause if n < first_slot and _starts_asking(spans, n)), default=-1)
    if not narrows([spans[n] for n in clause if n < start]):
        loose = [index for index in loose if index > start or _is_governed(spans, index)]
    return [index for index in loose if not _is_the_askers_verb(spans, index)]


def _starts_asking(spans: list[TaggedSpan], index: int) -> bool:
    span = spans[index]
    claims = span.text in ("that", "whether") and at(spans, index - 1).name != "people"
    return span.means("filler", "request", "personal") or is_wanting(span) or claims


def _is_governed(spans: list[TaggedSpan], index: int) -> bool:
    """Even in an aside, "for teachers" and "in Chicago" are conditions."""
    left, span = at(spans, index - 1), spans[index]
    plural = span.text.endswith(("s", "men"))
    if span.kind == "condition":
        governed = left.means("filler", "preposition", "restrict") or left.kind in ("by", "not")
        return governed or (plural and span.name == "trait")
    noun = span.kind == "word" and not looks_like_a_verb(span)
    described = plural and at(spans, index + 1).text in ("we", "who")
    return noun and (described or left.text in ("for", "in", "among", "about"))


def _is_restrictive(spans: list[TaggedSpan], index: int, text: str) -> bool:
    """Whether a word of a background sentence stands where a condition would."""
    span, left = spans[index], at(spans, index - 1)
    if span.kind != "word":
        return True
    governor = before(
        spans, index, lambda s: s.kind == "word" or s.name == "article" or s.text == "our"
    )
    noun = after(spans, index, lambda s: s.kind in ("word", "value"))
    modifies = noun.text in words("population") and not span.text.endswith("ing")
    named = text[span.start].isupper() and left.kind != "mark"
    plural = span.text.endswith("s") and left.text != "which"
    return modifies or named or plural or governor.means("filler", "preposition", "restrict")


def _is_the_askers_verb(spans: list[TaggedSpan], index: int) -> bool:
    """The "conjure" of "could you conjure the default rate"."""
    span = spans[index]
    left, further, right = at(spans, index - 1), at(spans, index - 2), at(spans, index + 1)
    infinitive = left.text == "to" and (is_wanting(further) or further.text in words("before_to"))
    # "Default rate apportioned by grade", but not "loans refinanced by grade".
    splits = looks_like_a_verb(span) and left.kind in ("metric", "field") and right.text == "by"
    # "Could we see", but not "loans we sold", where the verb picks the loans.
    picks = left.text in ("we", "weve") and before(
        spans, index - 1, lambda s: s.text in ("that", "which", "did", "have", "do")
    ).text in words("population")
    spoken = left.text in words("before_the_askers_verb") and not picks
    # "The auditors probed the default rate".
    spoken |= left.name == "office" and span.text.endswith("ed") and right.name == "article"
    verb = splits or infinitive or spoken or _gives_an_order(spans, index)
    return span.kind == "word" and verb and not span.text.endswith("s")


def _gives_an_order(spans: list[TaggedSpan], index: int) -> bool:
    """A word that opens a sentence and takes an object is a verb: "shuffle that by year"."""
    left = at(spans, index - 1)
    opens = left.kind == "mark" or left.text in words("weak_opener")
    takes = at(spans, index + 1).text in words("after_an_order")
    return opens and takes and not spans[index].text.endswith(("ing", "ed", "men"))


def _everyday_conditions(spans: list[TaggedSpan], clause: list[int]) -> list[int]:
    """Words that are usually idle narrow by their place: "for managers", "with a bank account"."""
    if not any(spans[index].kind in SLOTS for index in clause):
        return []
    population = words("population")
    for index in clause:
        span, left, right = spans[index], at(spans, index - 1), at(spans, index + 1)
        if span.text in words("relative") and left.text in population:
            rest = list(
                takewhile(lambda n: spans[n].kind != "by", range(index + 1, clause[-1] + 1))
            )
            if rest and all(_says_nothing(spans[n]) for n in rest):
                return [index, *rest]
        elif left.text == "in" and at(spans, index - 2).text in population:
            if span.means("filler", "office") and " " not in span.text:
                return [index]  # "People in training".
        elif left.text in words("governing") and " " not in span.text:
            colleagues = span.means("filler", "office") and span.text.endswith("s")
            adjective = span.means("filler", "plain", "office") and right.text in population
            if (colleagues or adjective) and span.text not in words("of_every_loan"):
                return [index]
    return []


def _says_nothing(span: TaggedSpan) -> bool:
    idle = span.means("filler", "plain", "article", "people", "office", "preposition")
    idle |= span.text in ("work", "working", "at")
    return idle and span.text not in words("lending")


def _quoted(typed: str) -> str:
    typed = " ".join(typed.split())
    return typed if len(typed) <= _LONGEST else typed[: _LONGEST - 1] + "…"
