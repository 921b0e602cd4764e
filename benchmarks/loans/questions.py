"""`python -m benchmarks eval loans`: questions with worked answers, asked of the real Assistant."""

import tempfile
from collections.abc import Iterator
from contextlib import closing
from itertools import groupby
from pathlib import Path
from typing import Annotated

import typer

from bot.evaluation.answers import GradedAnswer, WorkedQuestion, graded, report
from bot.evaluation.labels import read_labels
from core.assistant import Assistant
from core.settings import HomeSettings
from core.storage.home import Home

QUESTIONS = Path(__file__).parent / "questions"


def evaluate(
    files: Annotated[list[Path] | None, typer.Argument(help="Default: the shipped sets.")] = None,
    misses: Annotated[bool, typer.Option(help="List each question that was not right.")] = False,
) -> None:
    """The shares of answers that are right, refused and wrong.

    A row's `table` names its book. Otherwise the book is the folder named like the file, if there
    is one, or else the public pack.
    """
    for path in files or sorted(QUESTIONS.glob("*.jsonl")):
        print(f"\n{path.name}\n{report(list(results_of(path)), misses=misses)}", flush=True)


def results_of(path: Path) -> Iterator[GradedAnswer]:
    questions = read_labels(path, WorkedQuestion)
    for table, asked in groupby(
        sorted(questions, key=lambda it: it.table or ""), lambda it: it.table
    ):
        files = [path.parent / table] if table else sorted(path.with_suffix("").glob("*"))
        with (
            tempfile.TemporaryDirectory() as folder,
            closing(Home(HomeSettings(home=Path(folder)))) as home,
        ):
            assistant = Assistant(home)
            if files:
                assistant.backends.loans.load(files)
            else:
                assistant.backends.loans.load_pack()
            yield from graded(assistant, asked)
