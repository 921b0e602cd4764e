"""Whether a message is a question about the book, and the question back where it is not whole."""

import re

from core.loans.language.nearest import names_a_column, suggestions
from core.loans.language.reader import BookReading
from core.query import CohortQuery, Reading, SynonymQuery, UnknownQuery
from core.query.expressions import Compare, During, conjuncts, walk
from core.routing.applications.asides import SLOTS
from core.routing.law.rules import (
    asks_for_a_rule,
    is_worded_as_law,
    legal_odds,
    names_a_legal_subject,
)
from core.routing.message import ParsedMessage
from core.routing.request import RoutingRequest
from core.routing.verdict import CASE_ROUTES
from core.text.prose import quoted

_MOST_UNKNOWN = 3
_LONGEST_FIGURE = 16
_LONGEST_EDIT = 5
"""In words. "Make that 5k" changes a question, and describes no applicant."""
_OUR_OWN_TALLY = re.compile(
    r"(?i)how (?:many|much) (?!days|months|years|time).{0,40}"
    r"\b(?:(?:did|have) we|in our|with us|do we hold|on our books?)\b"
    r"|what (?:\w+ ){0,2}did we (?:pay|earn|fetch|collect|spend|recover|lend|disburse|charge)\b"
)
_ASKS_A_FIGURE = re.compile(
    r"(?i)^(?:how many (?!days|months|years|times)|what (?:share|portion|proportion|fraction) of)"
)
_ON_A_DATE = re.compile(r"(?i)\bas (?:at|on|of) \d")
_BOUNCE = re.compile(r"(?i)bounce[sd]?")
_OUR_BOUNCES = re.compile(r"(?i)\b(?:the|our) bounces\b")
_LIKELY_LEGAL = 0.5
_OF_LENDING = frozenset(("borrower", "lender", "loan", "bank", "debt", "emi"))
_SYNONYMS = re.compile(
    r"(?i)(?:please )?(?:(?:forget|remove|delete|erase) (?:the )?synonym:? "
    r"[\"']?(?P<phrase>[^\"']{1,60})[\"']?"
    r"|(?:(?:list|show|what|which)(?: me| are)? )?"
    r"(?:the |our |all )?synonyms(?: (?:do|have) you \w+)?)[.?]?"
)


def about_synonyms(request: RoutingRequest) -> Reading | None:
    if not (found := _SYNONYMS.fullmatch(request.message.text)):
        return None
    return Reading(query=SynonymQuery(forget=found["phrase"] and found["phrase"].rstrip(".")))


def plainly_about_book(request: RoutingRequest) -> Reading | None:
    """The grammar knows this book's own words, and the classifier does not, so it goes first."""
    message, reading = request.message, request.about_book
    if request.job not in (None, "cohort") or message.case_ids:
        return None
    if _asks_for_what_the_book_lacks(request, reading) or _fits_nothing_else(request, reading):
        return book_reading(request)
    if not (reading.asks or reading.computes) or not (
        reading.telling or reading.computes or reading.counts
    ):
        return None
    if _is_an_application(request, reading) or _is_a_legal_question(request, reading):
        return None
    route = request.verdict.route
    cued = {"help": ("help.ask",), "unknown": ("elsewhere.lookup", "elsewhere.subject")}.get(route)
    if (
        cued
        and request.book.lends
        and message.has(*cued)
        and not (reading.computes or reading.telling > 1)
    ):
        return None
    if route == "unknown" and _is_some_other_rate(message, reading):
        return None
    if reading.is_whole:
        return Reading(query=reading.query)
    off_topic = message.has("elsewhere.subject") or reading.telling < 2 or not reading.computes
    elsewhere = route == "help" or (route == "unknown" and request.book.lends and off_topic)
    if elsewhere or message.opens_with("elsewhere.action") or len(reading.unknown) > _MOST_UNKNOWN:
        return None
    return (
        book_reading(request)
        if reading.computes or reading.telling > len(reading.unknown)
        else None
    )


def _is_some_other_rate(message: ParsedMessage, reading: BookReading) -> bool:
    """A bare "rate" is the interest rate only in a question that says more of the book."""
    bare = reading.telling == 1 and not (reading.computes or reading.names_a_measure)
    return bare and message.words[-1] == "rate" and "interest" not in message.words


def _asks_for_what_the_book_lacks(request: RoutingRequest, reading: BookReading) -> bool:
    """With no word of law in it, "our cost of funds" would only get a statute by chance."""
    message = request.message
    if request.verdict.route in CASE_ROUTES and not (request.job or message.has("cases.court")):
        return bool(_OUR_OWN_TALLY.search(message.text))
    if request.verdict.route != "statute" or request.job or len(message.words) > _LONGEST_FIGURE:
        return False
    if request.book.lends and _is_about_our_bounces(message, reading):
        return True
    brief = len(message.words) <= _LONGEST_EDIT and not request.verdict.sure
    ours = not {"our", "we"}.isdisjoint(message.words)
    if request.book.lends:
        of_the_book = (reading.lacks and (ours or brief or reading.computes)) or (
            ours and reading.computes
        )
    else:
        of_the_book = reading.telling > 0 or reading.counts or not request.verdict.sure
    if _OUR_OWN_TALLY.match(message.text) and not message.has("law.rule"):
        return True
    legal = message.cites_law or message.has("law.term", "law.rule", "cases.noun", "cases.court")
    return of_the_book and not legal and not (message.has("law.lay") and not reading.computes)


