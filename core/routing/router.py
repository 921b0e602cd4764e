"""Text becomes a typed query."""

import re
from functools import cached_property

from core.query import (
    CaseOutcomeQuery,
    HelpQuery,
    Job,
    Memory,
    ModelQuery,
    PredictQuery,
    Query,
    Reading,
    Route,
    SimilarCasesQuery,
    SparqlQuery,
)
from core.routing.audience import is_for_the_bot, names_somebody
from core.routing.features import features
from core.routing.followups import follow_up
from core.routing.lexicon import Lexicon
from core.routing.loans.application import ApplicationReading
from core.routing.loans.cohort import CohortReading
from core.routing.message import Message
from core.routing.normalise import plain, unwrap_slack
from core.routing.pointers import pointed_at
from core.routing.refusals import decline, no_such_column
from core.routing.synonyms import RoutingSettings, Synonyms
from core.routing.verdict import CASE_ROUTES, FindCases, Verdict, judge
from core.vocabulary import BookVocabulary

_SPARQL = re.compile(
    r"(?is)(?:sparql\b:?\s*)?(?P<query>(?:prefix\s+[\w-]*:|base\s*<|select\s+(?:distinct\s+|reduced\s+)?[?$*(]"
    r"|(?:ask|construct)\s*(?:where\s*)?\{|describe\s+(?:[<?]|\w+:\w)).*)"
)
_PASTED = re.compile(r"(?s)(?P<ask>[^:\n]{4,240})[:\n]\s*(?P<facts>\S.*)")
_JUDGED_CHARS = 350
"""A long message is routed by its two ends, where people put the question."""
_FAMILIES: dict[Job, tuple[Route, ...]] = {
    "cohort": ("cohort",),
    "predict": ("predict",),
    "law": ("statute",),
    "case": CASE_ROUTES,
}


def _no_cases(name: str) -> list[str]:
    return []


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
        find_cases: FindCases = _no_cases,
        addressed: bool = True,
        job: Job | None = None,
    ) -> Reading | None:
        """None only for an unaddressed message that is meant for somebody else."""
        if sparql := _SPARQL.match(unwrap_slack(text).strip("`\n ")):
            return Reading(query=SparqlQuery(sparql=sparql["query"]))
        lexicon, text = self._lexicon_of(book), plain(text)
        if job in (None, "case") and (pasted := _pasted_facts(text, lexicon)):
            return Reading(query=pasted)
        message = Message(self._synonyms.apply(text), lexicon)
        if not addressed and names_somebody(message):
            return None
        if not message.words:
            return (
                Reading(query=PredictQuery() if job == "predict" else HelpQuery())
                if addressed
                else None
            )
        ends = _ends(message)
        seen = features(ends)
        verdict = judge(ends, seen, job)
        follows = memory and (not job or memory.query.route in _FAMILIES[job])
        query = follow_up(message, verdict, memory, find_cases) if memory and follows else None
        reading = Reading(query=query) if query else _afresh(message, verdict, find_cases, job)
        if (
            addressed
            or (memory and pointed_at(message, memory))
            or is_for_the_bot(message, seen, reading.query)
        ):
            return reading
        return None

    def _lexicon_of(self, book: BookVocabulary | None) -> Lexicon:
        lexicon = self._lexicon
        if lexicon is None or (lexicon.book and lexicon.book.book) != (book and book.book):
            lexicon = self._lexicon = Lexicon(book)
        return lexicon


def _ends(message: Message) -> Message:
    text = message.text
    if len(text) <= 2 * _JUDGED_CHARS:
        return message
    return Message(f"{text[:_JUDGED_CHARS]} . {text[-_JUDGED_CHARS:]}", message.lexicon)


