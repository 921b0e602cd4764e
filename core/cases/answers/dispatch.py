"""Settles which case a query is about, and hands it to the answer of its kind."""

from collections.abc import Sequence

from core.answer import Answer, Status, Step
from core.cases.answers import parts
from core.cases.answers.comparing import outcome, similar_cases
from core.cases.answers.one_case import OneCase
from core.cases.answers.parts import Desk
from core.cases.answers.searching import search_library
from core.cases.index.postings import words_of
from core.cases.matter import Matter
from core.cases.results import CaseExcerpts, Outcome, SimilarCases
from core.cases.search import topic
from core.cases.storage.entry import Entry
from core.prose import counted
from core.query import CaseOutcomeQuery, CaseSearchQuery, SimilarCasesQuery

AnyCaseQuery = CaseSearchQuery | SimilarCasesQuery | CaseOutcomeQuery
_CHOICES = 8
_NOTHING = {"case_search": CaseExcerpts, "similar_cases": SimilarCases, "case_outcome": Outcome}
_JOBS = {
    "case_search": "Judgments",
    "similar_cases": "Similar cases",
    "case_outcome": "How similar cases ended",
}


def answer(desk: Desk, query: AnyCaseQuery, named: Sequence[Entry]) -> Answer:
    """`named` are the cases that the query's id or name could mean."""
    if len(named) > 1:
        return _which(desk, query, named)
    if not named and (name := query.case_id or query.case_name):
        return _missing(desk, query, name)
    entry = named[0] if named else None
    if entry:
        query = query.but(case_id=entry.case_id, case_name=None)
    if isinstance(query, CaseSearchQuery):
        return OneCase(desk, query, entry).answer() if entry else search_library(desk, query)
    if entry:
        matter = Matter.stored(entry, desk.catalogue.judgment(entry))
    elif len(words_of(topic(query.text))):
        matter = Matter.pasted(query.text)
    else:
        return _without_data(desk, query, "needs_input", "Which case? Name it, or paste its facts.")
    if isinstance(query, SimilarCasesQuery):
        return similar_cases(desk, query, matter)
    return outcome(desk, query, matter)


def _which(desk: Desk, query: AnyCaseQuery, named: Sequence[Entry]) -> Answer:
    newest = sorted(named, key=lambda entry: entry.date or "", reverse=True)[:_CHOICES]
    choices = [query.but(case_id=entry.case_id, case_name=None) for entry in newest]
    name = query.case_id or query.case_name
    some = f" These are the newest {_CHOICES}." if len(named) > _CHOICES else ""
    summary = f"“{name}” fits {counted(len(named), 'judgment')}. Which do you mean?{some}"
    return _without_data(desk, query, "needs_input", summary).but(
        detail="\n".join(
            f"{number}. {parts.card(entry).name}" for number, entry in enumerate(newest, start=1)
        ),
        steps=tuple(
            Step(label=f"{number}. {entry.title[:40]}", query=choice)
            for number, (entry, choice) in enumerate(zip(newest, choices, strict=True), start=1)
        ),
        items=tuple(choices),
    )


def _missing(desk: Desk, query: AnyCaseQuery, name: str) -> Answer:
    # Another conversation's upload gets the same words, so that its existence is not given away.
    summary = f"I have no judgment called “{name[:200]}” here. Upload it, or search by topic."
    steps = [Step(label="List the newest judgments", query=CaseSearchQuery())]
    if query.case_name and not query.case_id:
        steps.append(Step(label="Search for that name", query=CaseSearchQuery(text=name)))
    return _without_data(desk, query, "not_found", summary).but(steps=tuple(steps))


def _without_data(desk: Desk, query: AnyCaseQuery, status: Status, summary: str) -> Answer:
    name = (query.case_id or query.case_name or "")[:200]
    return Answer(
        query=query,
        status=status,
        read_as=" · ".join(part for part in (_JOBS[query.kind], name) if part),
        summary=summary,
        data=_NOTHING[query.kind](),
        source=parts.source(desk.view.entries),
    )
