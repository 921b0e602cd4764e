"""Questions with dates, scored by the first date of the answer."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import closing
from datetime import date
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated, Literal

import typer

from bot.evaluation.labels import read_labels
from core.assistant import Assistant
from core.context import Context
from core.law.deadlines.results import DeadlineResult
from core.settings import HomeSettings
from core.storage.home import Home
from core.value import Value

PRACTICE = Path(__file__).with_name("practice.jsonl")
DateMark = Literal["right", "no date", "wrong"]


class DatedQuestion(Value, extra="ignore"):
    q: str
    thread: str | int | None = None
    """Rows that share one follow up on each other."""
    dates: tuple[date, ...]
    """Any of them is right. With none, it is right to give no date."""


def marks(assistant: Assistant, rows: Sequence[DatedQuestion]) -> Iterator[tuple[DateMark, str]]:
    for number, row in enumerate(rows):
        answer = assistant.ask(row.q, Context(thread=f"{row.thread or number}"))
        assert answer is not None
        result = answer.data
        given = result.deadlines[0].date if isinstance(result, DeadlineResult) else None
        right = given in row.dates if given else not row.dates
        told = f"{row.q} | wanted {', '.join(map(str, row.dates))} | {given} | {answer.read_as}"
        yield "right" if right else "wrong" if given else "no date", told


def evaluate(
    questions: Annotated[Path, typer.Argument(help="JSON Lines of q, thread, dates.")] = PRACTICE,
    misses: Annotated[bool, typer.Option(help="List each question that went wrong.")] = False,
) -> None:
    """Dated questions: the right date, no date, or a wrong one."""
    rows = read_labels(questions, DatedQuestion)
    # The dates come from the rules, so the built-in samples are enough.
    with TemporaryDirectory() as folder:
        settings = HomeSettings(home=Path(folder), data_mirror=None, cache_dir=None, offline=True)
        with closing(Home(settings)) as home:
            marked = list(marks(Assistant(home), rows))
    for mark, total in Counter(mark for mark, _ in marked).items():
        print(f"{mark:10}{total:4} of {len(rows)}")
    for mark, told in marked if misses else ():
        if mark != "right":
            print(f"[{mark}] {told}")