def _pasted_facts(text: str, lexicon: Lexicon) -> Query | None:
    """ "Cases similar to: FACTS". The facts are not read here, so they cannot sway the route."""
    found = _PASTED.match(text)
    if not found or len(found["facts"].split(maxsplit=3)) < 4:
        return None
    ask = Message(found["ask"], lexicon)
    if (
        ask.case_ids
        or ask.has("credit.decide")
        or any(
            span.kind in ("metric", "field", "defaulted") and span.name != "share"
            for span in ask.spans
        )
    ):
        return None
    if len(found["facts"]) < 80 and Message(found["facts"], lexicon).case_ids:
        return None
    facts = found["facts"].strip()
    legal = ask.has("cases.noun", "cases.one", "role.Facts") or len(ask.words) <= 3
    if ask.has("cases.outcome") and not (
        ask.words[-1] in ("like", "to") and ask.has("cases.similar")
    ):
        return CaseOutcomeQuery(text=facts)
    if ask.has("cases.similar") and legal:
        from core.routing.law.cases import CaseReading

        return SimilarCasesQuery(text=facts, limit=CaseReading(ask, _no_cases).limit)
    return None


def _afresh(message: Message, verdict: Verdict, find_cases: FindCases, job: Job | None) -> Reading:
    if job != "law" and (model := _about_the_model(message, verdict)):
        return Reading(query=model)
    if (
        not job
        and verdict.route not in CASE_ROUTES
        and (named := _named_case(message, verdict, find_cases))
    ):
        return Reading(query=named)
    query = _query(message, verdict.route, find_cases)
    if verdict.close and verdict.runner_up and query.area and not query.unsupported:
        rival = _query(message, verdict.runner_up, find_cases)
        if rival.area and not rival.unsupported:
            return Reading(query=query, rivals=(rival,))
    return Reading(query=query)


def _query(message: Message, route: Route, find_cases: FindCases) -> Query:
    # The legal readers are imported on need: their patterns would slow a cold loan question.
    match route:
        case "cohort":
            reading = CohortReading(message)
            query = reading.query()
            return no_such_column(query) if reading.slots.foreign else query
        case "predict":
            return ApplicationReading(message).query()
        case "statute":
            from core.routing.law.statutes import read_statute

            return read_statute(message.text)
        case "help":
            return HelpQuery()
        case "unknown":
            return decline(message)
        case _:
            from core.routing.law.cases import CaseReading

            return CaseReading(message, find_cases).query(route)


def _about_the_model(message: Message, verdict: Verdict) -> ModelQuery | None:
    applies = any(span.quantity for span in message.spans)
    if applies or message.case_ids or message.cites_law or message.has("elsewhere.subject"):
        return None
    if message.has("model.drift"):
        return ModelQuery(view="drift")
    return ModelQuery() if message.has("model.card") and not message.has("law.term") else None


def _named_case(message: Message, verdict: Verdict, find_cases: FindCases) -> Query | None:
    """ "Brief me on Kalamani" reads like any other request, until the library knows the name."""
    asks = message.has(
        "cases.brief",
        "cases.similar",
        "cases.outcome",
        "role.Facts",
        "role.Reasoning",
        "role.Decision",
        "role.Issue",
        "role.arguing",
    ) or {"v", "vs"} & set(message.words)
    known = message.covered_by("law.", "elsewhere.", "help.")
    unknown = {span.start for span in message.strange if span.kind == "word"}
    odd = [n for n, token in enumerate(message.tokens) if token.start in unknown and n not in known]
    loans = verdict.route in ("cohort", "predict") and any(
        s.kind in ("metric", "field", "quantity", "defaulted")
        for s in message.spans
        if not (s.quantity and s.quantity.unit == "plain")
    )
    coded = re.search(r"[^\W\d_][_-]?\d|\w_\w|\w-(?:case|matter|judgment)\b", message.text)
    if not asks or loans or not (odd or coded) or message.cites_law or len(message.words) > 25:
        return None
    from core.routing.law.cases import CaseReading

    reading = CaseReading(message, find_cases)
    if not reading.case.get("case_id"):
        return None
    return reading.query(judge(message, features(message), "case").route)
