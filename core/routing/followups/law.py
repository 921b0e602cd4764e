"""Whether a message goes on from the thread's last legal question, or starts afresh (None)."""

from core.query import (
    CaseOutcomeQuery,
    CaseQuery,
    CaseSearchQuery,
    Memory,
    ProvisionQuery,
    Query,
    Route,
    StatuteQuery,
)
from core.routing.applications.asides import SLOTS
from core.routing.followups.pointers import item, position_in, without_position
from core.routing.law.cases import AnyCaseQuery, CaseReading
from core.routing.law.naming import FindCases
from core.routing.law.subjects import ThreadSubject, asks_as_a_lawyer, asks_for_a_detail, resolve
from core.routing.message import ParsedMessage
from core.routing.phrases import words
from core.routing.verdict import CASE_ROUTES, Verdict

_ELSEWHERE = ("elsewhere.subject", "elsewhere.action", "help.ask", "help.greeting")


def follow_statute(
    message: ParsedMessage,
    verdict: Verdict,
    last: StatuteQuery | ProvisionQuery,
    memory: Memory,
    find_cases: FindCases,
) -> Query | None:
    if message.case_ids:
        return None
    if message.has("cases.noun") or (verdict.route == "case_search" and "courts" in message.words):
        return _cases_on_the_subject(message, last, find_cases)
    position = position_in(message)
    if position is not None and isinstance(chosen := item(memory, position), ProvisionQuery):
        return chosen
    if _leaves_the_law(message, verdict):
        return None
    # What would not be law on its own can only be about the thread's subject.
    return resolve(message, last, dependent=verdict.route != "statute")


def _cases_on_the_subject(
    message: ParsedMessage, last: StatuteQuery | ProvisionQuery, find_cases: FindCases
) -> Query | None:
    reading = CaseReading(message, find_cases)
    if reading.topic or "provision" in reading.filters.fields:
        return None
    subject = ThreadSubject.of(last, message.lexicon)
    earlier = ParsedMessage(f"cases on {subject.words or subject.name}", message.lexicon)
    on_subject = CaseReading(earlier, find_cases).query("case_search")
    return reading.query("case_search", on_subject).but(roles=reading.roles())


def _leaves_the_law(message: ParsedMessage, verdict: Verdict) -> bool:
    if verdict.route in ("cohort", "unknown") and asks_as_a_lawyer(message):
        return False
    own = ThreadSubject(message.text, message.lexicon)
    if verdict.route in ("cohort", "predict"):
        asks = message.has("credit.decide", "credit.score")
        of_loans = asks or any(span.kind in SLOTS for span in message.spans)
        # "And mortgages?" is a new subject in law, though alone it would be a slice of the book.
        fragment = len(message.spans) < 2 or (message.leans and len(message.words) <= 3)
        return of_loans and bool(own.words) and not fragment
    if verdict.route in CASE_ROUTES[1:]:
        return verdict.sure and len(message.words) > 6
    if verdict.route not in ("help", "unknown") or message.is_legal or own.acts:
        return False
    if not own.words:
        return not own.asks or message.has("help.ask")
    tied = message.leans or message.has("thread.pronoun") or asks_for_a_detail(message)
    tied |= own.asks and message.has("law.frame", "law.lay")
    return message.has(*_ELSEWHERE) or not tied


def follow_case(
    message: ParsedMessage,
    verdict: Verdict,
    last: AnyCaseQuery,
    memory: Memory,
    find_cases: FindCases,
) -> Query | None:
    position = position_in(message)
    if position is not None and memory.items and not message.case_ids:
        if not isinstance(chosen := item(memory, position), CaseQuery):
            return chosen
        message, last = without_position(message), CaseSearchQuery(case_id=chosen.case_id)
    reading = CaseReading(message, find_cases)
    about_loans = verdict.route in ("cohort", "predict") and verdict.sure
    if about_loans and reading.topic and not message.case_ids:
        return None
    if memory.awaiting_reply and not (last.case_id or last.case_name or last.text):
        return None if verdict.route == "help" else reading.query(last.route, last)
    if reading.asks_for_citations and (reading.case or not reading.topic):
        return reading.query("case_search", last)
    route = _route_asked(message, verdict, reading, last)
    leans = message.leans or message.has("thread.pronoun", "cases.one")
    if reading.case:
        # "And file_8?" repeats the question for another case.
        bare = leans or len(message.words) <= 3 or memory.awaiting_reply
        if bare and route in (None, last.route) and not reading.roles():
            return reading.query(last.route, last)
        return reading.query(route) if route else None
    if reading.topic:
        return _with_a_topic(message, verdict, reading, last, route)
    cites = "provision" in reading.filters.fields
    if cites and verdict.route == "statute" and not (route or leans):
        return None
    changes = route or reading.filters.fields or reading.filters.limit
    return reading.query(route or last.route, last) if changes else None


def _with_a_topic(
    message: ParsedMessage,
    verdict: Verdict,
    reading: CaseReading,
    last: AnyCaseQuery,
    route: Route | None,
) -> Query | None:
    pointing = message.has("thread.pronoun", "cases.one")
    if route in CASE_ROUTES[1:]:
        brief = len(reading.topic.split()) < 3
        return (
            reading.query(route, last) if route and (message.leans or pointing or brief) else None
        )
    off_topic = verdict.route in ("help", "unknown") and message.has(*_ELSEWHERE)
    if message.has("cases.noun") or (off_topic and not route):
        return None
    if last.case_id or last.case_name:
        about_law = verdict.route == "statute" and not message.has("cases.one")
        within = (
            route or (pointing and message.has("case.asking")) or (message.leans and not about_law)
        )
        return reading.query("case_search", last) if within else None
    asks_law = not {"is", "whats", "can"}.isdisjoint(message.words[:3])
    swaps = message.opener and len(message.words) <= 8 and not asks_law
    narrows = route and verdict.route != "statute"
    return (
        reading.query("case_search", last)
        if last.route == "case_search" and (swaps or narrows)
        else None
    )


def _route_asked(
    message: ParsedMessage, verdict: Verdict, reading: CaseReading, last: AnyCaseQuery
) -> Route | None:
    """The kind of case question that the message itself asks for, if it does."""
    said, has_roles = message.words, bool(reading.roles(last))
    if isinstance(last, CaseOutcomeQuery) and (said[-1] == "why" or "based" in said):
        return "similar_cases"
    if "lender_result" in reading.filters.fields and not message.has(
        "cases.future", "cases.outcome"
    ):
        return "case_search"
    forecasts = message.has("cases.outcome")
    if message.has("cases.similar") and not (forecasts and verdict.route == "case_outcome"):
        return "similar_cases"
    # "Would you show the decision?" is manners, and "will it be allowed?" a forecast.
    polite = "you" in said and not message.has("cases.winning")
    future = message.has("cases.future") and not (polite and has_roles)
    about_the_end = message.has("cases.winning", "role.Decision") or not has_roles
    if (future and about_the_end) or (forecasts and words("past").isdisjoint(said)):
        return "case_outcome"
    if has_roles or reading.part == "holding" or message.has("cases.brief"):
        return "case_search"
    other_cases = message.has("cases.noun") and not reading.topic and not reading.filters.fields
    behind = last.case_id or isinstance(last, CaseOutcomeQuery)
    return "similar_cases" if other_cases and behind else None
