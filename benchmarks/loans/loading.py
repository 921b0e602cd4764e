"""`bench loading`: the memory and time of `munshi load loans`, on a wide book and on a long one."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, NamedTuple

import pyarrow as pa
import pyarrow.csv
import typer

from benchmarks.loans.export import COLUMNS, write_export
from core.errors import MunshiError
from core.loans.ingest.sample import HEADINGS, month_ends
from core.text.prose import aligned

_DUMPED = (
    *("loan_id", "borrower_id", "branch", "product", "fico", "issue_d", "funded_amnt", "int_rate"),
    *("outstanding", "overdue", "dpd", "status", "demand", "collection", "provision"),
)


class LoadCost(NamedTuple):
    seconds: float
    cpu_seconds: float
    gigabytes: float

    def cells(self) -> tuple[str, ...]:
        return f"{self.gigabytes:.2f} GB", f"{self.cpu_seconds:.0f} s", f"{self.seconds:.0f} s"


def bench(
    rows: Annotated[int, typer.Option(min=0, help="Loans of the wide book.")] = 2_260_000,
    loans: Annotated[int, typer.Option(min=0, help="Loans of the monthly book.")] = 1_000_000,
    months: Annotated[int, typer.Option(min=3, max=48)] = 24,
    keep: Annotated[Path | None, typer.Option(help="Leave the loaded homes here.")] = None,
) -> None:
    """Load synthetic books with the real command. The target for each is under 4 GB."""
    with tempfile.TemporaryDirectory() as scratch:
        files, homes = Path(scratch), keep or Path(scratch)
        lines = [
            *(_monthly(files, homes / "monthly", loans, months) if loans else ()),
            *(_wide(files, homes / "wide", rows) if rows else ()),
        ]
    print(aligned([("Load", "Peak memory", "CPU", "Wall"), *lines]))


def _wide(files: Path, home: Path, rows: int) -> Iterator[tuple[str, ...]]:
    write_export(files / "loans.csv", rows)
    yield f"{rows:,} loans by {COLUMNS} columns", *_load(home, files / "loans.csv").cells()


def _monthly(files: Path, home: Path, loans: int, months: int) -> Iterator[tuple[str, ...]]:
    paths, rows = [], 0
    for month in month_ends(loans, months):
        table = pa.Table.from_pandas(month[list(_DUMPED)], preserve_index=False)
        table = table.set_column(
            _DUMPED.index("issue_d"), "issue_d", table["issue_d"].cast("date32")
        )
        paths.append(files / f"dump {month['as_of'].iloc[0]:%d-%m-%Y}.csv")
        pyarrow.csv.write_csv(table.rename_columns([HEADINGS[it] for it in _DUMPED]), paths[-1])
        rows += len(table)
    whole = _load(home, *paths)
    yield f"{loans:,} loans over {months} months, {rows:,} rows", *whole.cells()
    added = _load(home, "--add", paths[-1])
    share = added.cpu_seconds / whole.cpu_seconds
    yield f"Its last month again, with --add: {share:.0%} of that CPU", *added.cells()
    for path in paths:
        path.unlink()


def _load(home: Path, *arguments: Path | str) -> LoadCost:
    print(f"Loading into {home}", file=sys.stderr)
    environment = os.environ | {
        "MUNSHI_HOME": str(home),
        "MUNSHI_DATABASE_URL": f"sqlite:///{home / 'munshi.db'}",
    }
    command = [sys.executable, "-m", "bot", "load", "loans", *map(str, arguments)]
    started = time.perf_counter()
    with subprocess.Popen(command, env=environment, stdout=subprocess.DEVNULL) as process:
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise MunshiError("The benchmark's book did not load.")
    unit = 1 if sys.platform == "darwin" else 1024
    cpu = usage.ru_utime + usage.ru_stime
    cost = LoadCost(time.perf_counter() - started, cpu, usage.ru_maxrss * unit / 1e9)
    print(*cost.cells(), file=sys.stderr)
    return cost
