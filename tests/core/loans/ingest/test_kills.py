"""A process killed at any step of a month's load loses nothing, and the load can be run again."""

import os
import subprocess
import sys

import pytest

from tests.core.loans.ingest.exports import ENDS, LONG, csv, month

KILLING = """
import os, pkgutil, signal, sys
from pathlib import Path

import pandas as pd

from core.loans.backend import Loans
from core.loans.ingest import loader
from core.storage.home import Home

folder, steps = Path(sys.argv[1]), sys.argv[2:]


def in_child(work):
    if not (child := os.fork()):
        work(Loans(Home()))
        sys.stdout.flush()
        os._exit(0)
    return os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])


def add(loans, step=None):
    if step:
        owner, _, name = step.rpartition(".")
        owner = pkgutil.resolve_name(owner)
        original = getattr(owner, name)

        def dying(*arguments, **options):
            original(*arguments, **options)
            os.kill(os.getpid(), signal.SIGKILL)

        setattr(owner, name, dying)
    loans.load([folder / "2026-06.csv"], add=True)


def show(loans):
    book = loans.book()
    rows = sum(len(pd.read_parquet(path)) for path in book.snapshot_files.values())
    print(rows, pd.read_parquet(book.loans_file)["outstanding"].sum())


in_child(lambda loans: loans.load([folder / "earlier.csv"]))
for step in steps:
    assert in_child(lambda loans: add(loans, step)) == -signal.SIGKILL, step
    in_child(show)
assert in_child(add) == 0
in_child(show)
"""
BEFORE_THE_SWITCH = (
    "core.loans.ingest.reading.gather",
    "core.loans.ingest.source.spool.Spool.write_parquet",
    "core.loans.ingest.storing.snapshots.write",
    "core.loans.ingest.storing.snapshots.SnapshotWriter._write_loans",
    "core.loans.ingest.loader.BookLoader._finish",
    "core.storage.generations._seal",
)


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
def test_a_kill_after_each_step_leaves_a_whole_book(tmp_path):
    (tmp_path / "earlier.csv").write_text(csv(LONG[LONG["As On Date"] < ENDS[2]]))
    (tmp_path / "2026-06.csv").write_text(csv(month(ENDS[2])))
    steps = [*BEFORE_THE_SWITCH, "core.storage.generations.Generations.switch"]
    shown = subprocess.check_output(
        [sys.executable, "-c", KILLING, tmp_path, *steps],
        env=os.environ | {"MUNSHI_HOME": str(tmp_path / "home")},
        text=True,
    )
    assert shown.splitlines() == ["10 15300.0"] * len(BEFORE_THE_SWITCH) + ["15 15200.0"] * 2
    assert not list(tmp_path.glob("home/**/work"))
