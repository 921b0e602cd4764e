"""A document: its key terms, a notice's checks, or the clauses that answer a question."""

from blocks import kit
from blocks.kit import Block, Span
from core.answer import Answer
from core.law.review.results import (
    RESULT_WORDS,
    DocumentExcerpt,
    DocumentResult,
    KeyTerm,
    RequirementCheck,
)
from core.query import DocumentQuery

DELETE = "documents:delete"
_CARD_CHARS = 300
_SHOWN_FIRST = ("not_met", "not_found", "met")


def body(answer: Answer) -> list[Block]:
    result, query = answer.data, answer.query
    assert isinstance(result, DocumentResult) and isinstance(query, DocumentQuery)
    blocks = [kit.paragraph(answer.summary)]
    if result.terms:
        return [*blocks, *(_term(term) for term in result.terms if term.excerpts)]
    if query.view != "checks":
        return [*blocks, *map(_clause, result.excerpts)]
    blocks += map(_check, sorted(result.checks, key=lambda it: _SHOWN_FIRST.index(it.result)))
    dates = [
        (f"{each.date:%a} {each.date.day} {each.date:%b %Y}", each.what, each.working)
        for each in result.deadlines
    ]
    return [
        *blocks,
        *([kit.table(("Date", "Step", "Counted as"), dates, labels=3)] if dates else []),
    ]


def delete_button(document_id: str) -> Block:
    button = kit.button("Delete document", DELETE, document_id, style="danger")
    return button | kit.confirmation("Delete", "document", "Its text will be removed from Munshi.")


def _clause(excerpt: DocumentExcerpt) -> Block:
    heading: list[Span] = [kit.bold(excerpt.place), f"  {excerpt.heading}".rstrip()]
    titled = excerpt.place or excerpt.heading
    return kit.quotation(excerpt.quoted, heading=heading if titled else ())


def _term(term: KeyTerm) -> Block:
    places = "; ".join(dict.fromkeys(filter(None, (each.place for each in term.excerpts))))
    heading: list[Span] = [kit.bold(term.label), f"  {term.value}" if term.value else ""]
    if term.term == "parties" and term.value and "; " in term.value:
        return kit.paragraph(*heading, kit.italic(places and f"  {places}"))
    quotes = "\n".join(kit.clip(each.quoted, _CARD_CHARS) for each in term.excerpts[:2])
    return kit.quotation(quotes, heading=[*heading, kit.italic(places and f"  {places}")])


def _check(check: RequirementCheck) -> Block:
    place = DocumentExcerpt(text="", page=check.page, clause=check.clause).place
    heading: list[Span] = [
        kit.bold(f"{RESULT_WORDS[check.result]}: {check.requirement}"),
        kit.italic("  " + " · ".join(filter(None, (check.provision, place)))),
        check.why and f"\n{check.why}",
    ]
    if check.quote is None:
        return kit.paragraph(*heading)
    return kit.quotation(kit.clip(check.quote, 2 * _CARD_CHARS), heading=heading)
