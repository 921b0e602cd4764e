"""What adding one judgment costs as the library grows, and whether readers notice."""

import os
import subprocess
import sys
import time
from contextlib import closing
from itertools import cycle
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import Annotated

import typer

from core.context import Context
from core.law.cases.analysis.findings import with_findings
from core.law.cases.backend import Cases
from core.law.cases.judgment import Judgment
from core.law.cases.reading.pack import build_judgments
from core.query import CaseSearchQuery
from core.settings import HomeSettings
from core.storage.home import Home

_RUNS = 3
_QUESTION = CaseSearchQuery(text="delay in filing the complaint")
_LOAD = """
import re, sys
from bot.cli.main import main
try:
    main()
finally:
    print(re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1], file=sys.stderr)
"""


def bench(size: Annotated[int, typer.Option(help="The smaller library.")] = 284) -> None:
    """`munshi load cases` of one file, into copies of BUILD's judgments, without vectors."""
    os.environ["MUNSHI_ENCODER"] = "none"
    with closing(Home()) as own:
        read = [with_findings(judgment) for judgment in build_judgments(own.packs)[:size]]
    source, rows = cycle(read), []
    with TemporaryDirectory(prefix="munshi-") as name:
        folder = Path(name)
        settings = HomeSettings(home=folder / "home", database_url=None)
        with closing(Home(settings)) as home:
            cases, held = Cases(home), 0
            for wanted in (size, 10 * size):
                batch = [next(source).but(case_id=f"copy_{n}") for n in range(held, wanted)]
                cases.indexer.writer.store(batch, "own")
                cases.views.update()
                held = wanted
                runs = [_add(cases, folder, f"new_{held}_{n}", read[n]) for n in range(_RUNS)]
                rows.append([median(column) for column in zip(*runs, strict=True)])
    print(f"\n{'Adding one judgment to':32}{size:>10,}{10 * size:>10,}{'ratio':>8}")
    names = (
        "CPU seconds (target 1.5)",
        "Peak MB (target 1.5)",
        "Wall seconds",
        "A search meanwhile, median s",
        "  the slowest, s",
    )
    for label, small, large in zip(names, *rows, strict=True):
        print(f"{label:32}{small:10.2f}{large:10.2f}{large / small:8.2f}")


def _add(cases: Cases, folder: Path, name: str, judgment: Judgment) -> tuple[float, ...]:
    file = folder / f"{name}.tsv"
    file.write_text("".join(f"{s.text}\t{s.role}\n" for s in judgment.sentences), "utf-8")
    environment = {k: v for k, v in os.environ.items() if k != "MUNSHI_DATABASE_URL"}
    searches = []
    cases.answer(_QUESTION, Context())
    before, started = os.times(), time.perf_counter()
    with subprocess.Popen(
        [sys.executable, "-c", _LOAD, "load", "cases", file],
        env=environment | {"MUNSHI_HOME": str(folder / "home")},
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        text=True,
    ) as load:
        while load.poll() is None:
            asked = time.perf_counter()
            cases.answer(_QUESTION, Context())
            searches.append(time.perf_counter() - asked)
            time.sleep(0.3)
        errors = load.communicate()[1]
    if load.returncode:
        raise RuntimeError(errors)
    wall, after = time.perf_counter() - started, os.times()
    cpu = (
        after.children_user + after.children_system - before.children_user - before.children_system
    )
    return cpu, int(errors.split()[-1]) / 1024, wall, median(searches), max(searches)