def _is_about_our_bounces(message: ParsedMessage, reading: BookReading) -> bool:
    """A bounced cheque is a matter of law, but how many instalments bounced is not."""
    if message.cites_law or message.has("law.rule", "law.frame", "cases.noun", "cases.court"):
        return False
    unknown = [reading.text[start:end] for start, end in reading.unknown]
    tallied = reading.computes and bool(unknown) and all(map(_BOUNCE.fullmatch, unknown))
    return tallied or bool(_OUR_BOUNCES.search(message.text))


def _fits_nothing_else(request: RoutingRequest, reading: BookReading) -> bool:
    """The classifier says the model or the law, and yet there is no applicant or legal matter."""
    message, route, lends = request.message, request.verdict.route, request.book.lends
    if request.job or route not in ("predict", "statute"):
        return False
    if not (lends or _OF_LENDING.isdisjoint(token.singular for token in message.tokens)):
        return False
    if route == "predict":
        facts = sum(span.kind in SLOTS for span in message.spans)
        if lends:
            pooled = reading.follows_loans and not message.has("credit.decide", "credit.one")
            pooled |= reading.counts and bool(_OUR_OWN_TALLY.match(message.text))
            return pooled or (reading.lacks and "our" in message.words and not facts)
        return facts < 2 and not message.has("credit.decide", "credit.score", "credit.one")
    asks_a_rule = message.has("law.rule", "law.frame") and not message.has("law.not_a_rule")
    if asks_a_rule or message.cites_law or message.has("cases.noun", "cases.court"):
        return False
    if not lends:
        return not message.has("law.term", "law.lay") and legal_odds(message) < _LIKELY_LEGAL
    # "Pledges" are loans to a gold lender. A legal word counts where the book has no use for it.
    legal = message.covered_by("law.term", "law.lay") & message.within(reading.unknown)
    figured = _ASKS_A_FIGURE.search(message.text) or (
        reading.names_a_measure and _ON_A_DATE.search(message.text)
    )
    return bool(
        figured and reading.telling and reading.computes and not (legal or reading.is_whole)
    )


def _is_a_legal_question(request: RoutingRequest, reading: BookReading) -> bool:
    """ "Charge", "mortgage" and "NPA" are a lawyer's words too."""
    message = request.message
    if request.verdict.route not in ("statute", *CASE_ROUTES):
        return False
    if reading.is_whole and reading.query.names_accounts and not request.book.lends:
        return False
    if _asks_what_a_word_means(request, reading):
        return True
    if reading.names_a_measure and reading.query.as_of and not message.cites_law:
        return False
    if asks_for_a_rule(message) and not (reading.is_whole and _asks_for_a_figure(reading)):
        return True
    loose = not (reading.is_whole or reading.names_a_measure or reading.query.group_by)
    if loose and is_worded_as_law(message) and names_a_legal_subject(message):
        return True
    figured = reading.names_a_measure or reading.counts or not request.book.lends
    asks_law = message.has("law.rule") or (message.has("law.asking") and not reading.is_whole)
    if request.verdict.sure and asks_law and not (figured or reading.computes):
        return True
    legal = message.has("law.term", "law.lay", "law.frame", "cases.noun", "cases.court")
    if (
        request.verdict.route in CASE_ROUTES
        and message.has("cases.noun", "cases.court")
        and message.is_legal
    ):
        return True
    if reading.is_whole:
        figured |= reading.computes and ("we" in message.words or bool(reading.query.group_by))
        return legal and not figured and request.verdict.sure and reading.telling <= 2
    if reading.lacks and reading.computes and not message.cites_law:
        return False  # "loans by asset classification", of a book that has none
    if reading.names_a_measure and not message.has("law.term", "law.frame", "cases.noun"):
        return message.cites_law
    sliced = reading.query.group_by and not reading.query.where and len(reading.unknown) == 1
    vague = (
        request.book.lends
        and not (reading.names_a_measure or reading.counts)
        and reading.telling <= len(reading.unknown)
    )
    return message.cites_law or (legal and not sliced) or vague


def _asks_for_a_figure(reading: BookReading) -> bool:
    query = reading.query
    return reading.counts or (reading.names_a_measure and bool(query.group_by or query.where))


