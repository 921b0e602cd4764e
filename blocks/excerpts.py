"""Sentences of judgments as quotations: by case in a search, and by role within one case."""

from collections.abc import Sequence

from blocks import kit
from blocks.kit import Block, Span
from blocks.steps import run_button, step_elements
from core.answer import Answer, Step
from core.law.cases.judgment import ROLES
from core.law.cases.results import CaseExcerpts, Excerpt, ListedCase
from core.query import CaseSearchQuery

_TITLE_CHARS = 120
_CONTEXT_CHARS = 110
_PARAGRAPH_CHARS = 600
_LEAST_CHARS = 140
_SEARCH_CHARS = 3400
_ONE_CASE_CHARS = 4800
"""The quoted text that a message has room for, beside all that surrounds it."""


def body(answer: Answer, data: CaseExcerpts) -> list[Block]:
    return _one_case(answer, data) if data.layout == "by_role" else _by_case(answer, data)


def shortened(text: str, limit: int) -> str:
    """Cut between words: half of "unlawful" or of "Rs. 10,00,000" would misquote."""
    return text if len(text) <= limit else f"{text[:limit].rsplit(' ', 1)[0][: limit - 1]}…"


def _by_case(answer: Answer, data: CaseExcerpts) -> list[Block]:
    drawn = [kit.paragraph(answer.summary)]
    named = sum(len(case.line) for case in data.leading)
    limit = _longest(data.excerpts, max(_SEARCH_CHARS - named, _LEAST_CHARS * len(data.excerpts)))
    for number, (case, item) in enumerate(zip(data.cases, answer.items, strict=True), start=1):
        spans: list[Span] = []
        for excerpt in data.excerpts:
            if excerpt.case_id == case.case_id:
                role = "" if excerpt.role == "None" else f"{excerpt.role} · "
                spans += _quoted(excerpt, f"{role}{excerpt.marks}", limit, first=not spans)
        heading = f"{number}. {kit.clip(case.title, _TITLE_CHARS)}\n{case.particulars[:200]}"
        drawn += [kit.beside(heading, run_button("Brief", item)), kit.quotation(*spans)]
    if data.leading:
        drawn += [kit.paragraph(kit.bold("Leading cases")), *case_list(data.leading)]
    return drawn


def case_list(cases: Sequence[ListedCase]) -> list[Block]:
    """Those that are loaded open from a menu."""
    lines: list[list[Span]] = [
        [kit.bold(shortened(case.title, _TITLE_CHARS)), f" · {case.particulars}"] for case in cases
    ]
    steps = [
        Step(
            label=shortened(case.title, 60),
            query=CaseSearchQuery(case_id=case_id),
            menu="Brief of a case",
        )
        for case_id, case in {case.case_id: case for case in cases if case.case_id}.items()
    ]
    return [kit.bullets(lines), *kit.actions(step_elements(steps))]


def _one_case(answer: Answer, data: CaseExcerpts) -> list[Block]:
    case = data.cases[0]
    drawn = [
        kit.paragraph(kit.bold(kit.clip(case.title, _TITLE_CHARS)), f"\n{case.particulars[:200]}"),
        kit.paragraph(answer.summary),
    ]
    # The holding and the order are never clipped.
    ruling = sum(len(excerpt.text) for excerpt in data.excerpts if excerpt.part)
    others = [excerpt for excerpt in data.excerpts if not excerpt.part]
    limit = _longest(others, max(_ONE_CASE_CHARS - ruling, _LEAST_CHARS * len(others)))
    for role in ("Held", "Order", *ROLES):
        spans: list[Span] = []
        for run in _runs([excerpt for excerpt in data.excerpts if excerpt.heading == role]):
            text = " ".join(e.text if e.part else shortened(e.text, limit) for e in run)
            whole = run[0].but(text=text, confidence=min(excerpt.confidence for excerpt in run))
            label = whole.marks
            if len(run) > 1 and not (whole.page or whole.paragraph):
                span = f"sentences {whole.sentence_index}–{run[-1].sentence_index}"
                label = label.replace(whole.where, span)
            spans += _quoted(whole, label, len(text), first=not spans)
        if spans:
            heading = "No role" if role == "None" else role
            drawn.append(kit.quotation(*spans, heading=[kit.bold(heading)]))
    if data.provisions:
        drawn.append(kit.paragraph(kit.bold("Cites "), ", ".join(data.provisions)))
    return drawn


def _runs(excerpts: Sequence[Excerpt]) -> list[list[Excerpt]]:
    """Sentences that follow one another and share their marks read as one paragraph."""
    runs: list[list[Excerpt]] = []
    for excerpt in excerpts:
        if runs and _continues(runs[-1], excerpt):
            runs[-1].append(excerpt)
        else:
            runs.append([excerpt])
    return runs


def _continues(run: Sequence[Excerpt], excerpt: Excerpt) -> bool:
    last = run[-1]
    alike = ("page", "paragraph", "labelled_by", "weak", "quoted")
    return (
        excerpt.sentence_index == last.sentence_index + 1
        and all(getattr(excerpt, name) == getattr(last, name) for name in alike)
        and not (run[0].before or run[0].after or excerpt.after)
        and sum(len(earlier.text) for earlier in run) < _PARAGRAPH_CHARS
    )


def _quoted(excerpt: Excerpt, label: str, limit: int, *, first: bool) -> list[Span]:
    """Beside its neighbours, the sentence that matched is in bold."""
    before, after = excerpt.before, shortened(excerpt.after, _CONTEXT_CHARS)
    if len(before) > _CONTEXT_CHARS:
        before = "…" + before[-_CONTEXT_CHARS:].partition(" ")[2]
    text = shortened(excerpt.text, limit)
    lead = "" if first else "\n\n"
    if not (before or after):
        return [f"{lead}{text} ", kit.italic(f"({label})")]
    return [
        f"{lead}{before} " if before else lead,
        kit.bold(text),
        f" {after} " if after else " ",
        kit.italic(f"({label})"),
    ]


def _longest(excerpts: Sequence[Excerpt], room: int) -> int:
    """The length to clip at, so that all fit and only the longest lose anything."""
    lengths = sorted(len(excerpt.text) for excerpt in excerpts)
    for done, length in enumerate(lengths):
        share = room // (len(lengths) - done)
        if length > share:
            return share
        room -= length
    return max(lengths, default=0)
