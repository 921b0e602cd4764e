"""Scores the reader model on those of a file's questions that the grammar declines."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from bot.evaluation.answers import WorkedQuestion, grade_of
from bot.evaluation.labels import share
from core.assistant import Assistant
from core.context import Context
from core.errors import UnavailableError
from core.query import StatuteQuery
from core.routing.reader_model.queries import UnusableForm
from core.services.reader_model import is_declined
from core.text.prose import aligned

OUTCOMES = {
    "right": "Answered, and right",
    "wrong": "Answered, and wrong",
    "offered right": "Offered on a button, and right",
    "offered wrong": "Offered on a button, and wrong",
    "refused": "Refused, though the book can answer",
    "rightly refused": "Refused, as the book cannot answer",
    "failed": "The endpoint failed",
}


@dataclass(frozen=True)
class ReaderResult:
    question: str
    outcome: str
    said: str


def results(assistant: Assistant, questions: Iterable[WorkedQuestion]) -> Iterator[ReaderResult]:
    """Follow-ups are never sent, and what has been confirmed is asked again."""
    book, threads = assistant.backends.loans.readable(), set()
    for row in questions:
        follows = row.thread is not None and row.thread in threads
        threads.add(row.thread)
        refusal = None if follows else assistant.read_by_grammar(row.q, Context())
        if refusal is None or not is_declined(refusal):
            continue
        try:
            proposal = assistant.reader_model.propose(row.q, refusal, book)
        except UnusableForm as why:
            yield ReaderResult(row.q, "refused" if row.answerable else "rightly refused", str(why))
            continue
        except UnavailableError as error:
            yield ReaderResult(row.q, "failed", str(error))
            continue
        offered = "offered " * bool(proposal.doubt)
        if isinstance(proposal.query, StatuteQuery):
            yield ReaderResult(row.q, f"{offered}wrong", f"taken as law: {proposal.query.text}")
            continue
        answer = assistant.run(proposal.query, Context())
        if answer.status != "answered":
            outcome = "refused" if row.answerable else "rightly refused"
        else:
            outcome = offered + grade_of(row, answer)
        yield ReaderResult(
            row.q, outcome, " | ".join(filter(None, (answer.read_as, proposal.doubt)))
        )


def report(found: list[ReaderResult], *, misses: bool) -> str:
    if not found:
        return "The grammar declines none of these questions, so the model was not asked."
    counts = Counter(it.outcome for it in found)
    lines = [f"{it.outcome.upper()}: {it.question}\n    {it.said}" for it in found if misses]
    totals = [[label, share(counts[outcome], len(found))] for outcome, label in OUTCOMES.items()]
    return "\n".join([*lines, f"The grammar declines {len(found):,}. Of those:", aligned(totals)])