def book_reading(request: RoutingRequest, last: CohortQuery | None = None) -> Reading:
    reading = request.read_book(last) if last else request.about_book
    if reading.is_whole:
        return Reading(query=reading.query)
    offered = suggestions(reading.text, reading, request.book, last)
    if reading.unknown and not reading.choices and names_a_column(reading.text, reading):
        # Without the very thing asked for, what is left is no question worth offering.
        reason = f"I found no column in the book for {quoted(reading.query.unsupported)}."
        return Reading(query=UnknownQuery(reason=reason), suggestions=offered)
    return Reading(query=reading.query, suggestions=offered)


def follow_cohort(request: RoutingRequest, last: CohortQuery) -> Reading | None:
    """None when the message starts afresh."""
    message, reading = request.message, request.read_book(last)
    if not reading.follows or _is_an_application(request, reading) or message.case_ids:
        return None
    changes = _essence(reading.query) != _essence(last)
    if reading.is_whole:
        repeats = reading.telling or message.leans
        defines = _asks_what_a_word_means(request, reading) and not message.leans
        return Reading(query=reading.query) if (changes or repeats) and not defines else None
    verdict = request.verdict
    if message.is_legal or message.has("help.ask") or len(reading.unknown) > _MOST_UNKNOWN:
        return None
    narrows = _narrows(message) or reading.narrows
    if (
        verdict.route != "cohort"
        and verdict.sure
        and not (narrows or message.leans)
        and (len(message.strange) >= 2 or not changes)
    ):
        return None
    elsewhere = message.has("elsewhere.action", "elsewhere.lookup", "elsewhere.subject")
    if verdict.route == "unknown" and elsewhere and not narrows:
        return None
    if message.has("help.greeting") and not (changes or message.leans):
        return None
    follows = changes or narrows or message.leans or reading.telling or reading.lacks
    follows = follows or (reading.counts and not reading.unknown)
    return book_reading(request, last) if follows else None


def _essence(query: CohortQuery) -> CohortQuery:
    return query.but(remarks=(), unsupported=(), page=0, confirms=None)


def _is_an_application(request: RoutingRequest, reading: BookReading) -> bool:
    """ "PD for a 5,000 car loan" is about one loan, though each word is the book's too."""
    message, query = request.message, reading.query
    if request.verdict.route != "predict" or not request.book.lends:
        return False
    pooled = query.group_by or query.listing or query.analysis != "table"
    if reading.is_whole and (
        reading.counts or (pooled and reading.arranges and not reading.follows)
    ):
        return False
    if message.has("credit.decide") or (message.has("credit.score") and message.has("credit.one")):
        return True
    dated = bool(query.where) and all(isinstance(it, During) for it in conjuncts(query.where))
    if reading.is_whole and reading.names_a_measure and query.group_by and dated:
        return False  # the numbers in "Apr 25 to Jan 26" are no applicant's
    quantities = [span.quantity for span in message.spans if span.quantity]
    if reading.follows and len(message.words) <= _LONGEST_EDIT:
        return False
    if not reading.is_whole:
        return bool(quantities) or (message.has("credit.score") and not reading.names_a_measure)
    plain = [it for it in quantities if it.exact and not it.like_a_year]
    if (
        request.verdict.sure
        and not reading.arranges
        and (len(plain) > 1 or (pooled and not reading.follows))
    ):
        return True
    tests = [it for it in walk(query.where) if isinstance(it, Compare)]
    only_limits = bool(tests) and all(it.op != "=" for it in tests)
    one_loan = any(it.exact and it.number >= 1000 and not it.like_a_year for it in quantities)
    return (
        (one_loan or not reading.computes or message.has("credit.one"))
        and bool(quantities)
        and not only_limits
    )


def _asks_what_a_word_means(request: RoutingRequest, reading: BookReading) -> bool:
    """ "What is an NPA?" is for the law, and "what is our NPA?" for the book."""
    message = request.message
    if request.verdict.route != "statute" or reading.telling != 1 or reading.names_a_measure:
        return False
    opens = message.words[0] in ("what", "whats") and "our" not in message.words
    return opens and len(message.words) <= 4 and request.book.lends and not reading.counts


def _narrows(message: ParsedMessage) -> bool:
    """Whether it opens as a condition does: "among women", "and for teachers?"."""
    governing = ("preposition", "restrict", "by", "not")
    opening = [span.name for span in message.spans[:3]]
    return opening[0] in governing or (message.leans and not set(opening).isdisjoint(governing))


def follow_refusal(request: RoutingRequest, last: UnknownQuery) -> Reading | None:
    """A "by branch" after a question that was declined is still that question."""
    reading = request.about_book
    leans = reading.is_whole and (reading.fragment or (reading.points_back and reading.asks))
    return Reading(query=last) if leans else None


def follow_another_subject(request: RoutingRequest) -> Reading | None:
    """A bare "by branch" after a question that the book did not answer has no figure to split."""
    reading = request.about_book
    if not (reading.is_whole and reading.fragment and reading.query.group_by) or request.job:
        return None
    reason = "My last answer was not from the book, so I have no figure to split. Which figure?"
    return Reading(query=UnknownQuery(reason=reason))
