"""Text becomes a typed query.

A message is offered to the thread's last query (`_follow_up`), then to each of `CLAIMS`, and last
to the reader in `READERS` of the route that the classifier picks. A new kind of question that can
be recognised by its own words is one more claim.

The legal readers are imported on need: compiling their patterns would slow a cold loan question.
"""

import re
from collections.abc import Callable, Mapping

from core.loans.language.book import ReadableBook
from core.loans.language.lexicon import BookLexicon, lexicon_of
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
    RecoveryListQuery,
    Route,
    SimilarCasesQuery,
    SparqlQuery,
    StatuteQuery,
    UnknownQuery,
)
from core.routing.applications.several import read_applications
from core.routing.audience import is_for_the_bot, names_somebody
from core.routing.book import (
    about_synonyms,
    book_reading,
    follow_another_subject,
    follow_cohort,
    follow_refusal,
    plainly_about_book,
)
from core.routing.credit import about_the_model, follow_model, plainly_an_application
from core.routing.features import features
from core.routing.followups.applications import follow_application
from core.routing.followups.pointers import after_last_provision, pointed_at
from core.routing.law.deadlines import as_provision, read_dated
from core.routing.law.naming import FindCases, may_name_a_case
from core.routing.law.parts import lender_result_asked, part_asked, report_cited
from core.routing.law.pasted import read_pasted
from core.routing.lexicon import Lexicon
from core.routing.message import ParsedMessage
from core.routing.normalise import plain, unwrap_slack
from core.routing.recovery.accounts import about_an_account
from core.routing.recovery.lists import about_accounts, follow_list
from core.routing.refusals import decline
from core.routing.request import RoutingRequest
from core.routing.synonyms import RoutingSettings, Synonyms
from core.routing.verdict import CASE_ROUTES, ROUTES_OF, judge

_KEPT_READINGS = 512
_LONGEST_RECOVERY = 300
_SPARQL = re.compile(
    r"(?is)(?:sparql\b:?\s*)?(?P<query>(?:prefix\s+[\w-]*:|base\s*<|describe\s+(?:[<?]|\w+:\w)"
    r"|select\s+(?:distinct\s+|reduced\s+)?[?$*(]|(?:ask|construct)\s*(?:where\s*)?\{).*)"
)


class Router:
    def __init__(self, settings: RoutingSettings | None = None) -> None:
        self._synonyms = Synonyms((settings or RoutingSettings()).synonyms_file)
        self._lexicons: tuple[BookLexicon, Lexicon] | None = None
        self.kept: dict[str, Reading] = {}
        """Plain questions about the book, which read the same until it changes."""

    def read(
        self,
        text: str,
        *,
        book: ReadableBook | None = None,
        memory: Memory | None = None,
        find_cases: FindCases = lambda name: [],
        synonyms: Callable[[], Mapping[str, str]] = dict,
        addressed: bool = True,
        job: Job | None = None,
    ) -> Reading | None:
        """None only for an unaddressed message that is meant for somebody else."""
        if sparql := _SPARQL.match(unwrap_slack(text).strip("`\n ")):
            return Reading(query=SparqlQuery(sparql=sparql["query"]))
        text, (own_words, lexicon) = plain(text), self._lexicons_of(book)
        alone = addressed and memory is None and job is None
        worded = self._synonyms.apply(text)
        if alone and (known := self.kept.get(worded)):
            return known
        if not addressed and names_somebody(text):
            return None
        if job in (None, "case") and (pasted := read_pasted(text, lexicon)):
            return Reading(query=pasted)
        message = ParsedMessage(worded, lexicon)
        asked = RoutingRequest(message, own_words, memory, job, find_cases, synonyms)
        if recovery := _about_recovery(asked):
            return recovery
        if job in (None, "law") and (dated := read_dated(text, memory)):
            return dated
        memory = as_provision(memory)
        if not message.words:
            empty = PredictQuery() if job == "predict" else HelpQuery()
            return Reading(query=empty) if addressed else None
        if memory and job and memory.query.route not in ROUTES_OF[job]:
            memory = None
        if memory and (pointed := pointed_at(message, memory)):
            return Reading(query=pointed)
        request = RoutingRequest(message, own_words, memory, job, find_cases, synonyms)
        followed = about_synonyms(request) or (_follow_up(request, memory) if memory else None)
        # Whoever was just asked something is likely to be answering.
        expected = addressed or (memory and memory.awaiting_reply and followed)
        reading = followed or _afresh(request)
        if alone and isinstance(reading.query, CohortQuery) and _is_settled(reading, request):
            self._keep(worded, reading, own_words)
        meant = expected or is_for_the_bot(request, reading.query, follows=followed is not None)
        return reading.but(query=after_last_provision(reading.query, memory)) if meant else None

    def is_about_a_person(self, text: str, book: ReadableBook | None) -> bool:
        """Whether it may describe an applicant, though it could not be read as an application."""
        message = ParsedMessage(plain(text), self._lexicons_of(book)[1])
        return message.has("credit.decide", "credit.one") and any(
            span.quantity for span in message.spans
        )

    def _keep(self, text: str, reading: Reading, own_words: BookLexicon) -> None:
        kept = self.kept  # a new book brings a new dictionary, so take this one before checking
        if self._lexicons and self._lexicons[0] is own_words:
            if len(kept) >= _KEPT_READINGS:
                kept.clear()
            kept[text] = reading

    def _lexicons_of(self, book: ReadableBook | None) -> tuple[BookLexicon, Lexicon]:
        own_words, held = lexicon_of(book), self._lexicons
        if held is None or held[0] is not own_words:
            held = self._lexicons = (own_words, Lexicon(book.model if book else None))
            self.kept = {}
        return held


