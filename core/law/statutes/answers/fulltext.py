"""What the buttons open: a provision's whole text, and the provisions that it refers to."""

from collections.abc import Sequence

from core.answer import Answer, Status, Step
from core.law.citations import label
from core.law.statutes.answers import phrasing
from core.law.statutes.answers.excerpts import Emphasis, opening_of, quote
from core.law.statutes.answers.sources import loaded_acts, notes_on, opening, source_line, source_of
from core.law.statutes.clauses import Clause, Span, parse_clauses
from core.law.statutes.library.lookup import look_up
from core.law.statutes.library.snapshot import StatuteLibrary
from core.law.statutes.provision import Provision
from core.law.statutes.results import RetrievalStrategy, Source, StatuteResult
from core.law.statutes.search.passages import windows
from core.query import ProvisionQuery

_PAGE_CHARS = 5000
_PAGE_PROVISIONS = 8
_EXCERPT_CHARS = 280


def open_provision(library: StatuteLibrary, query: ProvisionQuery) -> Answer:
    found = look_up(library, [library.resolve_act(query.act) or query.act], query.section)
    if not found.found:
        answer = _answer(library, query, found.problem, [], [], status="not_found")
        return answer.but(notes=(loaded_acts(library), *answer.notes))
    provision = found.found[0]
    if len(found.found) > 1:
        summary = f"{label(provision.act, query.section)} has {len(found.found)} Rules."
        return _listing(library, query, summary, found.found)
    if query.view == "full":
        return _full(library, query, provision)
    referred = [p for key in library.references(*provision.key) if (p := library.get(*key))]
    count = f"{len(referred) or 'no'} loaded provision{'s' * (len(referred) != 1)}"
    return _listing(library, query, f"{provision.label} refers to {count}.", referred)


def _full(library: StatuteLibrary, query: ProvisionQuery, provision: Provision) -> Answer:
    root = parse_clauses(provision.text)
    pages = _pages(root)
    page = min(query.page, len(pages) - 1)
    shown = quote(root, [pages[page]], Emphasis())
    source = source_of(library, provision, shown, rank=1, relevance=1.0)
    summary = phrasing.as_heading(source)
    summary += phrasing.force_of(library, provision)
    summary += f" Page {page + 1} of {len(pages)}." if len(pages) > 1 else ""
    steps = phrasing.steps_from(library, provision, whole=True)
    if page + 1 < len(pages):
        steps.insert(0, Step(label="More", query=query.but(page=page + 1)))
    return _answer(library, query, summary, [provision], [source]).but(steps=tuple(steps))


def _listing(
    library: StatuteLibrary, query: ProvisionQuery, summary: str, provisions: Sequence[Provision]
) -> Answer:
    first = query.page * _PAGE_PROVISIONS
    shown = provisions[first : first + _PAGE_PROVISIONS]
    sources = [
        source_of(
            library, p, opening_of(parse_clauses(p.text), _EXCERPT_CHARS), rank=n, relevance=1.0
        )
        for n, p in enumerate(shown, first + 1)
    ]
    steps = phrasing.menu_of(shown, "Open in full")
    if first + len(shown) < len(provisions):
        steps.append(Step(label="More", query=query.but(page=query.page + 1)))
    return _answer(library, query, summary, shown, sources).but(steps=tuple(steps))


def _pages(root: Clause) -> list[Span]:
    pages: list[Span] = []
    pieces = (piece for c in root.walk() for piece in windows(root.source, c.own, _PAGE_CHARS))
    for start, end in pieces:
        if pages and end - pages[-1][0] <= _PAGE_CHARS:
            start = pages.pop()[0]
        pages.append((start, end))
    return pages or [(0, 0)]


def _answer(
    library: StatuteLibrary,
    query: ProvisionQuery,
    summary: str,
    provisions: Sequence[Provision],
    sources: Sequence[Source],
    *,
    status: Status = "answered",
) -> Answer:
    view = "full text" if query.view == "full" else "what it refers to"
    return Answer(
        query=query,
        status=status,
        read_as=f"Statutes · {label(query.act, query.section)} · {view}",
        summary=summary,
        detail=phrasing.detail_of(sources),
        data=StatuteResult(
            intent=query.intent,
            claim="answer" if sources and query.view == "full" else "closest",
            confidence=float(bool(sources)),
            retrieval_strategy=RetrievalStrategy(
                num_documents_requested=len(sources) or 1,
                documents_before_filtering=len(sources),
                num_documents_returned=len(sources),
                intent_reasoning="An exact citation goes straight to its text.",
            ),
            sources=tuple(sources),
        ),
        notes=tuple(notes_on(library, provisions)),
        source=source_line(library, provisions),
        items=tuple(opening(provision) for provision in provisions),
    )
