"""Why a message cannot be answered, and the nearest questions that can."""

from core.query import CohortQuery, UnknownQuery
from core.routing.loans.cohort import CohortReading
from core.routing.loans.remarks import quoted
from core.routing.message import ParsedMessage
from core.routing.wording import put_into_words

_CREDIT = "Should we approve 15,000 over 36 months for a borrower who earns 60,000?"
_LAW = "What is the punishment for cheque dishonour?"
_CASES = "Find judgments on cheque dishonour"
_USUAL_BREAKDOWNS = ("grade", "purpose", "income_band", "state", "term")
_ONE_BORROWER = frozenset(("borrower", "customer", "loan", "applicant", "client", "emi"))


def no_such_column(query: CohortQuery, message: ParsedMessage) -> UnknownQuery:
    return UnknownQuery(
        reason=f"I found no column in the loan book for {quoted(query.unsupported)}.",
        suggestions=_breakdowns(query, message),
    )


def decline(message: ParsedMessage) -> UnknownQuery:
    reading = CohortReading(message)
    slots, query = reading.slots, reading.query()
    usual = (_breakdowns(CohortQuery(), message)[0], _CREDIT, _LAW)
    of_borrowers = any(token.singular in _ONE_BORROWER for token in message.tokens)
    orders = any(cue.name == "elsewhere.action" and cue.first < 4 for cue in message.cues)
    if orders and (of_borrowers or message.case_ids or slots.says_something):
        reason = "I only answer questions: I can't change records or contact anybody."
        return UnknownQuery(reason=reason, suggestions=usual)
    if of_borrowers and query.unsupported and (message.has("elsewhere.lookup") or not slots.metric):
        reason = (
            f"I can't tell you about {quoted(query.unsupported[:3])}. I answer about groups of "
            "loans, by the book's own columns, and look up no single borrower."
        )
        return UnknownQuery(reason=reason, suggestions=usual)
    about_loans = of_borrowers or not message.has("elsewhere.subject")
    if (
        about_loans
        and query.unsupported
        and (slots.metric or slots.foreign or reading.says("condition", "measure"))
    ):
        return no_such_column(query, message)
    nearest = [put_into_words(query)] if about_loans and slots.says_something else []
    nearest += [_CASES, _LAW] if message.has("law.term", "law.lay") else []
    return UnknownQuery(suggestions=tuple(dict.fromkeys((*nearest, *usual)))[:3])


def _breakdowns(query: CohortQuery, message: ParsedMessage) -> tuple[str, ...]:
    """The same question, by columns that the book does have."""
    book = message.lexicon.book
    held = [name for name in _USUAL_BREAKDOWNS if not book or name in book.dimensions]
    rest = query.but(metric=query.metric or "default_rate")
    nearest = [rest.but(group_by=(name,)) for name in held if name not in rest.filters]
    return tuple(put_into_words(each) for each in nearest[:3] or [rest])
