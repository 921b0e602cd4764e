"""`eval credit` and `bench credit`. Both work in a home of their own."""

import os
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any

from bot.cli.shell import ProgressLine
from core.assistant import Assistant
from core.context import Context
from core.query import PredictQuery
from core.storage.home import Home
from core.text.prose import aligned

if TYPE_CHECKING:
    import pandas as pd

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
_BATCHES = (10_000, 100_000)


def evaluate() -> None:
    """The credit model on later loans than it was trained on, beside its baselines."""
    import numpy as np

    from core.credit.training.fitting import fit
    from core.credit.training.history import TrainingLoans
    from core.credit.training.validation import hold_out, subset_result, validate

    with _scratch() as (_, book):
        loans = TrainingLoans.of(book)
    held_out, later = hold_out(loans)
    trained, tested = loans.where(~held_out), loans.where(held_out)
    model = fit(trained)
    validation = validate(model, trained, tested, later=later)
    typed = [subset_result(model, tested, names) for names in _TYPED_OFTEN]
    random = np.random.default_rng(0)
    drawn = [
        subset_result(model, tested, random.choice(model.fields, size, replace=False).tolist())
        for size in random.integers(2, len(model.fields), _RANDOM_SUBSETS)
    ]
    rows = [
        [r.name, f"{r.auc:.4f}", "" if r.calibration_gap is None else f"{r.calibration_gap:.4f}"]
        for r in (*validation.results, *typed, *validation.baselines)
    ]
    gaps = np.array([each.calibration_gap for each in drawn])
    print(f"{book.source}\nTrained on {validation.trained}; tested on {validation.tested}.\n")
    print(aligned([["", "AUC", "Calibration gap"], *rows]))
    print(
        f"\nOver {len(gaps)} random subsets of the fields the calibration gap has a median of "
        f"{np.median(gaps):.4f} and is at most {gaps.max():.4f}; {(gaps <= 0.02).sum()} are "
        "within 0.02."
    )


def bench() -> None:
    """One decision against a bare XGBoost call, and the memory that a large file takes."""
    from core.credit.decisions.deciding import assess_all
    from core.credit.training.validation import FIVE_FIELDS

    with _scratch() as (assistant, book):
        credit = assistant.backends.credit
        started = time.perf_counter()
        credit.lifecycle.train(force=True)
        training = time.perf_counter() - started
        version, _ = credit.serving()
        frame = book.frame(version.model.fields)
        some = frame.sample(_DECISIONS, random_state=0)
        five, whole = (_features(part) for part in (some[list(FIVE_FIELDS)], some))

        def decide(features: dict[str, Any]) -> object:
            return assess_all(version, credit.policy, [version.reader.read(features)])

        def answer(features: dict[str, Any]) -> object:
            return credit.answer(PredictQuery(features=features), Context())

        bare = _bare_xgboost()
        medians = _median_ms(
            {
                f"Baseline: predict_proba, one row, {_BASELINE_COLUMNS} columns": bare,
                "Decision and reasons, five fields": lambda n: decide(five[n]),
                "Decision and reasons, all fields": lambda n: decide(whole[n]),
                "Whole answer, recorded, five fields": lambda n: answer(five[n]),
                "Whole answer, recorded, all fields": lambda n: answer(whole[n]),
            }
        )
        baseline = next(iter(medians.values()))
        rows = [[name, f"{ms:.2f}", f"{baseline / ms:.1f}"] for name, ms in medians.items()]
        print(f"{book.source}\nTraining and validation took {training:.1f} s.\n")
        print(aligned([["", "Median ms", "Times faster"], *rows]), end="\n\n", flush=True)
        batches = [_batch(assistant.home, frame, size) for size in _BATCHES]
        print(aligned([["munshi score, rows", "Seconds", "Peak MB"], *batches]))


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


def _features(frame: "pd.DataFrame") -> list[dict[str, Any]]:
    return [{str(k): v for k, v in row.dropna().items()} for _, row in frame.iterrows()]


def _bare_xgboost() -> Callable[[int], object]:
    """As many trees, as deep, as the credit model's. Building the row is not timed."""
    import numpy as np
    import pandas as pd
    from xgboost import XGBClassifier

    from core.credit.training.fitting import DEPTH, ROUNDS

    random = np.random.default_rng(0)
    frame = pd.DataFrame(random.normal(size=(2000, _BASELINE_COLUMNS))).add_prefix("column_")
    classifier = XGBClassifier(n_estimators=ROUNDS, max_depth=DEPTH, n_jobs=1)
    classifier.fit(frame, frame.sum(axis=1) > 0)
    rows = [frame.iloc[[number]] for number in range(_DECISIONS)]
    return lambda number: classifier.predict_proba(rows[number])


def _median_ms(calls: dict[str, Callable[[int], object]]) -> dict[str, float]:
    """The calls take turns, so that a busy moment slows them all alike."""
    times: dict[str, list[float]] = {name: [] for name in calls}
    for number in range(_DECISIONS):
        for name, call in calls.items():
            started = time.perf_counter()
            call(number)
            times[name].append(1000 * (time.perf_counter() - started))
    return {name: statistics.median(each) for name, each in times.items()}


def _batch(home: Home, frame: "pd.DataFrame", size: int) -> list[str]:
    import psutil

    path = home.path / "applications.csv"
    frame.sample(size, replace=True, random_state=0).to_csv(path, index=False)
    database = f"sqlite:///{home.path / 'munshi.db'}"
    environment = os.environ | {"MUNSHI_HOME": str(home.path), "MUNSHI_DATABASE_URL": database}
    started, peak = time.perf_counter(), 0
    with psutil.Popen(
        [sys.executable, "-m", "bot", "score", str(path)],
        env=environment,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
    ) as process:
        while process.poll() is None:
            with suppress(psutil.Error):
                peak = max(peak, process.memory_info().rss)
            time.sleep(0.05)
        if process.returncode:
            raise RuntimeError(process.communicate()[1].decode())
    return [f"{size:,}", f"{time.perf_counter() - started:.1f}", f"{peak / 2**20:.0f}"]
