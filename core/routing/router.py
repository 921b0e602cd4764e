"""Text becomes a typed query.

The legal readers are imported on need: compiling their patterns would slow a cold loan question.
"""

import re

from core.loans.model.vocabulary import BookVocabulary
from core.query import (
    CaseOutcomeQuery,
    CaseSearchQuery,
    CohortQuery,
    HelpQuery,
    Job,
    Memory,
    ModelQuery,
    PredictQuery,
    ProvisionQuery,
    Query,
    Reading,
    Route,
    SimilarCasesQuery,
    SparqlQuery,
    StatuteQuery,
)
from core.routing.audience import is_for_the_bot, names_somebody
from core.routing.features import features
from core.routing.followups.loans import follow_application, follow_cohort
from core.routing.followups.pointers import after_last_provision, pointed_at
from core.routing.law.deadlines import as_provision, read_dated
from core.routing.law.naming import FindCases, may_name_a_case
from core.routing.law.pasted import read_pasted
from core.routing.law.rules import asks_for_a_rule
from core.routing.lexicon import Lexicon
from core.routing.loans.application import ApplicationReading
from core.routing.loans.cohort import CohortReading
from core.routing.message import ParsedMessage
from core.routing.normalise import plain, unwrap_slack
from core.routing.refusals import decline, no_such_column
from core.routing.synonyms import RoutingSettings, Synonyms
from core.routing.tagging.spans import holds
from core.routing.verdict import CASE_ROUTES, ROUTES_OF, Verdict, judge

_SPARQL = re.compile(
    r"(?is)(?:sparql\b:?\s*)?(?P<query>(?:prefix\s+[\w-]*:|base\s*<|describe\s+(?:[<?]|\w+:\w)"
    r"|select\s+(?:distinct\s+|reduced\s+)?[?$*(]|(?:ask|construct)\s*(?:where\s*)?\{).*)"
)
_VAGUE = ("unknown", "statute", "help")
_JUDGED_CHARS = 350
"""A long message is routed by its two ends, where people put the question."""


class Router:
    def __init__(self, settings: RoutingSettings | None = None) -> None:
        self._synonyms = Synonyms((settings or RoutingSettings()).synonyms_file)
        self._lexicon: Lexicon | None = None

    def read(
        self,
        text: str,
        *,
        book: BookVocabulary | None = None,
        memory: Memory | None = None,
        find_cases: FindCases = lambda name: [],
        addressed: bool = True,
        job: Job | None = None,
    ) -> Reading | None:
        """None only for an unaddressed message that is meant for somebody else."""
        if sparql := _SPARQL.match(unwrap_slack(text).strip("`\n ")):
            return Reading(query=SparqlQuery(sparql=sparql["query"]))
        text, lexicon = plain(text), self._lexicon_of(book)
        if not addressed and names_somebody(text):
            return None
        if job in (None, "case") and (pasted := read_pasted(text, lexicon)):
            return Reading(query=pasted)
        if job in (None, "law") and (dated := read_dated(text, memory)):
            return dated
        memory = as_provision(memory)
        message = ParsedMessage(self._synonyms.apply(text), lexicon)
        if not message.words:
            empty = PredictQuery() if job == "predict" else HelpQuery()
            return Reading(query=empty) if addressed else None
        if memory and job and memory.query.route not in ROUTES_OF[job]:
            memory = None
        if memory and (pointed := pointed_at(message, memory)):
            return Reading(query=pointed)
        ends = _ends(message)
        seen = features(ends)
        verdict = judge(ends, seen, job)
        query = _follow_up(message, verdict, memory, find_cases) if memory else None
        # Whoever was just asked something is likely to be answering.
        expected = addressed or (memory and memory.awaiting_reply and query)
        reading = Reading(query=query) if query else _afresh(message, verdict, find_cases, job)
        meant = expected or is_for_the_bot(message, seen, reading.query, follows=query is not None)
        return reading.but(query=after_last_provision(reading.query, memory)) if meant else None

    def _lexicon_of(self, book: BookVocabulary | None) -> Lexicon:
        lexicon = self._lexicon
        if lexicon is None or (lexicon.book and lexicon.book.book) != (book and book.book):
            lexicon = self._lexicon = Lexicon(book)
        return lexicon


