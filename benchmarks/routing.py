"""`munshi eval routing` and `munshi bench routing`."""

import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from typing import Annotated

import typer

from benchmarks.routing_scores import BOOK, QUESTIONS, RoutingScores, read_rows, score
from core.routing.router import Router

_SETS = {
    "tuned on": ("routing", "threads", "routing_practice", "threads_practice"),
    "held out": ("routing_held_out", "threads_held_out"),
}
_MEASURES = (
    ("route", "Route right", "95%"),
    ("keywords", "  a keyword router", ""),
    ("whole", "Whole reading right", "85%"),
    ("follow_up", "Follow-ups wholly right", "85%"),
    ("named", "Missing condition named", "96%"),
    ("fair", "Fair loan question taken", "90%"),
    ("silence", "Silent to chatter", ""),
)
_START_UP = """
import sys, time
import core.query, core.settings, core.loans.model.vocabulary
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
    sets = (
        {"given": files}
        if files
        else {
            name: [QUESTIONS / f"{stem}.jsonl" for stem in stems] for name, stems in _SETS.items()
        }
    )
    router = Router()
    scored = {
        name: score([turns for path in paths for turns in read_rows(path)], router)
        for name, paths in sets.items()
    }
    for name, scores in scored.items():
        print(f"Misses, {name}: {len(scores.misses)}")
        print("".join(f"  {miss}\n" for miss in scores.misses))
    print(f"{'':26}{'target':>8}" + "".join(f"{name:>22}" for name in scored))
    for measure, label, target in _MEASURES:
        print(
            f"{label:26}{target:>8}" + "".join(f"{_cell(s, measure):>22}" for s in scored.values())
        )


def _cell(scores: RoutingScores, measure: str) -> str:
    if not scores.asked[measure]:
        return "-"
    return f"{scores.share(measure):.1%} ({scores.right[measure]}/{scores.asked[measure]})"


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
