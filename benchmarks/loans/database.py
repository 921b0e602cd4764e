"""The same questions of one book, from its files and from a table that holds the same rows."""

import math
import statistics
import tempfile
from pathlib import Path
from typing import Annotated, Any

import typer

from bot.evaluation.answers import WorkedQuestion
from bot.evaluation.labels import read_labels, share
from core.answer import Answer
from core.assistant import Assistant
from core.context import Context
from core.settings import HomeSettings
from core.storage.home import Home


def evaluate(
    files: Annotated[list[Path] | None, typer.Argument(help="The book, as files.")] = None,
    database: Annotated[str | None, typer.Option(help="The URL of its copy.")] = None,
    table: str = "loans",
    questions: Annotated[Path | None, typer.Option(help='JSON Lines of {"q"}.')] = None,
) -> None:
    """How many answers from a database are the same as DuckDB's, and how much longer they take."""
    if not (files and database and questions):
        print("Skipped: it needs a book's files, --database and --questions.")
        return
    with tempfile.TemporaryDirectory() as folder:
        local, remote = (Assistant(Home(HomeSettings(home=Path(folder, it)))) for it in "ab")
        local.backends.loans.load(files)
        remote.backends.loans.load_table(database, table)
        same, ratios = [], []
        for row in read_labels(questions, WorkedQuestion):
            context = Context(thread=None if row.thread is None else str(row.thread))
            expected, found = (it.ask(row.q, context) for it in (local, remote))
            assert expected and found
            if (
                "answered" not in (expected.status, found.status)
                or "loans" not in found.query.areas
            ):
                continue
            same.append(_agree(_content(expected), _content(found)))
            if not same[-1]:
                print(f"DIFFERENT: {row.q}\n    {expected.summary}\n    {found.summary}")
            if getattr(found.data, "engine", None) == "SQL":
                ratios.append(found.elapsed_ms / expected.elapsed_ms)
    print(f"The same: {share(sum(same), len(same))}")
    ratio = statistics.median(ratios or [math.nan])
    print(f"{len(ratios)} ran in the database, in {ratio:.1f} times DuckDB's time (median).")


def _content(answer: Answer) -> list[Any]:
    data = answer.data.model_dump(mode="json", exclude={"engine"}) if answer.data else None
    return [answer.status, data, *map(_content, answer.sequel)]


def _agree(expected: Any, found: Any) -> bool:
    if isinstance(expected, dict) and isinstance(found, dict):
        return expected.keys() == found.keys() and all(_agree(expected[k], found[k]) for k in found)
    if isinstance(expected, list) and isinstance(found, list):
        return len(expected) == len(found) and all(map(_agree, expected, found))
    if isinstance(expected, float) and isinstance(found, int | float):
        return math.isclose(expected, found, rel_tol=1e-9, abs_tol=1e-9)
    return bool(expected == found)