def _ends(message: ParsedMessage) -> ParsedMessage:
    text = message.text
    if len(text) <= 2 * _JUDGED_CHARS:
        return message
    return ParsedMessage(f"{text[:_JUDGED_CHARS]} . {text[-_JUDGED_CHARS:]}", message.lexicon)


def _follow_up(
    message: ParsedMessage, verdict: Verdict, memory: Memory, find: FindCases
) -> Query | None:
    """None when the message starts afresh."""
    if message.has("thread.afresh") and not message.has("thread.pronoun"):
        return None
    match last := memory.query:
        case CohortQuery():
            return follow_cohort(message, verdict, last)
        case PredictQuery():
            return follow_application(message, verdict, last, awaiting_reply=memory.awaiting_reply)
        case StatuteQuery() | ProvisionQuery():
            from core.routing.followups.law import follow_statute

            return follow_statute(message, verdict, last, memory, find)
        case CaseSearchQuery() | SimilarCasesQuery() | CaseOutcomeQuery():
            from core.routing.followups.law import follow_case

            return follow_case(message, verdict, last, memory, find)
    return None


def _afresh(message: ParsedMessage, verdict: Verdict, find: FindCases, job: Job | None) -> Reading:
    if job in (None, "predict") and (model := _about_the_model(message)):
        return Reading(query=model)
    if not job and verdict.route not in CASE_ROUTES and (named := _named_case(message, find)):
        return Reading(query=named)
    if not job and verdict.route in _VAGUE and (whole := _whole_book_question(message)):
        return Reading(query=whole)
    query = _query(message, verdict.route, find)
    options = (query, _query(message, verdict.rival, find)) if verdict.rival else ()
    both_work = all(option.area and not option.unsupported for option in options)
    return Reading(query=query, rivals=options[1:] if both_work else ())


def _query(message: ParsedMessage, route: Route, find: FindCases) -> Query:
    match route:
        case "cohort":
            reading = CohortReading(message)
            query = reading.query()
            return no_such_column(query, message) if reading.slots.foreign else query
        case "predict":
            return ApplicationReading(message).query()
        case "statute":
            from core.routing.law.statutes import read_law

            return read_law(message.text)
        case "help":
            return HelpQuery()
        case "unknown":
            return decline(message)
        case _:
            from core.routing.law.cases import CaseReading

            return CaseReading(message, find).query(route)


def _whole_book_question(message: ParsedMessage) -> CohortQuery | None:
    """A long preamble can outweigh, for the classifier, a question that reads without a gap."""
    if not holds(message.spans, "value") and not holds(message.spans, "dimension"):
        return None
    if message.is_legal or message.opens_with("elsewhere.action") or message.cites_law:
        return None
    if asks_for_a_rule(message):
        return None
    query = CohortReading(message).query()
    measured = any(span.kind in ("metric", "statistic") for span in message.spans)
    sliced = query.group_by or (measured and query.filters)
    return query if query.metric and sliced and not query.unsupported else None


def _about_the_model(message: ParsedMessage) -> ModelQuery | None:
    if not message.has("model.card", "model.drift") or message.has("elsewhere.subject"):
        return None
    if message.is_legal or any(span.quantity for span in message.spans):
        return None
    return ModelQuery(view="drift" if message.has("model.drift") else "card")


def _named_case(message: ParsedMessage, find: FindCases) -> Query | None:
    """A "brief me on Kalamani" reads like any other request, until the library knows the name."""
    if not may_name_a_case(message):
        return None
    from core.routing.law.cases import CaseReading

    reading = CaseReading(message, find)
    name = reading.case.get("case_name")
    if "case_id" not in reading.case and not (name and find(name)):
        return None
    return reading.query(judge(message, features(message), "case").route)
