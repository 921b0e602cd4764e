"""A question about one account's remedies."""

import re

from core.loans.language.book import ReadableBook
from core.query import CohortQuery, Query, Reading, RemediesQuery, Suggestion, UnknownQuery
from core.query import expressions as x
from core.routing.recovery.words import WORDS, found
from core.routing.request import RoutingRequest

_SHORTEST_BARE_NUMBER = 5
_IDS_COMPARED = 1000


def about_an_account(request: RoutingRequest) -> Reading | None:
    text, book = request.message.text, request.book.book
    last = request.memory.query if request.memory else None
    asks = found("remedies", text)
    if not book.model.has("loan_id") or not (asks or isinstance(last, RemediesQuery)):
        return None
    ids = list(dict.fromkeys(_ids_in(text, book)))
    if ids and not (asks or found("another", re.sub(WORDS["loan_id"], "", text, flags=re.I))):
        return None
    if not ids and found("same_account", text) and (shown := _on_show(last)):
        ids = [shown]
    queries = [RemediesQuery(loan_id=each) for each in ids]
    if len(queries) > 1:
        offered = tuple(Suggestion(label=each.loan_id, query=each) for each in queries[:5])
        reason = "I give the remedies of one account at a time. Which first?"
        return Reading(query=UnknownQuery(reason=reason), suggestions=offered)
    return Reading(query=queries[0]) if queries else None


def _ids_in(text: str, book: ReadableBook) -> list[str]:
    """Amounts, cheques and suits have numbers too, so the book's own ids decide."""
    ids = []
    for match in re.finditer(WORDS["loan_id"], text, re.IGNORECASE):
        said, before = match[0], text[: match.start()]
        called_one = found("before_id", before)
        stands_alone = len(said) >= _SHORTEST_BARE_NUMBER and found("before_bare_id", before)
        if said.isdecimal() and not (called_one or stands_alone):
            continue
        held = book.values("loan_id")
        known = next((it for it in (said, said.upper()) if it in held), None)
        shapes = {_shape(str(each)) for each in held[:_IDS_COMPARED]}
        if known or (called_one and found("number_of", before)) or _shape(said) in shapes:
            ids.append(known or said)
    return ids


def _shape(loan_id: str) -> str:
    return re.sub(r"\d+", "9", loan_id.upper())


def _on_show(last: Query | None) -> str | None:
    match last:
        case RemediesQuery():
            return last.loan_id
        case CohortQuery(listing=x.Listing(), where=x.OneOf(field="loan_id", values=(only,))):
            return str(only)
    return None
