"""Whether a message is plainly an application, or a question about the credit model."""

from core.query import ModelQuery, PredictQuery, Reading
from core.routing.applications.asking import asked_in
from core.routing.applications.model_questions import ModelQuestion
from core.routing.applications.several import (
    numbers_its_applicants,
    pasted_table,
    read_applications,
)
from core.routing.request import RoutingRequest

_LONGEST_FOLLOW_UP = 9
_MOST_UNKNOWN = 2
_LONGEST_MODEL_QUESTION = 400
_EVERYDAY = ("policy", "inputs", "scorecard", "cut_off", "swap_set")
"""Views whose words are also used of other things, as in "the cut-off date" or "RBI's policy"."""


def plainly_an_application(request: RoutingRequest) -> Reading | None:
    """The classifier does not know the book's own columns, nor what a pasted table is."""
    message = request.message
    if request.job not in (None, "predict") or message.case_ids or not request.book.lends:
        return None
    if table := pasted_table(message):
        return Reading(query=table)
    asked = asked_in(message)
    opening = any(
        cue.name in ("credit.decide", "credit.score") and cue.first < 4 for cue in message.cues
    )
    if not (asked or opening or numbers_its_applicants(message)) or message.cites_law:
        return None
    query, of_the_book = read_applications(message), request.about_book
    stated = len(query.features) + len(query.others)
    if asked and asked.plainly:
        return (
            Reading(query=query)
            if stated > 1
            or not (message.is_legal or message.has("credit.many") or of_the_book.is_whole)
            else None
        )
    if query.others and not message.is_legal:
        return Reading(query=query)
    pooled = message.has("credit.many") or of_the_book.query.group_by or of_the_book.counts
    figured = (
        of_the_book.is_whole
        and of_the_book.computes
        and not message.has("credit.decide", "credit.one")
    )
    if pooled or figured or message.is_legal:
        return None
    numbers = sum(not isinstance(value, str) for value in query.features.values())
    arguments = "=" in message.text and stated >= 2
    return Reading(query=query) if numbers >= 2 or arguments else None


def about_the_model(request: RoutingRequest) -> Reading | None:
    message = request.message
    if request.job not in (None, "predict") or len(message.text) > _LONGEST_MODEL_QUESTION:
        return None
    question = ModelQuestion(message, request.book)
    if question.view and question.needs_an_aim:
        aimed = question.query()
        of_one = aimed.field and request.memory and isinstance(request.memory.query, PredictQuery)
        if aimed.aim and not (aimed.unsupported or of_one) and request.book.lends:
            return Reading(query=aimed)
    if question.view is None or question.needs_an_aim:
        general = message.has("model.card", "model.drift")
        if not general or message.has("elsewhere.subject") or message.is_legal:
            return None
        if any(span.quantity for span in message.spans):
            return None
        return Reading(query=ModelQuery(view="drift" if message.has("model.drift") else "card"))
    of_the_book = request.about_book
    figured = of_the_book.is_whole and of_the_book.computes
    if (figured and question.view not in ("policy", "stability")) or not request.book.lends:
        return None  # "default rate in KS"
    query = question.query()
    if query.unsupported:
        strange = len(" ".join(query.unsupported).split()) > _MOST_UNKNOWN
        if message.is_legal or message.cites_law or message.has("elsewhere.subject"):
            return None
        if question.view == "policy" or (question.view in _EVERYDAY and strange):
            return None
        if request.verdict.route == "predict" and len(read_applications(message).features) > 1:
            return None if not query.aim and question.view == "cut_off" else Reading(query=query)
    return Reading(query=query)


def follow_model(request: RoutingRequest, last: ModelQuery) -> Reading | None:
    """ "And 80%?", "by product". None when the message starts afresh."""
    message = request.message
    question = ModelQuestion(message, request.book, last)
    if question.view or len(message.words) > _LONGEST_FOLLOW_UP:
        return None
    if request.about_book.names_a_measure and request.about_book.is_whole:
        return None
    if request.about_book.counts or message.has("credit.decide", "model.card", "model.drift"):
        return None
    query = question.query()
    changed = query.but(remarks=()) != last.but(remarks=()) and question.says_something
    return Reading(query=query) if changed and not query.unsupported else None
