"""Why a message cannot be answered, and the nearest questions that can."""

from core.query import CohortQuery, UnknownQuery
from core.routing.loans.cohort import CohortReading
from core.routing.message import Message
from core.routing.wording import put_into_words

_LOANS = "Default rate by grade"
_CREDIT = "Should we approve $15,000 over 36 months for a grade B borrower earning $60,000?"
_LAW = "What is the punishment for cheque dishonour?"
_CASES = "Find judgments on cheque dishonour"
_USUAL_BREAKDOWNS = ("grade", "purpose", "income_band", "state", "term")


def no_such_column(query: CohortQuery, held: tuple[str, ...] = _USUAL_BREAKDOWNS) -> UnknownQuery:
    named = ", ".join(f"“{words}”" for words in query.unsupported)
    rest = query.but(unsupported=(), remarks=(), metric=query.metric or "default_rate")
    usable = [name for name in _USUAL_BREAKDOWNS if name in held and name not in rest.filters]
    nearest = [rest.but(group_by=(name,)) for name in usable[:3]] or [rest]
    return UnknownQuery(
        reason=f"I found no column in the loan book for {named}, so I can't answer that.",
        suggestions=tuple(put_into_words(each) for each in nearest),
    )


def decline(message: Message) -> UnknownQuery:
    reading = CohortReading(message)
    query = reading.query()
    book = message.lexicon.book
    held = tuple(book.dimensions) if book else _USUAL_BREAKDOWNS
    of_borrowers = any(
        span.text.removesuffix("s")
        in ("borrower", "customer", "loan", "applicant", "client", "emi")
        for span in message.spans
    )
    acts = message.has("elsewhere.action") and any(
        cue.name == "elsewhere.action" and cue.first < 4 for cue in message.cues
    )
    if acts and (of_borrowers or message.case_ids or reading.slots.says_something):
        reason = "I only answer questions: I can't change records or contact anybody."
        return UnknownQuery(reason=reason, suggestions=(_LOANS, _CREDIT))
    if (
        of_borrowers
        and query.unsupported
        and (message.has("elsewhere.lookup") or not reading.slots.metric)
    ):
        named = ", ".join(f"“{words}”" for words in query.unsupported[:3])
        reason = f"I can't tell you about {named}: I answer about groups of loans, by the book's own columns, and look up no single borrower."
        return UnknownQuery(reason=reason, suggestions=(_LOANS, _CREDIT))
    if (
        query.unsupported
        and (reading.slots.metric or reading.slots.foreign)
        and (of_borrowers or not message.has("elsewhere.subject"))
    ):
        return no_such_column(query, held)
    nearest = [put_into_words(query.but(unsupported=()))] if reading.slots.says_something else []
    nearest += (
        [_CASES, _LAW, _LOANS] if message.has("law.term", "law.lay") else [_LOANS, _CREDIT, _LAW]
    )
    return UnknownQuery(suggestions=tuple(dict.fromkeys(nearest))[:3])
