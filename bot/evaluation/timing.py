"""Times answers on the loaded data. No credit decision is recorded."""

import time
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import cycle, islice
from statistics import median, quantiles

from blocks.render import render
from core.assistant import Assistant
from core.context import Context
from core.query import PredictQuery
from core.text.prose import aligned, counted

_FEWEST_TIMINGS = 30
_HEAD = ["", "Questions", "First pass ms", "Median ms", "p95 ms"]


def answer_times(assistant: Assistant, groups: Mapping[str, Sequence[str]]) -> str:
    """From text to Slack's blocks."""
    return _table(partial(_answer, assistant), groups)


def reading_times(assistant: Assistant, groups: Mapping[str, Sequence[str]]) -> str:
    """From text to a query."""
    return _table(lambda text: assistant.read(text, Context()), groups)


def times_under_load(assistant: Assistant, texts: Sequence[str], count: int, threads: int) -> str:
    timed = partial(_milliseconds, partial(_answer, assistant))
    for text in texts:
        timed(text)
    rows = [["", "Answers a second", "Median ms", "p95 ms"]]
    for workers in sorted({1, threads}):
        started = time.perf_counter()
        with ThreadPoolExecutor(workers) as pool:
            times = list(pool.map(timed, islice(cycle(texts), count)))
        rate = count / (time.perf_counter() - started)
        rows.append([counted(workers, "thread"), f"{rate:.1f}", *_spread(times)])
    return aligned(rows)


def _answer(assistant: Assistant, text: str) -> None:
    reading = assistant.read(text, Context())
    assert reading is not None  # an addressed question is always read
    if isinstance(reading.query, PredictQuery):
        # A real answer would go into the record of decisions, and count towards drift.
        assistant.backends.credit.assess(reading.query.features)
    else:
        render(assistant.respond(reading, Context(), question=text))


def _table(call: Callable[[str], object], groups: Mapping[str, Sequence[str]]) -> str:
    """The first pass loads models and fills caches, so its mean is shown apart."""
    rows = [_HEAD]
    for name, texts in groups.items():
        first = [_milliseconds(call, text) for text in texts]
        repeated = islice(cycle(texts), max(len(texts), _FEWEST_TIMINGS))
        warm = [_milliseconds(call, text) for text in repeated]
        rows.append([name, f"{len(texts):,}", f"{sum(first) / len(first):.1f}", *_spread(warm)])
    return aligned(rows)


def _milliseconds(call: Callable[[str], object], text: str) -> float:
    started = time.perf_counter()
    call(text)
    return (time.perf_counter() - started) * 1000


def _spread(times: Sequence[float]) -> list[str]:
    return [f"{median(times):.1f}", f"{quantiles(times, n=20, method='inclusive')[-1]:.1f}"]
