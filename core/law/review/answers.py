"""Answers about one document: its card, its checks, or the clauses that a question is after."""

from collections.abc import Sequence

from core.answer import Answer, Step
from core.documents.kinds import described
from core.documents.pages import scan_notes
from core.law.review.notices.checks import NoticeReview
from core.law.review.notices.review import review_notice
from core.law.review.results import (
    RESULT_WORDS,
    DocumentExcerpt,
    DocumentResult,
    KeyTerm,
    RequirementCheck,
)
from core.law.review.search import Rerank, closest_clauses, numbered_clauses
from core.law.review.terms import key_terms
from core.law.review.text import DocumentClause, DocumentText
from core.law.review.topics import topics_asked
from core.law.review.words import words
from core.query import DocumentQuery
from core.text.dates import dates_in, in_words
from core.text.prose import counted, listed

_OPENING_CLAUSES = 3


def answer_about(document: DocumentText, query: DocumentQuery, rerank: Rerank) -> Answer:
    clauses, question = document.clauses(), query.text
    named = numbered_clauses(question, clauses)
    overview = (
        named is None
        and words("questions", "overview").search(question)
        and not topics_asked(question)
    )
    review = review_notice(clauses, question) if document.kind == "notice" else None
    if named is not None:
        answer = quoting(document, query, named, "The clause that you named")
    elif review and (
        overview or words("questions", "checks").search(question) or any(dates_in(question))
    ):
        answer = _checks(document, query, review)
    elif document.kind == "notice" and words("questions", "validity").search(question):
        answer = _cannot_check(document, query)
    elif overview and document.kind == "agreement":
        answer = _card(document, query, key_terms(clauses))
    elif overview:
        answer = _opening(document, query, clauses)
    else:
        answer = quoting(document, query, closest_clauses(question, clauses, rerank))
    if review and isinstance(answer.data, DocumentResult):
        answer = answer.but(data=answer.data.but(checks=tuple(review.checks)))
    return answer.but(steps=_steps(document, answer, checkable=review is not None))


def quoting(
    document: DocumentText,
    query: DocumentQuery,
    excerpts: Sequence[DocumentExcerpt],
    headline: str = "",
) -> Answer:
    if not excerpts:
        summary = f"I found nothing on that in {document.name}. It may say it in other words."
        return _answer(document, query, summary).but(status="not_found")
    noun = "clause" if document.kind == "agreement" else "passage"
    closest = f"The closest {noun}{'s' * (len(excerpts) > 1)}"
    summary = f"{headline or closest} in {document.name}:"
    return _answer(
        document, query, summary, [_quoted(each) for each in excerpts], excerpts=tuple(excerpts)
    )


def _card(document: DocumentText, query: DocumentQuery, terms: list[KeyTerm]) -> Answer:
    missing = [term.label.lower() for term in terms if not term.excerpts]
    summary = f"The key terms of {document.name}, an agreement."
    summary += f" Not found: {listed(missing, most=9)}." if missing else ""
    lines = [
        "\n  ".join([f"{term.label}: {term.value or ''}".rstrip(), *map(_quoted, term.excerpts)])
        for term in terms
        if term.excerpts
    ]
    excerpts = tuple(dict.fromkeys(each for term in terms for each in term.excerpts))
    query = query.but(view="terms")
    return _answer(document, query, summary, lines, terms=tuple(terms), excerpts=excerpts)


def _checks(document: DocumentText, query: DocumentQuery, review: NoticeReview) -> Answer:
    checks = review.checks
    failed = [check for check in checks if check.result == "not_met"]
    unfound = [check for check in checks if check.result == "not_found"]
    tally = [f"{len(checks) - len(failed) - len(unfound)} met"]
    tally += [
        f"{len(each)} {word}"
        for word, each in (("not met", failed), ("not found", unfound))
        if each
    ]
    summary = f"{document.name} is {review.title}. Of {len(checks)} requirements: {listed(tally)}."
    lines = [_check_in_words(check) for check in checks]
    lines += [f"{each.what}: {in_words(each.date)} ({each.working})." for each in review.dates]
    excerpts = dict.fromkeys(
        DocumentExcerpt(text=check.quote, page=check.page, clause=check.clause)
        for check in (*failed, *checks)
        if check.quote
    )
    answer = _answer(
        document, query, summary, lines, excerpts=tuple(excerpts), deadlines=tuple(review.dates)
    )
    limits = "This checks the notice's own words, not whether they are true or how it was served."
    return answer.but(
        query=query.but(view="checks"), notes=(*answer.notes, *review.cautions, limits)
    )


def _check_in_words(check: RequirementCheck) -> str:
    verdict = f"{RESULT_WORDS[check.result]}: {check.requirement} ({check.provision}). {check.why}"
    return verdict.rstrip() + (f"\n  “{check.quote}”" if check.quote else "")


def _cannot_check(document: DocumentText, query: DocumentQuery) -> Answer:
    summary = (
        "I check demand notices under section 138 of the Negotiable Instruments Act and section "
        f"13(2) of the SARFAESI Act, and {document.name} does not read as either. I can quote "
        "what it says on any point."
    )
    return _answer(document, query, summary).but(status="unsupported")


def _opening(document: DocumentText, query: DocumentQuery, clauses: list[DocumentClause]) -> Answer:
    prose = [clause for clause in clauses if len(clause.text) > 60] or clauses
    excerpts = tuple(clause.excerpt(limit=400) for clause in prose[:_OPENING_CLAUSES])
    kind = (
        "not a kind of document that I know"
        if document.kind == "other"
        else described(document.kind)
    )
    summary = f"{document.name} is {kind}. Ask, and I will quote what it says. It begins:"
    return _answer(
        document, query, summary, [_quoted(each) for each in excerpts], excerpts=excerpts
    )


def _answer(
    document: DocumentText,
    query: DocumentQuery,
    summary: str,
    lines: Sequence[str] = (),
    **data: object,
) -> Answer:
    pages = [page for paragraph in document.paragraphs for _, page in paragraph.pages]
    size = counted(max(pages), "page") if pages else counted(len(document.paragraphs), "paragraph")
    result = DocumentResult(kind=document.kind, name=document.name, ocr_pages=document.ocr_pages)
    return Answer(
        query=query,
        summary=summary,
        detail="\n".join(lines),
        data=result.but(**data),
        notes=tuple(
            scan_notes(document.name, by_ocr=document.ocr_pages, unread=document.unread_pages)
        ),
        source=f"Source: {document.name}, {size}.",
    )


def _quoted(excerpt: DocumentExcerpt) -> str:
    return f"{excerpt.place}: “{excerpt.quoted}”".removeprefix(": ")


def _steps(document: DocumentText, answer: Answer, *, checkable: bool) -> tuple[Step, ...]:
    query, data = answer.query, answer.data
    assert isinstance(query, DocumentQuery) and isinstance(data, DocumentResult)
    whole = DocumentQuery(document_id=query.document_id, name=query.name)
    if data.terms:
        return tuple(
            Step(label=term.label, query=whole.but(text=term.label), menu="Read a clause")
            for term in data.terms
            if term.excerpts
        )
    if checkable and query.view != "checks":
        return (Step(label="Check the notice", query=whole),)
    return (Step(label="Key terms", query=whole),) if document.kind == "agreement" else ()
