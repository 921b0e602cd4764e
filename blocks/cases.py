"""Answers about judgments. Search results and briefs are in blocks/excerpts.py."""

from collections.abc import Sequence

from blocks import excerpts, kit
from blocks.excerpts import shortened
from blocks.kit import Block, Span
from blocks.steps import step_elements
from core.answer import Answer, Step
from core.law.cases.results import (
    VOTERS_SHOWN,
    CaseCard,
    CaseExcerpts,
    CaseList,
    Outcome,
    SimilarCase,
    SimilarCases,
)

_EXPLAINED = 3
_ROLES = ("Facts", "Issue", "Reasoning")
_NAME_CHARS = 60
_QUOTE_CHARS = 330


def body(answer: Answer) -> list[Block]:
    data = answer.data
    if isinstance(data, CaseExcerpts) and (data.cases or data.leading):
        return excerpts.body(answer, data)
    if isinstance(data, CaseList) and data.listed:
        return [kit.paragraph(answer.summary), *excerpts.case_list(data.listed)]
    if isinstance(data, SimilarCases) and data.cases:
        return _similar(answer, data.cases)
    if isinstance(data, Outcome) and data.cases:
        return _outcome(answer, data)
    return [kit.paragraph(text) for text in (answer.summary, answer.detail) if text]


def _similar(answer: Answer, cases: Sequence[SimilarCase]) -> list[Block]:
    roles = [role for role in _ROLES if any(role in case.role_scores for case in cases)]
    roles = roles if len(roles) > 1 else []  # one role's score is the overall score
    rows = []
    for number, case in enumerate(cases, start=1):
        scores = {str(role): f"{score:.2f}" for role, score in case.role_scores.items()}
        overall = f"{case.overall_similarity:.2f}"
        rows.append([_name(number, case), overall, *(scores.get(role, "") for role in roles)])
    drawn = [kit.paragraph(answer.summary), kit.table(["Case", "Similarity", *roles], rows)]
    for number, case in enumerate(cases[:_EXPLAINED], start=1):
        drawn += _why(number, case)
    return [*drawn, *_open_one(answer, cases)]


def _why(number: int, case: SimilarCase) -> list[Block]:
    reasons = [f"both cite {', '.join(case.shared_provisions)}"] if case.shared_provisions else []
    reasons += [f"cited in {shortened(case.cited_by, _NAME_CHARS)}"] if case.cited_by else []
    heading: list[Span] = [
        kit.bold(f"Why {number}. {shortened(case.title, _NAME_CHARS)}"),
        *(f" · {reason}" for reason in reasons),
    ]
    if case.best_pair is None:
        return [kit.paragraph(*heading)] if reasons else []
    theirs = case.best_pair.theirs
    quote = kit.quotation(
        kit.italic("This matter: "),
        shortened(case.best_pair.ours, _QUOTE_CHARS),
        kit.italic(f"\nThat case ({theirs.role} · {theirs.marks}): "),
        shortened(theirs.text, _QUOTE_CHARS),
        heading=heading,
    )
    return [quote]


def _outcome(answer: Answer, data: Outcome) -> list[Block]:
    first = answer.query.page * VOTERS_SHOWN
    shown = data.cases[first : first + VOTERS_SHOWN]
    shares: list[list[Span]] = [
        [kit.bold(f"{name} {share:.0%}"), f" · base rate {data.base_rate[name]:.0%}"]
        for name, share in data.distribution.items()
    ]
    rows = [
        [
            _name(number, voter),
            f"{voter.outcome} ({voter.disposition.replace('_', ' ')})",
            *([voter.lender_result or "–"] if data.lender_backtest else []),
            f"{voter.overall_similarity:.2f}",
        ]
        for number, voter in enumerate(shown, start=first + 1)
    ]
    head = ["Case", "For the party that brought it", *["Lender"] * bool(data.lender_backtest)]
    backtests = [data.backtest.describe()] if data.backtest else []
    if data.lender_backtest:
        backtests.append(f"From the lender's side: {data.lender_backtest.describe()}")
    return [
        kit.paragraph(answer.summary),
        kit.bullets(shares),
        *map(kit.paragraph, backtests),
        kit.table([*head, "Similarity"], rows, labels=len(head)),
        *_open_one(answer, data.cases),
    ]


def _name(number: int, case: CaseCard) -> str:
    marks = [case.date[:4]] if case.date else []
    marks += [] if case.held_as == "library" else [case.held_as]
    bracket = f" ({', '.join(marks)})" if marks else ""
    return f"{number}. {shortened(case.title, _NAME_CHARS)}{bracket}"


def _open_one(answer: Answer, cases: Sequence[CaseCard]) -> list[Block]:
    steps = [
        Step(label=f"{number}. {shortened(case.title, 28)}", query=item, menu="Brief of a case")
        for number, (case, item) in enumerate(zip(cases, answer.items, strict=True), start=1)
    ]
    return kit.actions(step_elements(steps))
