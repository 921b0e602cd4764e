"""A question about the accounts that a remedy is open for, or that limitation bars."""

import re

from core.loans.language.reader import read
from core.query import CohortQuery, Reading, RecoveryListQuery
from core.query import expressions as x
from core.routing.book import follow_cohort
from core.routing.recovery.windows import already_passed, window_in
from core.routing.recovery.words import WORDS, found, without
from core.routing.request import RoutingRequest
from core.text.dates import today

_SOON = "the next 6 months"
_DUES = x.Aggregate(function="sum", of="dues")
_AMOUNTS_OWED = (x.Named(name="outstanding"), x.Aggregate(function="sum", of="outstanding"))


def about_accounts(request: RoutingRequest) -> Reading | None:
    text, model = request.message.text, request.book.model
    if not (request.book.lends and found("accounts", text) and found("legal_test", text)):
        return None
    if found("yes_or_no", text):
        return None
    remedy, text = _without_remedy(text)
    window, remarks = None, []
    if barred := found("time_bar", text):
        text = without(text, *barred.span())
        window, text = window_in(text, model) or (None, text)
    elif not remedy:
        return None
    # To the book's reader "dues" are the month's instalments.
    text = re.sub(r"(?i)\bdues\b", "outstanding", re.sub(r"\s+(?=[,?.])", "", text))
    reading = read(text, request.book)
    asks_the_period = barred and not window and found("the_period", barred[0])
    of_law = asks_the_period or (request.verdict.route == "statute" and not reading.is_whole)
    if of_law and not found("wants_a_list", text):
        return None
    book = reading.query
    if barred and not window:
        window, book = _period_left(book)
    if barred and not window:
        soon = found("soon", barred[0]) or found("shortly", request.message.text)
        remarks += [f"No period was given, so I took {_SOON}."] if soon else []
        window, _ = window_in(f"in {_SOON}" if soon else "", model) or (already_passed(), "")
    query = _about(RecoveryListQuery(remedy=remedy, time_bar=window), book)
    if negated := found("negated", request.message.text):
        query = query.but(unsupported=(negated[0],))
    return Reading(query=query.but(remarks=(*query.remarks, *remarks)))


def follow_list(request: RoutingRequest, last: RecoveryListQuery) -> Reading | None:
    """A follow-up changes the period or the question about the book, and keeps the legal test."""
    text = request.message.text
    if last.time_bar and (named := window_in(text, request.book.model)):
        window, rest = named
        if found("another", rest):
            return Reading(query=last.but(time_bar=window, page=0, remarks=()))
    if found("list_them", text):
        return Reading(query=_about(last, CohortQuery(where=last.book.where)))
    reading = follow_cohort(request, last.book)
    if reading is None or not isinstance(book := reading.query, CohortQuery):
        return None
    period, undated = _period_left(book)
    if last.time_bar and period:
        return Reading(query=_about(last.but(time_bar=period), undated))
    return Reading(query=_about(last, book))


def _period_left(book: CohortQuery) -> tuple[x.During | None, CohortQuery]:
    """A period that names no date of the loan's, as in "time-barred in FY27", is the time bar's."""
    parts = x.conjuncts(book.where)
    for part in parts:
        if isinstance(part, x.During) and not (part.column or part.moves_by):
            return part, book.but(where=x.all_of(*(it for it in parts if it is not part)))
    if book.as_of and book.as_of <= today():
        return x.During(end=book.as_of), book.but(as_of=None)
    return None, book


def _about(query: RecoveryListQuery, book: CohortQuery) -> RecoveryListQuery:
    if book.measures == (x.Named(name="gnpa"),):  # a ratio says nothing of accounts that are NPAs
        book = book.but(measures=(), where=x.all_of(book.where, x.InSegment(name="npa")))
    # A written-off loan has nothing outstanding, and is still owed.
    measures = tuple(_DUES if it in _AMOUNTS_OWED else it for it in book.measures)
    book = book.but(measures=() if book.implied else measures, implied=False)
    if not (book.measures or book.group_by or book.listing):
        book = book.but(listing=x.Listing())
    plain = book.but(unsupported=(), remarks=())
    return query.but(book=plain, unsupported=book.unsupported, remarks=book.remarks, page=0)


def _without_remedy(text: str) -> tuple[str | None, str]:
    from core.recovery.remedies import remedies  # not for a plain question about the book

    for name, rule in remedies().items():
        for pattern in WORDS["eligible"]:
            whole = rf"(?i)\b(?:{pattern.replace('{remedy}', rule.words)})(?!\w)"
            if named := re.search(whole, text):
                return name, without(text, *named.span())
    return None, text
