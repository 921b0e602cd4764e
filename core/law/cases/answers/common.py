"""What the answers about judgments have in common."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from core.answer import Step
from core.context import Context
from core.law.cases.index.view import View
from core.law.cases.judgment import Sentence
from core.law.cases.leading import leading_case
from core.law.cases.provisions import Counterparts
from core.law.cases.results import CaseCard, Excerpt
from core.law.cases.storage.catalogue import CaseCatalogue
from core.law.cases.storage.entry import CaseRecord, contents
from core.query import CaseOutcomeQuery, CaseSearchQuery, Query, SimilarCasesQuery
from core.storage.home import Home
from core.text.prose import counted


@dataclass(frozen=True)
class CaseLibrary:
    """The judgments that the asker can see, and what is needed to read them."""

    home: Home
    catalogue: CaseCatalogue
    view: View
    counterparts: Counterparts
    context: Context


def source(entries: Sequence[CaseRecord]) -> str:
    as_of = f" · as of {max(e.added_at for e in entries):%d %b %Y}" if entries else ""
    return f"Indian case law · {contents(entries)}{as_of}"


def card(entry: CaseRecord) -> CaseCard:
    known = leading_case(entry)
    found = CaseCard(
        case_id=entry.case_id,
        title=entry.title,
        court=entry.court,
        date=entry.date,
        citation=entry.citation,
        lender_result=entry.lender_result,
        later=known.later if known else None,
    )
    if entry.origin == "upload":
        return found.but(held_as="private upload" if entry.private else "published upload")
    return found.but(held_as="invented") if entry.origin == "sample" else found


def excerpt(entry: CaseRecord, position: int, sentence: Sentence, score: float = 1.0) -> Excerpt:
    return Excerpt(
        case_id=entry.case_id,
        title=entry.title,
        sentence_index=position,
        score=round(score, 4),
        **sentence.model_dump(),
    )


def quoted(found: Excerpt) -> str:
    """As a line of plain text."""
    return f"  [{found.heading} · {found.marks}] {found.text}"


def role_notes(excerpts: Iterable[Excerpt]) -> tuple[str, ...]:
    notes = {
        "model": "Roles marked “model” were assigned by a model, with its confidence.",
        "weak_model": (
            "Roles marked “weak model” come from a model that has seen only the built-in sample. "
            "`munshi pull cases` trains a better one."
        ),
    }
    found = {shown.labelled_by for shown in excerpts if not shown.part}
    return tuple(note for labeller, note in notes.items() if labeller in found)


def unlabelled_note(entries: Sequence[CaseRecord]) -> tuple[str, ...]:
    waiting = sum(entry.labelled_by == "nobody" for entry in entries)
    note = f"Roles and outcomes are yet to be read in {counted(waiting, 'judgment')}."
    return (f"{note} `munshi index` does that.",) if waiting else ()


def briefs(cards: Iterable[CaseCard]) -> tuple[Query, ...]:
    return tuple(CaseSearchQuery(case_id=listed.case_id) for listed in cards)


def next_steps(case_id: str) -> tuple[Step, ...]:
    return (
        Step(label="Similar cases", query=SimilarCasesQuery(case_id=case_id)),
        Step(label="How similar cases ended", query=CaseOutcomeQuery(case_id=case_id)),
    )


def more(query: Query, *, remaining: int) -> tuple[Step, ...]:
    following = query.but(page=query.page + 1)
    return (Step(label=f"More ({remaining:,} left)", query=following),) if remaining > 0 else ()