def _is_settled(reading: Reading, request: RoutingRequest) -> bool:
    """One that rests on the workspace's synonyms has a remark that says so."""
    return request.about_book.is_whole and not (reading.query.remarks or reading.rivals)


def _about_recovery(request: RoutingRequest) -> Reading | None:
    """Asked before deadlines, as these questions have dates and limitation in them too."""
    if request.job not in (None, "cohort", "law") or len(request.message.text) > _LONGEST_RECOVERY:
        return None
    return about_an_account(request) or about_accounts(request)


def _follow_up(request: RoutingRequest, memory: Memory) -> Reading | None:
    """None when the message starts afresh."""
    message, find = request.message, request.find_cases
    if message.has("thread.afresh") and not message.has("thread.pronoun"):
        return None
    if of_the_model := about_the_model(request):
        return of_the_model
    query: Query | None = None
    match last := memory.query:
        case CohortQuery():
            return follow_cohort(request, last)
        case RecoveryListQuery():
            return follow_list(request, last)
        case ModelQuery():
            return follow_model(request, last)
        case UnknownQuery():
            return follow_refusal(request, last)
        case PredictQuery():
            awaited = memory.awaiting_reply
            query = follow_application(message, request.verdict, last, awaiting_reply=awaited)
        case StatuteQuery() | ProvisionQuery() if not _is_a_whole_book_question(request):
            from core.routing.followups.law import follow_statute

            query = follow_statute(message, request.verdict, last, memory, find)
        case CaseSearchQuery() | SimilarCasesQuery() | CaseOutcomeQuery():
            from core.routing.followups.law import follow_case

            query = follow_case(message, request.verdict, last, memory, find)
    return Reading(query=query) if query else follow_another_subject(request)


def _is_a_whole_book_question(request: RoutingRequest) -> bool:
    reading = request.about_book
    return reading.is_whole and reading.names_a_measure and reading.telling > 1


def _afresh(request: RoutingRequest) -> Reading:
    if claimed := next(filter(None, (claim(request) for claim in CLAIMS)), None):
        return claimed
    verdict = request.verdict
    reading = READERS[verdict.route](request, verdict.route)
    if not verdict.rival:
        return reading
    rival = READERS[verdict.rival](request, verdict.rival).query
    both_work = all(option.area and not option.unsupported for option in (reading.query, rival))
    return reading.but(rivals=(rival,)) if both_work else reading


def _listed_cases(request: RoutingRequest) -> Reading | None:
    """A request such as "cases where the bank lost" has words of the book, but wants judgments."""
    message = request.message
    if request.job or request.verdict.route in CASE_ROUTES or not message.has("cases.noun"):
        return None
    if lender_result_asked(message.text) is None and part_asked(message.text)[0] != "leading":
        return None
    return _case(request, "case_search")


def _named_case(request: RoutingRequest) -> Reading | None:
    """A "brief me on Kalamani" reads like any other request, until the library knows the name."""
    message, find = request.message, request.find_cases
    if request.job or request.verdict.route in CASE_ROUTES or not may_name_a_case(message):
        return None
    from core.routing.law.cases import CaseReading

    reading = CaseReading(message, find)
    name = reading.case.get("case_name")
    if "case_id" not in reading.case and not (name and (find(name) or report_cited(name))):
        return None
    return Reading(query=reading.query(judge(message, features(message), "case").route))


def _statute(request: RoutingRequest, route: Route) -> Reading:
    from core.routing.law.statutes import read_law

    return Reading(query=read_law(request.message.text))


def _case(request: RoutingRequest, route: Route) -> Reading:
    from core.routing.law.cases import CaseReading

    return Reading(query=CaseReading(request.message, request.find_cases).query(route))


CLAIMS: tuple[Callable[[RoutingRequest], Reading | None], ...] = (
    about_the_model,
    plainly_an_application,
    plainly_about_book,
    _named_case,
    _listed_cases,
)
"""Readers that know their own questions, in the order in which they are asked."""
READERS: dict[Route, Callable[[RoutingRequest, Route], Reading]] = {
    "cohort": lambda request, _: book_reading(request),
    "predict": lambda request, _: Reading(query=read_applications(request.message)),
    "statute": _statute,
    "help": lambda *_: Reading(query=HelpQuery()),
    "unknown": lambda request, _: decline(request),
    **dict.fromkeys(CASE_ROUTES, _case),
}
