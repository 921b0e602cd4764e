"""Scores whole answers about the book against worked figures: right, refused or wrong."""

import math
import re
import secrets
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Literal

from bot.evaluation.labels import share
from core.answer import Answer
from core.assistant import Assistant
from core.context import Context
from core.errors import MunshiError
from core.query import CohortQuery, Scalar
from core.query.expressions import Banded, Sides, key_of
from core.text.prose import aligned
from core.value import Value

Grade = Literal["right", "refused", "wrong"]
Row = dict[str, Any]
_TOLERANCE = 1e-3
"""Relative. It allows for a label that was rounded, and for no other definition."""


class WorkedRow(Value):
    key: tuple[Scalar | bool | None, ...] = ()
    values: tuple[Scalar | None, ...] = ()


class WorkedAnswer(Value):
    rows: tuple[WorkedRow, ...]
    match: Literal["all", "ordered", "first"] = "all"


class WorkedQuestion(Value, extra="ignore"):
    q: str
    thread: str | int | None = None
    answerable: bool = True
    answers: tuple[WorkedAnswer, ...] = ()
    """Every reading that could be defended."""
    table: str | None = None
    note: str = ""


@dataclass(frozen=True)
class GradedAnswer:
    question: WorkedQuestion
    grade: Grade
    said: str


def graded(assistant: Assistant, questions: Iterable[WorkedQuestion]) -> Iterator[GradedAnswer]:
    """A question that the data cannot answer is right when it is refused.

    One that is taken for a legal question or an application is wrong, and is not run.
    """
    run = secrets.token_hex(4)
    for question in questions:
        thread = None if question.thread is None else f"eval:{run}:{question.thread}"
        context = Context(thread=thread)
        reading = assistant.read(question.q, context)
        assert reading is not None
        if reading.query.route not in ("cohort", "help", "unknown"):
            yield GradedAnswer(question, "wrong", f"It was routed to {reading.query.route}.")
            continue
        try:
            answer = assistant.respond(reading, context, question=question.q)
        except MunshiError as error:
            yield GradedAnswer(question, "refused" if question.answerable else "right", str(error))
            continue
        said = f"{answer.read_as} | {answer.summary}"
        yield GradedAnswer(question, grade_of(question, answer), said)


def report(results: Sequence[GradedAnswer], *, misses: bool) -> str:
    counts = Counter(each.grade for each in results)
    missed = (each for each in results if misses and each.grade != "right")
    lines = [f"{each.grade.upper()}: {each.question.q}\n    {each.said}" for each in missed]
    totals = [
        [it.capitalize(), share(counts[it], len(results))] for it in ("right", "refused", "wrong")
    ]
    return "\n".join([*lines, aligned(totals)])


def grade_of(question: WorkedQuestion, answer: Answer) -> Grade:
    data = answer.to_json()["data"]
    if answer.status != "answered" or answer.query.route in ("help", "unknown"):
        return "refused" if question.answerable else "right"
    if not isinstance(answer.query, CohortQuery):
        return "wrong"
    named = {key_of(it) for it in answer.query.group_by if _names_its_own_rows(it)}
    rows = data.get("rows", [])
    return "right" if any(_agrees(each, rows, named) for each in question.answers) else "wrong"


def _names_its_own_rows(grouping: Any) -> bool:
    """Bands and the sides of a comparison have no spelling in the data, so figures alone count."""
    worked_out = str(grouping).endswith(("_band", "dpd_bucket", "emp_length"))
    return isinstance(grouping, Banded | Sides) or worked_out


def _agrees(worked: WorkedAnswer, rows: list[Row], unspelled: set[str]) -> bool:
    if not any(row.values and None in row.values for row in worked.rows):
        rows = [row for row in rows if any(it is not None for it in row["values"].values())] or rows
    if worked.match == "first":
        return bool(rows) and _same_row(worked.rows[0], rows[0], unspelled)
    if not any(part is None for row in worked.rows for part in row.key) and len(rows) > len(
        worked.rows
    ):
        rows = [row for row in rows if None not in row["key"].values()]  # the row of blanks
    if len(rows) != len(worked.rows):
        return False
    if worked.match == "ordered":
        pairs = zip(worked.rows, rows, strict=True)
        if not all(_same_figures(expected, row) for expected, row in pairs):
            return False
    left = list(rows)
    for expected in worked.rows:  # rows that tie may stand in either order
        found = next((row for row in left if _same_row(expected, row, unspelled)), None)
        if found is None:
            return False
        left.remove(found)
    return True


def _same_row(expected: WorkedRow, row: Row, unspelled: set[str]) -> bool:
    keys = {
        form for name, part in row["key"].items() if name not in unspelled for form in _forms(part)
    }
    keys |= {
        form for part in row["values"].values() if isinstance(part, str) for form in _forms(part)
    }
    unmatched = sum(keys.isdisjoint(_forms(part)) for part in expected.key)
    return unmatched <= len(unspelled) and _same_figures(expected, row)


def _same_figures(expected: WorkedRow, row: Row) -> bool:
    held = [*row["values"].values(), *(it for it in row["key"].values() if isinstance(it, str))]
    return all(any(_same(value, each) for each in held) for value in expected.values)


def _same(expected: Scalar | None, given: Any) -> bool:
    if isinstance(expected, int | float) and isinstance(given, int | float):
        whole = isinstance(expected, int) and isinstance(given, int)
        return expected == given or (
            not whole and math.isclose(expected, given, rel_tol=_TOLERANCE, abs_tol=1e-9)
        )
    return not _forms(expected).isdisjoint(_forms(given))


def _forms(part: Any) -> set[str]:
    """A key without its case and punctuation. A month end is also its month, and FY2026 FY26."""
    text = str(part).casefold().removesuffix(".0")
    text = {"true": "1", "false": "0"}.get(text, text)
    text = re.sub(r"\bfy ?(?:20)?(\d\d)\b", r"fy\1", text)
    text = re.sub(r"^(fy\d\d)\W*([qh]\d)$", r"\2\1", text)
    forms = {re.sub(r"\W|_", "", text.removesuffix(" months"))}
    if month_end := re.fullmatch(r"(\d{4})-(\d\d)-(?:2[89]|3[01])", text):
        forms.add(month_end[1] + month_end[2])
    return forms
