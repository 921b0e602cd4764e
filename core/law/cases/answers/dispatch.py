"""Settles which case a query is about, and hands it to the answer of its kind."""

from collections.abc import Sequence

from core.answer import Answer, Status, Step
from core.law.cases.answers import common
from core.law.cases.answers.common import CaseLibrary
from core.law.cases.answers.comparing import outcome, similar_cases
from core.law.cases.answers.one_case import OneCase
from core.law.cases.answers.searching import search_library
from core.law.cases.results import CaseExcerpts, Outcome, SimilarCases
from core.law.cases.search.matter import Matter
from core.law.cases.search.sentences import topic
from core.law.cases.storage.entry import CaseRecord
from core.query import CaseOutcomeQuery, CaseSearchQuery, SimilarCasesQuery
from core.retrieval.keywords import stems
from core.text.prose import counted

AnyCaseQuery = CaseSearchQuery | SimilarCasesQuery | CaseOutcomeQuery
_CHOICES = 8
_NOTHING = {"case_search": CaseExcerpts, "similar_cases": SimilarCases, "case_outcome": Outcome}
_JOBS = {
    "case_search": "Judgments",
    "similar_cases": "Similar cases",
    "case_outcome": "How similar cases ended",
}


def answer(library: CaseLibrary, query: AnyCaseQuery, named: Sequence[CaseRecord]) -> Answer:
    """`named` are the cases that the query's id or name could mean."""
    if len(named) > 1:
        return _which(library, query, named)
    if not named and (name := query.case_id or query.case_name):
        return _missing(library, query, name)
    entry = named[0] if named else None
    if entry:
        query = query.but(case_id=entry.case_id, case_name=None)
    if isinstance(query, CaseSearchQuery):
        return OneCase(library, query, entry).answer() if entry else search_library(library, query)
    if entry:
        matter = Matter.stored(entry, library.catalogue.judgment(entry))
    elif stems(topic(query.text)):
        matter = Matter.pasted(query.text)
    else:
        return _without_data(
            library, query, "needs_input", "Which case? Name it, or paste its facts."
        )
    if isinstance(query, SimilarCasesQuery):
        return similar_cases(library, query, matter)
    return outcome(library, query, matter)


def _which(library: CaseLibrary, query: AnyCaseQuery, named: Sequence[CaseRecord]) -> Answer:
    newest = sorted(named, key=lambda entry: entry.date or "", reverse=True)[:_CHOICES]
    choices = [query.but(case_id=entry.case_id, case_name=None) for entry in newest]
    name = query.case_id or query.case_name
    some = f" These are the newest {_CHOICES}." if len(named) > _CHOICES else ""
    summary = f"“{name}” fits {counted(len(named), 'judgment')}. Which do you mean?{some}"
    return _without_data(library, query, "needs_input", summary).but(
        detail="\n".join(
            f"{number}. {common.card(entry).name}" for number, entry in enumerate(newest, start=1)
        ),
        steps=tuple(
            Step(label=f"{number}. {entry.title[:40]}", query=choice)
            for number, (entry, choice) in enumerate(zip(newest, choices, strict=True), start=1)
        ),
        items=tuple(choices),
    )


def _missing(library: CaseLibrary, query: AnyCaseQuery, name: str) -> Answer:
    # Another conversation's upload gets the same words, so that its existence is not given away.
    summary = f"I have no judgment called “{name[:200]}” here. Upload it, or search by topic."
    steps = [Step(label="List the newest judgments", query=CaseSearchQuery())]
    if query.case_name and not query.case_id:
        steps.append(Step(label="Search for that name", query=CaseSearchQuery(text=name)))
    return _without_data(library, query, "not_found", summary).but(steps=tuple(steps))


def _without_data(
    library: CaseLibrary, query: AnyCaseQuery, status: Status, summary: str
) -> Answer:
    name = (query.case_id or query.case_name or "")[:200]
    return Answer(
        query=query,
        status=status,
        read_as=" · ".join(part for part in (_JOBS[query.kind], name) if part),
        summary=summary,
        data=_NOTHING[query.kind](),
        source=common.source(library.view.entries),
    )
