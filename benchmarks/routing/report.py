"""`python -m benchmarks eval routing` and `python -m benchmarks bench routing`."""

import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from typing import Annotated

import typer

from benchmarks.routing.labelled import BOOK, QUESTIONS, SETS, labelled_set, score
from bot.evaluation.labels import share
from bot.evaluation.routing import MEASURES, read_rows
from core.routing.router import Router

_LABELS = MEASURES | {"keywords": "Route right, by keywords"}
_TARGETS = {"route": "95%", "whole": "85%", "follow_up": "85%", "named": "96%", "fair": "90%"}
_START_UP = """
import sys, time
import core.query, core.settings, core.loans.model.semantic
core.query.CohortQuery(), core.query.Reading(query=core.query.HelpQuery())
started = time.process_time()
from core.routing.router import Router
Router().read("default rate by grade in Texas")
print(time.process_time() - started, "torch" in sys.modules)
"""


def evaluate(
    files: Annotated[
        list[Path] | None, typer.Argument(help="Labelled messages of your own, as JSON Lines.")
    ] = None,
) -> None:
    """How often messages and follow-ups are read rightly, and which are not."""
    if files:
        sets = {"given": [turns for path in files for turns in read_rows(path)]}
    else:
        sets = {name: labelled_set(name) for name in SETS}
    router = Router()
    scored = {name: score(conversations, router) for name, conversations in sets.items()}
    for name, scores in scored.items():
        print(f"Misses, {name}: {len(scores.misses)}")
        print("".join(f"  {miss}\n" for miss in scores.misses))
    print(f"{'':26}{'target':>8}" + "".join(f"{name:>22}" for name in scored))
    for measure, label in _LABELS.items():
        cells = (share(each.right[measure], each.asked[measure]) for each in scored.values())
        print(f"{label:26}{_TARGETS.get(measure, ''):>8}" + "".join(f"{c:>22}" for c in cells))


def bench() -> None:
    """The time to read a question, beside that of embedding it as an embedding router would."""
    router = Router()
    rows = [turns[0] for turns in read_rows(QUESTIONS / "routing.jsonl")]
    groups = {
        "Loan book question": [row["q"] for row in rows if row["route"] == "cohort"],
        "Application": [row["q"] for row in rows if row["route"] == "predict"],
        "Legal question": [
            row["q"] for row in rows if row["route"].startswith(("statute", "case"))
        ],
        "12,000 characters": [("default rate for loans of 10k to teachers, " * 300)[:12_000]],
    }
    timed = {
        name: _times(lambda text: router.read(text, book=BOOK), texts)
        for name, texts in groups.items()
    }
    baseline = statistics.median(_embedding_times(groups["Loan book question"]))
    print(f"{'':22}{'median ms':>10}{'p99 ms':>10}{'of baseline':>13}")
    print(f"{'Baseline: embed it':22}{baseline:>10.2f}")
    for name, times in timed.items():
        median, slow = statistics.median(times), sorted(times)[len(times) * 99 // 100]
        print(f"{name:22}{median:>10.2f}{slow:>10.2f}{median / baseline:>12.2f}x")
    seconds, torch = subprocess.check_output([sys.executable, "-c", _START_UP], text=True).split()
    print(f"Import and first question: {float(seconds) * 1000:.0f} ms. PyTorch loaded: {torch}.")


def _embedding_times(texts: list[str]) -> list[float]:
    from core.storage.home import Home

    with closing(Home()) as home:
        return _times(lambda text: home.search.encoder.embed_queries([text]), texts, rounds=2)


def _times(call: Callable[[str], object], texts: list[str], rounds: int = 10) -> list[float]:
    """In milliseconds of CPU, after one round to warm up."""
    times = []
    for text in texts * (rounds + 1):
        started = time.process_time()
        call(text)
        times.append((time.process_time() - started) * 1000)
    return times[len(texts) :]
