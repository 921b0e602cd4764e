"""`bench library`: how soon a pull answers, and what one more Act costs."""

import json
import statistics
import tempfile
import time
from collections.abc import Callable
from contextlib import closing
from functools import partial
from pathlib import Path

from core.datasets.loadable import LawPack
from core.law.statutes.backend import Statutes
from core.query import StatuteQuery
from core.settings import HomeSettings
from core.storage.home import Home

_PULLS: dict[LawPack, tuple[str, str]] = {
    "statutes": ("time to set aside an arbitral award", "60"),
    "regulations": ("last date for a creditor's proof of claim in CIRP", ""),
    "acts": ("duties of the foreman of a chit", "240"),
}
_ADDED_SECTIONS = 100
_ADDITIONS = 3


def bench() -> None:
    """Pull the packs of law into a throwaway home, and add an Act to it and to an empty one."""
    with tempfile.TemporaryDirectory() as scratch:
        measure(Path(scratch))


def measure(folder: Path) -> None:
    with closing(Home(HomeSettings(home=folder / "full"))) as home:
        full = Statutes(home)
        print(f"{'to a keyword answer':24}{'seconds':>9}{'of CPU':>9}{'target':>9}")
        started, cpu_started = time.perf_counter(), time.process_time()
        for pack, (question, target) in _PULLS.items():
            full.load_pack(pack=pack)
            found = full.answer(StatuteQuery(text=question)).items
            wall, cpu = time.perf_counter() - started, time.process_time() - cpu_started
            print(f"{pack:24}{wall:9.0f}{cpu:9.0f}{target:>9}{'' if found else '  found nothing'}")
        print(full.holding().summary)
        to_full = _cost_of_adding(full, folder)
    with closing(Home(HomeSettings(home=folder / "empty"))) as home:
        to_empty = _cost_of_adding(Statutes(home), folder)
    print(
        f"Adding an Act of {_ADDED_SECTIONS} sections takes {to_full:.2f} s of CPU, "
        f"{to_full / to_empty:.1f} times what it takes in an empty home."
    )


def _cost_of_adding(statutes: Statutes, folder: Path) -> float:
    costs = []
    for year in range(2001, 2001 + _ADDITIONS):
        sections = [
            {"section": n, "text": f"Subject to section 1, a lender shall weigh lot {n}. " * 12}
            for n in range(1, _ADDED_SECTIONS + 1)
        ]
        path = folder / "act.json"
        path.write_text(json.dumps({"act": f"Seed Lenders Act, {year}", "sections": sections}))
        costs.append(_cpu_seconds(partial(statutes.load, [path])))
    return statistics.median(costs)


def _cpu_seconds(work: Callable[[], object]) -> float:
    started = time.process_time()
    work()
    return time.process_time() - started
