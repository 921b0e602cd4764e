"""Whether a message changes the thread's last loan question, or starts afresh (None)."""

from itertools import pairwise

from core.query import CohortQuery, PredictQuery, Query
from core.routing.loans.application import ApplicationReading
from core.routing.loans.cohort import CohortReading
from core.routing.message import ParsedMessage
from core.routing.phrases import words
from core.routing.refusals import no_such_column
from core.routing.tagging.spans import Span, at, holds
from core.routing.verdict import Verdict


def follow_cohort(message: ParsedMessage, verdict: Verdict, last: CohortQuery) -> Query | None:
    if message.is_legal or _is_an_application(message, verdict) or _is_off_topic(message, verdict):
        return None
    reading = CohortReading(message, last)
    query = reading.query()
    if reading.slots.says_something or _essence(query) != _essence(last):
        mostly_strange = len(message.strange) >= 2 and not message.leans
        if mostly_strange and verdict.route != "cohort" and verdict.sure:
            return None
    elif (message.has("help.greeting") and not message.leans) or not _changes_nothing_yet_follows(
        message, reading
    ):
        return None
    if _stands_alone(message, reading, last):
        return None
    return no_such_column(query, message) if reading.slots.foreign else query


def _essence(query: CohortQuery) -> CohortQuery:
    return query.but(remarks=(), unsupported=(), page=0, view="table")


def _is_an_application(message: ParsedMessage, verdict: Verdict) -> bool:
    quantities = (span.quantity for span in message.spans if span.quantity)
    one_loan = any(each.exact and each.unit == "money" for each in quantities)
    asks = message.has("credit.decide", "credit.score") or (one_loan and len(message.words) > 5)
    return verdict.route == "predict" and asks


def _is_off_topic(message: ParsedMessage, verdict: Verdict) -> bool:
    elsewhere = message.has("elsewhere.action", "elsewhere.lookup", "elsewhere.subject")
    return (
        verdict.route == "unknown" and elsewhere and bool(message.strange) and not _narrows(message)
    )


def _narrows(message: ParsedMessage) -> bool:
    """Whether it opens as a condition does: "among women", "and for teachers?"."""
    opening = message.spans[:3]
    governed = opening[0].name in ("preposition", "restrict", "by", "not")
    return governed or (message.leans and holds(opening, "filler", "preposition", "restrict"))


def _changes_nothing_yet_follows(message: ParsedMessage, reading: CohortReading) -> bool:
    if message.has("help.ask") or len(message.strange) > 3:
        return False
    if not reading.slots.unsupported:
        return reading.says("edit") or reading.says("compare")
    return _narrows(message) or message.leans or holds(message.spans, "condition")


def _stands_alone(message: ParsedMessage, reading: CohortReading, last: CohortQuery) -> bool:
    """A metric and a slice of its own make a whole question, unless a word ties it to the last."""
    slots, said = reading.slots, message.words
    edits = reading.says("edit", "also", "instead") and said[0] != "also"
    if edits or slots.dropped or (slots.widened and not slots.compared):
        return False
    if not words("carrying_on").isdisjoint(said) or _points_back(message.spans):
        return False
    whole_book = reading.says("edit", "whole")
    subject = (
        slots.metric or reading.says("analysis") or not words("whole_question").isdisjoint(said)
    )
    sliced = slots.group_by or slots.narrows or slots.compared or whole_book or "total" in said
    # "Now", "OK" and "so" open new questions as often as follow-ups.
    weak = message.opener in words("weak_opener") and {"and", "about", "if", "only"}.isdisjoint(
        said[:4]
    )
    opens = bool(message.opener) and not weak and not (whole_book and slots.group_by)
    # "Which state is worst?" ranks the rows on show.
    ranks = slots.order and tuple(slots.group_by) == last.group_by and not slots.narrows
    return bool(subject and sliced) and not opens and not (ranks and not reading.says("metric"))


def _points_back(spans: list[Span]) -> bool:
    """A "that" or "it" that stands for the last answer, unlike "loans that" or "are there"."""
    for index, span in enumerate(spans):
        if words("pointing_back").isdisjoint(span.text.split()) or span.kind not in (
            "by",
            "filler",
        ):
            continue
        left = at(spans, index - 1)
        if span.kind == "by":
            return True
        relative = left.name == "people" or left.kind in ("hint", "dimension", "value")
        empty = span.text in ("there", "it") and left.text in ("are", "is", "were", "would", "hi")
        if " " not in span.text and not relative and not empty and span.text != "their":
            return True
    return False


def follow_application(
    message: ParsedMessage, verdict: Verdict, last: PredictQuery, *, awaiting_reply: bool
) -> Query | None:
    supposing = _supposes(message)
    legal = message.is_legal and verdict.route != "predict" and not supposing
    if legal or _is_about_the_book(message, verdict) or message.has("model.card", "model.drift"):
        return None
    reading = ApplicationReading(message, last)
    if not (reading.given or reading.dropped):
        if last.features and "why" in message.words[:3] and not message.strange:
            return last.but(before=None, remarks=(), unsupported=())
        about_law = verdict.route == "statute" and verdict.sure and len(message.words) > 8
        follows = last.features and supposing and reading.unread and not about_law
        return reading.query() if follows else None
    elsewhere = verdict.route not in ("predict", "cohort") and verdict.sure
    if elsewhere and len(message.strange) > 2 and not message.leans:
        return None
    tied = supposing or awaiting_reply or "loan_amnt" not in last.features
    return reading.query() if tied or not _is_another_applicant(message, reading, last) else None


def _supposes(message: ParsedMessage) -> bool:
    opening = message.words[:4]
    return "if" in opening or not {"suppose", "assume", "say", "with"}.isdisjoint(opening[:2])


def _is_about_the_book(message: ParsedMessage, verdict: Verdict) -> bool:
    spans = message.spans
    pooled = any(
        span.kind in ("statistic", "grouping", "ranked")
        or span.name in ("wise", "loan_count")
        or (span.kind == "metric" and span.text.endswith((" rate", " rates")))
        for span in spans
    )
    split = any(
        span.text in ("by", "per", "across") and column.kind in ("dimension", "field")
        for span, column in pairwise(spans)
    )
    measured = holds(spans, "metric") or holds(spans, "defaulted") or not message.leans
    return verdict.route == "cohort" and (
        pooled or split or (message.has("credit.many") and measured)
    )


def _is_another_applicant(
    message: ParsedMessage, reading: ApplicationReading, last: PredictQuery
) -> bool:
    given, said = reading.given, message.words
    if "loan_amnt" not in given or len(given) < 2:
        return False
    if said[0] in words("correcting") or not {"same", "instead"}.isdisjoint(said):
        return False
    introduced = message.has("credit.one") and {"he", "she", "his", "her"}.isdisjoint(said)
    restated = len(given.keys() & last.features.keys()) >= 3 and not message.leans
    return restated or message.has("credit.decide", "credit.score") or len(given) >= 4 - introduced
