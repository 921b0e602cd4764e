"""`bench loans`: loading a large book and slicing it, beside rdflib and pandas."""

import gc
import os
import subprocess
import sys
import tempfile
import time
import timeit
from collections.abc import Callable, Iterator
from contextlib import closing
from functools import partial
from itertools import repeat
from pathlib import Path
from statistics import median
from typing import Annotated

import pandas as pd
import rdflib
import typer

from benchmarks.loans.export import COLUMNS, write_export
from blocks.render import render
from core.assistant import Assistant
from core.context import Context
from core.errors import MunshiError
from core.loans.engine.ontology import PREFIX
from core.loans.engine.results import CohortData
from core.settings import HomeSettings
from core.storage.home import Home
from core.text.prose import aligned

_METRICS = ("default rate", "average income", "average interest rate", "loss rate", "average dti")
_PURPOSES = ("car", "medical", "wedding", "vacation", "credit card", "small business", "moving")
_WARM_UP = 2
_BARE_SPARQL = f"""{PREFIX}SELECT ?grade ?count ?rate ?interest ?amount ?dti ?income WHERE {{
    ?cohort a ex:Cohort ; ex:cohortType "grade" ; ex:grade ?grade ; ex:loanCount ?count ;
        ex:defaultRate ?rate ; ex:avgInterestRate ?interest ; ex:avgLoanAmount ?amount ;
        ex:avgDTI ?dti ; ex:avgIncome ?income }} ORDER BY ?grade"""
_CATEGORIES = ["grade", "term", "purpose", "home_ownership", "addr_state"]
_AVERAGED = ["int_rate", "loan_amnt", "dti", "annual_inc"]

Mask = Callable[[pd.DataFrame], pd.Series]
_SLICES: dict[str, tuple[list[str], Mask]] = {
    "default rate by grade for loans over 10k": (["grade"], lambda f: f["loan_amnt"] > 10_000),
    "default rate by purpose for renters in Texas": (
        ["purpose"],
        lambda f: (f["addr_state"] == "TX") & (f["home_ownership"] == "RENT"),
    ),
    "default rate by grade for income over 200k": (["grade"], lambda f: f["annual_inc"] > 200_000),
    "default rate by term for income between 60k and 61k": (
        ["term"],
        lambda f: f["annual_inc"].between(60_000, 61_000),
    ),
    "default rate by grade, term and purpose with dti under 30": (
        ["grade", "term", "purpose"],
        lambda f: f["dti"] < 30,
    ),
    "top 5 states by average income for grade A or B loans with dti over 20": (
        ["addr_state"],
        lambda f: f["grade"].isin(["A", "B"]) & (f["dti"] > 20),
    ),
}

Line = tuple[str, str, str, str]


def bench(
    rows: Annotated[int, typer.Option(min=10_000, max=10_000_000, help="Loans.")] = 2_260_000,
) -> None:
    """Load a synthetic book into a scratch home, and time its answers."""
    with tempfile.TemporaryDirectory() as scratch:
        lines = _loading(Path(scratch), rows)
        settings = HomeSettings(home=Path(scratch) / str(rows), database_url=None)
        with closing(Home(settings)) as home:
            assistant = Assistant(home)
            lines += [*_precomputed(assistant), *_slices(assistant)]
    print(aligned([("Measure", "Munshi", "Baseline", "Result"), *lines], labels=4))


def _loading(scratch: Path, rows: int) -> list[Line]:
    (quarter, _), (whole, peak) = _load(scratch, rows // 4), _load(scratch, rows)
    return [
        (f"Load {rows:,} x {COLUMNS}, peak memory", f"{peak:.2f} GB", "", "target: under 4 GB"),
        (
            "Load and train, beside a quarter of the rows",
            f"{whole:.1f} s",
            f"{quarter:.1f} s",
            f"{whole / quarter:.1f}x the time for 4x the rows",
        ),
    ]


def _load(scratch: Path, rows: int) -> tuple[float, float]:
    """The real command's seconds and peak gigabytes."""
    export = scratch / "loans.csv"
    print(f"Writing and loading {rows:,} loans", file=sys.stderr)
    write_export(export, rows)
    environment = os.environ | {
        "MUNSHI_HOME": str(scratch / str(rows)),
        "MUNSHI_DATABASE_URL": f"sqlite:///{scratch / str(rows) / 'munshi.db'}",
    }
    command = [sys.executable, "-m", "bot", "load", "loans", str(export)]
    started = time.perf_counter()
    with subprocess.Popen(command, env=environment, stdout=subprocess.DEVNULL) as process:
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise MunshiError("The benchmark's book did not load.")
    unit = 1 if sys.platform == "darwin" else 1024
    return time.perf_counter() - started, usage.ru_maxrss * unit / 1e9


def _precomputed(assistant: Assistant) -> list[Line]:
    graph = rdflib.Graph()
    for document in assistant.backends.loans.turtle():
        if b'ex:cohortType "grade";' in document:  # the least that the query needs
            graph.parse(data=document, format="turtle")
    questions: dict[str, Iterator[str]] = {
        "new question": (f"{m} by grade for {p} loans" for m in _METRICS for p in _PURPOSES),
        "asked before": repeat("What is the default rate by grade?"),
    }
    lines = []
    for kind, texts in questions.items():
        ours, theirs = _race(
            partial(_answer, assistant, texts, "SPARQL"),
            lambda: len(graph.query(_BARE_SPARQL)),
            rounds=len(_METRICS) * len(_PURPOSES) - _WARM_UP,
        )
        lines.append(_line(f"Precomputed, {kind}, beside rdflib", ours, theirs, target=5))
    return lines


def _slices(assistant: Assistant) -> list[Line]:
    book = assistant.backends.loans.book()
    assert book is not None
    frame = book.frame([*_CATEGORIES, *_AVERAGED, "finished", "defaulted"])
    frame = frame.astype(dict.fromkeys(_CATEGORIES, "category"))
    figures = dict.fromkeys(_AVERAGED, "mean") | {"finished": "sum", "defaulted": "sum"}

    def bare(keys: list[str], mask: Mask) -> int:
        return len(frame[mask(frame)].groupby(keys, observed=True).agg(figures))

    lines = []
    for question, (keys, mask) in _SLICES.items():
        ask = partial(_answer, assistant, repeat(question), "SQL")
        ours, theirs = _race(ask, partial(bare, keys, mask), rounds=9)
        lines.append(_line(f"“{question}”, beside pandas", ours, theirs, target=1))
    return lines


def _answer(assistant: Assistant, questions: Iterator[str], engine: str) -> int:
    """From text to blocks."""
    question = next(questions)
    answer = assistant.ask(question, Context())
    if not (answer and isinstance(answer.data, CohortData) and answer.data.engine == engine):
        raise MunshiError(f"The benchmark's “{question}” was not answered through {engine}.")
    return len(render(answer).blocks)


def _race(ours: Callable[[], int], theirs: Callable[[], int], rounds: int) -> tuple[float, float]:
    """The median milliseconds of each, once warm."""
    return _time(ours, rounds), _time(theirs, rounds)


def _time(run: Callable[[], int], rounds: int) -> float:
    return 1000 * median(
        timeit.repeat(run, gc.enable, number=1, repeat=_WARM_UP + rounds)[_WARM_UP:]
    )


def _line(measure: str, ours: float, theirs: float, *, target: int) -> Line:
    result = f"{theirs / ours:.1f}x as fast (target: {target}x)"
    return measure, f"{ours:.2f} ms", f"{theirs:.2f} ms", result
