"""`eval statutes` and `bench statutes`, on the public Acts."""

import statistics
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Annotated

import numpy as np
import typer

from benchmarks.statutes.labelled import FOLDER, public_acts, read_questions
from benchmarks.statutes.recovery import PRACTICE, read_recovery_questions
from blocks.render import render
from bot.cli.shell import ProgressLine
from bot.evaluation.statutes import LabelledQuestion, first_right, miss, rank, result
from core.answer import Answer
from core.context import Context
from core.law.citations import core_codes
from core.law.statutes.library.snapshot import StatuteLibrary
from core.law.statutes.search.vectors import PassageVectors
from core.query import StatuteQuery
from core.retrieval.encoder import Encoder
from core.retrieval.runtimes import TorchRuntime
from core.retrieval.settings import SearchSettings

_SETS = {
    "held out": ("statutes_heldout.jsonl",),
    "tuned on": ("statutes.jsonl", "statutes_dev.jsonl", "statutes_uncovered.jsonl"),
}
_BASELINE_DEPTH = 10
_BASELINE_THRESHOLD = 0.5


def evaluate(
    questions: Annotated[
        Path | None, typer.Argument(help="JSON Lines of q, intent, gold and style.")
    ] = None,
    misses: Annotated[bool, typer.Option(help="List each question that went wrong.")] = False,
) -> None:
    """Statute search by wording, its intents and its refusals, beside whole-section search."""
    sets = {questions.name: read_questions(questions)} if questions else _built_in()
    with public_acts() as assistant:
        statutes = assistant.backends.statutes
        baseline = _WholeSections(statutes.corpus.snapshot(), assistant.home.search.encoder)
        for name, rows in sets.items():
            answers = [statutes.answer(StatuteQuery(text=row.q)) for row in rows]
            print(f"\n{name}: {len(rows)} questions")
            _print_scores(rows, answers, [baseline.search(row) for row in rows])
            if misses:
                print(*filter(None, map(miss, rows, answers)), sep="\n")


def bench() -> None:
    """A whole statute answer, against a bare fp32 embedding and one Chroma query."""
    texts = [row.q for row in read_recovery_questions(PRACTICE)[::5] if row.gold]
    with public_acts() as assistant:
        search = assistant.home.search
        fp32 = TorchRuntime(search.encoder.model.name, threads=SearchSettings().encoder_threads)
        space = PassageVectors(assistant.home).space

        def bare(text: str) -> object:
            vector = fp32.encode([text], None)[0, : search.encoder.model.dimensions]
            return search.statute_store.query(space, vector, limit=5, where={"tier": ["shelf"]})

        def whole(text: str) -> object:
            answer = assistant.ask(text, Context(), job="law")
            return answer and render(answer)

        timed: dict[str, Callable[[str], object]] = {
            "fp32 embedding + one Chroma query": bare,
            "whole answer, from text to blocks": whole,
        }
        times: dict[str, list[float]] = {name: [] for name in timed}
        for run in timed.values():
            run(texts[0])
        # Each is asked once, so that no cache has met it, and in turns,
        # so that both feel the same load on the machine.
        for text in texts[1:]:
            for name, run in timed.items():
                started = time.perf_counter()
                run(text)
                times[name].append((time.perf_counter() - started) * 1000)
    print(f"{'':36}{'median ms':>10}{'p95 ms':>10}")
    for name, taken in times.items():
        print(f"{name:36}{statistics.median(taken):10.1f}{np.percentile(taken, 95):10.1f}")
    floor, answer = (statistics.median(taken) for taken in times.values())
    print(f"Ratio of medians: {answer / floor:.2f} (target: at most 10), {len(texts)} questions")


class _WholeSections:
    """The baseline: a vector for each section of the core Acts, whose cosine is the relevance."""

    def __init__(self, snapshot: StatuteLibrary, encoder: Encoder) -> None:
        self._snapshot = snapshot
        self._encoder = encoder
        self._provisions = [
            provision
            for code in core_codes()
            for provision in snapshot.provisions_of(code)
            if not provision.repealed
        ]
        texts = [f"{provision.title}. {provision.text}" for provision in self._provisions]
        self._vectors = encoder.embed_documents(texts, ProgressLine(), task="Baseline")

    def search(self, row: LabelledQuestion) -> tuple[int | None, bool]:
        """The rank of the first right section, and whether the question would be declined."""
        cosines = self._vectors @ self._encoder.embed_queries([row.q])[0]
        keys = [self._provisions[n].key for n in np.argsort(-cosines)[:_BASELINE_DEPTH]]
        places = [{key, *(twin.key for twin in self._snapshot.equivalents(*key))} for key in keys]
        return first_right(row, places), bool(cosines.max() < _BASELINE_THRESHOLD)


def _built_in() -> dict[str, list[LabelledQuestion]]:
    return {
        name: [row for file in files for row in read_questions(FOLDER / file)]
        for name, files in _SETS.items()
    }


def _print_scores(
    rows: Sequence[LabelledQuestion],
    answers: Sequence[Answer],
    baseline: Sequence[tuple[int | None, bool]],
) -> None:
    def line(name: str, ours: Sequence[float], theirs: Sequence[float], target: str = "") -> None:
        if ours:
            other = f"{statistics.fmean(theirs):.2f}" if theirs else ""
            print(f"{name:28}{len(ours):5}{statistics.fmean(ours):10.2f}{other:>10}{target:>10}")

    print(f"{'':28}{'n':>5}{'Munshi':>10}{'baseline':>10}{'target':>10}")
    answerable = [n for n, row in enumerate(rows) if row.gold]
    for style in ("all", *sorted({rows[n].style for n in answerable} - {""})):
        chosen = [n for n in answerable if style in ("all", rows[n].style)]
        both = [rank(rows[n], answers[n]) for n in chosen], [baseline[n][0] for n in chosen]
        hits = ([float(0 < (place or 0) <= 3) for place in ranks] for ranks in both)
        reciprocals = ([1 / place if place else 0.0 for place in ranks] for ranks in both)
        line(f"hit@3, {style}", next(hits), next(hits), "≥ 0.90" * (style == "all"))
        line(f"MRR, {style}", next(reciprocals), next(reciprocals), "≥ 0.70" * (style == "all"))
    intents = [result(a).intent == row.intent for row, a in zip(rows, answers, strict=True)]
    line("intent right", intents, [], "≥ 0.88")
    for name, has_gold, target in (
        ("unanswerable", False, "≥ 0.70"),
        ("answerable", True, "≤ 0.12"),
    ):
        chosen = [n for n, row in enumerate(rows) if bool(row.gold) == has_gold]
        declined = [answers[n].status == "not_found" for n in chosen]
        line(f"declined, {name}", declined, [baseline[n][1] for n in chosen], target)
