"""Why a message cannot be answered, and the nearest questions that can."""

from core.loans.language.examples import examples_for
from core.loans.language.nearest import suggestions
from core.query import Reading, UnknownQuery
from core.routing.request import RoutingRequest
from core.text.prose import quoted

_CREDIT = "Should we approve 15,000 over 36 months for a borrower who earns 60,000?"
_LAW = "What is the punishment for cheque dishonour?"
_CASES = "Find judgments on cheque dishonour"
_ONE_BORROWER = frozenset(("borrower", "customer", "loan", "applicant", "client", "emi"))


def decline(request: RoutingRequest) -> Reading:
    message, reading = request.message, request.about_book
    usual = (*examples_for(request.book)[:1], _CREDIT, _LAW)
    of_borrowers = any(token.singular in _ONE_BORROWER for token in message.tokens)
    orders = any(cue.name == "elsewhere.action" and cue.first < 4 for cue in message.cues)
    of_the_book = reading.lacks or (reading.asks and not message.has("elsewhere.subject"))
    reason = ""
    if orders and (of_borrowers or message.case_ids or reading.telling):
        reason = "I only answer questions: I can't change records or contact anybody."
    elif reading.unknown and (of_borrowers or of_the_book):
        reason = f"I found no column in the book for {quoted(reading.query.unsupported[:3])}."
    elif message.has("law.term", "law.lay"):
        usual = (_CASES, _LAW, *usual[:1])
    nearest = suggestions(reading.text, reading, request.book, None) if reading.asks else ()
    return Reading(query=UnknownQuery(reason=reason, suggestions=usual), suggestions=nearest)
