"""Settles which case a query is about, and hands it to the answer of its kind."""

from collections.abc import Sequence

from core.answer import Answer, Status, Step
from core.law.cases.answers import common, lists
from core.law.cases.answers.common import CaseLibrary
from core.law.cases.answers.comparing import outcome, similar_cases
from core.law.cases.answers.one_case import OneCase
from core.law.cases.answers.searching import search_library
from core.law.cases.leading import LeadingCase, leading_cases
from core.law.cases.provisions import provision_label
from core.law.cases.results import CaseExcerpts, Outcome, SimilarCases
from core.law.cases.search.dispute import Dispute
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


def answer(library: CaseLibrary, query: AnyCaseQuery, ids: Sequence[str]) -> Answer:
    """`ids` are those of the cases, loaded or leading, that the query's id or name could mean."""
    found = _answer(library, query, ids)
    cards = getattr(found.data, "cases", ())
    notes = [f"{card.title}: {card.later}." for card in cards if card.later]
    if waiting := library.view.waiting:
        notes.append(f"Not searched yet, as they are being loaded: {counted(waiting, 'judgment')}.")
    return found.but(notes=(*notes, *found.notes))


def _answer(library: CaseLibrary, query: AnyCaseQuery, ids: Sequence[str]) -> Answer:
    view = library.view
    named: list[CaseRecord | LeadingCase] = [
        view.entries[view.places[i]] for i in ids if i in view.places
    ]
    named += [c for c in leading_cases() if c.case_id in ids and c.case_id not in view.places]
    if len(named) > 1:
        return _which(library, query, named)
    if not named and (name := query.case_id or query.case_name):
        return _missing(library, query, name)
    entry = named[0] if named else None
    if entry:
        query = query.but(case_id=entry.case_id, case_name=None)
    if entry and isinstance(query, CaseSearchQuery) and query.part == "citing":
        return lists.citing(library, query, entry)
    if isinstance(entry, LeadingCase):
        return _not_loaded(library, query, entry)
    if isinstance(query, CaseSearchQuery):
        return _search(library, query, entry)
    if entry:
        matter = Dispute.stored(entry, library.catalogue.judgment(entry))
    elif stems(topic(query.text)):
        matter = Dispute.pasted(query.text)
    else:
        return _without_data(
            library, query, "needs_input", "Which case? Name it, or paste its facts."
        )
    if isinstance(query, SimilarCasesQuery):
        return similar_cases(library, query, matter)
    return outcome(library, query, matter)


def _search(library: CaseLibrary, query: CaseSearchQuery, entry: CaseRecord | None) -> Answer:
    if entry and query.part == "precedents":
        return lists.precedents(library, query, entry)
    if entry:
        return OneCase(library, query, entry).answer()
    if query.part in ("precedents", "citing"):
        return _without_data(
            library, query, "needs_input", "Which case? Give its parties or citation."
        )
    listed = lists.leading(library, query) if query.part == "leading" else None
    return listed or search_library(library, query)


def _not_loaded(library: CaseLibrary, query: AnyCaseQuery, case: LeadingCase) -> Answer:
    summary = (
        f"{case.name} is not loaded, so I cannot quote it. Upload the judgment to ask about it."
    )
    provisions = ", ".join(map(provision_label, case.provisions))
    later = f"{case.later}." if case.later else lists.history_note()
    citing = CaseSearchQuery(case_id=case.case_id, part="citing")
    return _without_data(library, query, "not_found", summary).but(
        read_as=f"{_JOBS[query.kind]} · {case.title}",
        detail=f"Supreme Court of India · {case.date}" + f" · on {provisions}" * bool(provisions),
        notes=(later,),
        steps=(Step(label="Cases citing it", query=citing),),
    )


def _name(case: CaseRecord | LeadingCase) -> str:
    return f"{case.name} (not loaded)" if isinstance(case, LeadingCase) else common.card(case).name


def _which(
    library: CaseLibrary, query: AnyCaseQuery, named: Sequence[CaseRecord | LeadingCase]
) -> Answer:
    newest = sorted(named, key=lambda entry: entry.date or "", reverse=True)[:_CHOICES]
    choices = [query.but(case_id=entry.case_id, case_name=None) for entry in newest]
    name = query.case_id or query.case_name
    some = f" These are the newest {_CHOICES}." if len(named) > _CHOICES else ""
    summary = f"“{name}” fits {counted(len(named), 'judgment')}. Which do you mean?{some}"
    return _without_data(library, query, "needs_input", summary).but(
        detail="\n".join(
            f"{number}. {_name(entry)}" for number, entry in enumerate(newest, start=1)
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
