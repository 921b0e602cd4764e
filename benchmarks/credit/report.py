"""`eval credit` and `bench credit`. Both work in a home of their own."""

import os
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Annotated, Any

import numpy as np
import pandas as pd
import psutil
import typer
from xgboost import XGBClassifier

from benchmarks.credit.scoring_sets import SETS, measure
from bot.cli.shell import ProgressLine
from core.assistant import Assistant
from core.context import Context
from core.credit.model.card import Result
from core.credit.model.fields import role_fields
from core.credit.settings import CreditSettings
from core.credit.training.fitting import GENTLE, fit
from core.credit.training.history import training_set
from core.credit.training.splits import splits
from core.credit.training.validation import FIVE_FIELDS, result, subset_scores
from core.errors import InputError
from core.query import PredictQuery
from core.settings import HomeSettings
from core.storage.home import Home
from core.text.prose import aligned

if TYPE_CHECKING:
    from core.loans.model.book import Book

_TYPED_OFTEN = (
    ("loan_amnt", "grade"),
    ("loan_amnt", "annual_inc"),
    ("loan_amnt", "int_rate"),
    ("loan_amnt", "term", "annual_inc", "purpose"),
)
_RANDOM_SUBSETS = 100
_DECISIONS = 300
_BASELINE_COLUMNS = 134
_BATCHES = (10_000, 100_000, 300_000)


def evaluate(
    sets: Annotated[
        list[str] | None, typer.Argument(help=f"Instead, any of: {', '.join(SETS)}.")
    ] = None,
) -> None:
    """The credit model on later loans than it was trained on, or on public scoring data sets."""
    if sets:
        return _evaluate_sets(sets)
    with _scratch() as (assistant, book):
        validation = assistant.backends.credit.serving().card.validation
        data = training_set(book, CreditSettings())
    (held_out,) = splits(data.loans).tested
    tested = data.loans.where(held_out)
    model = fit(data.loans.where(~held_out), data.fields, data.free, GENTLE)

    def of(names: Sequence[str]) -> Result:
        name, probability = subset_scores(model, tested, names)
        return result(name, tested.defaulted, probability)

    random = np.random.default_rng(0)
    sizes = random.integers(2, len(model.fields), _RANDOM_SUBSETS)
    drawn = [of(random.choice(model.fields, size, replace=False).tolist()) for size in sizes]
    rows = [
        [r.name, f"{r.auc:.4f}", "" if r.calibration_gap is None else f"{r.calibration_gap:.4f}"]
        for r in (*validation.results, *map(of, _TYPED_OFTEN), *validation.baselines)
    ]
    gaps = np.array([each.calibration_gap for each in drawn])
    print(f"{book.source}\nTrained on {validation.trained}; tested on {validation.tested}.\n")
    print(aligned([["", "AUC", "Calibration gap"], *rows]))
    print(
        f"\nOver {len(gaps)} random subsets of the fields the calibration gap has a median of "
        f"{np.median(gaps):.4f} and is at most {gaps.max():.4f}; {(gaps <= 0.02).sum()} are "
        "within 0.02."
    )


def _evaluate_sets(names: list[str]) -> None:
    mirror = HomeSettings().data_mirror
    if mirror is None or not set(names) <= SETS.keys():
        raise InputError(f"Set MUNSHI_DATA_MIRROR, and name any of: {', '.join(SETS)}.")
    for name in names:
        figures = measure(SETS[name], SETS[name].read(mirror / SETS[name].path))
        print(name, *(f"  {label}: {value}" for label, value in figures.items() if value), sep="\n")


def bench(
    released: Annotated[
        Path | None, typer.Option(help="A checkout of an earlier release, to score the same file.")
    ] = None,
) -> None:
    """One decision against a bare XGBoost call, and the time and memory of `munshi score`."""
    with _scratch() as (assistant, book):
        credit = assistant.backends.credit
        underwriter = credit.underwriter(credit.serving())
        frame = book.frame([it for it in underwriter.model.fields if it in role_fields()])
        some = frame.sample(_DECISIONS, random_state=0)
        five = _features(some[list(FIVE_FIELDS)])

        def decide(number: int) -> object:
            return underwriter.assess([underwriter.version.reader.read(five[number]).given]).reasons

        medians = _median_ms(
            {
                f"Baseline: predict_proba, one row, {_BASELINE_COLUMNS} columns": _bare_xgboost(),
                "Decision, rules and reasons": decide,
                "Whole answer, recorded": lambda number: credit.answer(
                    PredictQuery(features=five[number]), Context()
                ),
            }
        )
        baseline = next(iter(medians.values()))
        rows = [[name, f"{ms:.2f}", f"{baseline / ms:.1f}"] for name, ms in medians.items()]
        print(aligned([[book.source, "Median CPU ms", "Times faster"], *rows]), end="\n\n")
        _batches(assistant.home, frame, released)


def _batches(home: Home, frame: pd.DataFrame, released: Path | None) -> None:
    runs = [("This", Path(__file__).parents[2], home.path, size) for size in _BATCHES]
    if released:
        _munshi(released, home.path / "released", home.cache, "pull", "loans")
        runs.append(("Released", released, home.path / "released", _BATCHES[1]))
    rows = []
    for name, code, folder, size in runs:
        path = home.path / f"applications-{size}.csv"
        frame.sample(size, replace=True, random_state=0).to_csv(path, index=False)
        seconds, megabytes = _munshi(code, folder, home.cache, "score", str(path))
        rows.append([name, f"{size:,}", f"{seconds:.1f}", f"{megabytes:.0f}"])
    print(aligned([["munshi score", "Rows", "CPU seconds", "Peak MB"], *rows]))


def _munshi(code: Path, home: Path, cache: Path, *arguments: str) -> tuple[float, float]:
    """The CPU seconds and the peak megabytes of one command."""
    settings = {"MUNSHI_HOME": home, "MUNSHI_CACHE_DIR": cache, "PYTHONPATH": code}
    environment = os.environ | {name: str(path) for name, path in settings.items()}
    environment.pop("MUNSHI_DATABASE_URL", None)
    command, peak, seconds = [sys.executable, "-m", "bot", *arguments], 0, 0.0
    with psutil.Popen(
        command, cwd=code, env=environment, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE
    ) as process:
        while process.poll() is None:
            with suppress(psutil.Error):
                peak, seconds = max(peak, process.memory_info().rss), sum(process.cpu_times()[:2])
            time.sleep(0.02)
        if process.returncode:
            raise RuntimeError(process.communicate()[1].decode())
    return seconds, peak / 2**20


@contextmanager
def _scratch() -> Iterator[tuple[Assistant, "Book"]]:
    """The public book if it can be had, else the sample."""
    real = Home()
    with TemporaryDirectory(prefix="munshi-") as folder:
        changes = {"home": Path(folder), "cache_dir": real.cache, "database_url": None}
        with closing(Home(real.settings.model_copy(update=changes))) as home:
            assistant = Assistant(home)
            assistant.library.ensure("loans", ProgressLine())
            book = assistant.backends.loans.book()
            assert book is not None
            yield assistant, book


def _features(frame: pd.DataFrame) -> list[dict[str, Any]]:
    return [{str(k): v for k, v in row.dropna().items()} for _, row in frame.iterrows()]


def _bare_xgboost() -> Callable[[int], object]:
    """As many trees, as deep, as the credit model's. Building the row is not timed."""
    random = np.random.default_rng(0)
    frame = pd.DataFrame(random.normal(size=(2000, _BASELINE_COLUMNS))).add_prefix("column_")
    classifier = XGBClassifier(n_estimators=GENTLE.rounds, max_depth=GENTLE.depth, n_jobs=1)
    classifier.fit(frame, frame.sum(axis=1) > 0)
    rows = [frame.iloc[[number]] for number in range(_DECISIONS)]
    return lambda number: classifier.predict_proba(rows[number])


def _median_ms(calls: dict[str, Callable[[int], object]]) -> dict[str, float]:
    """The calls take turns, so that a busy moment slows them all alike."""
    times: dict[str, list[float]] = {name: [] for name in calls}
    for number in range(_DECISIONS):
        for name, call in calls.items():
            started = time.process_time()
            call(number)
            times[name].append(1000 * (time.process_time() - started))
    return {name: statistics.median(each) for name, each in times.items()}
