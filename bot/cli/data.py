"""`munshi pull`, `load` and `index`: getting data in."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from bot.cli.shell import ProgressLine, opened
from core.datasets.loadable import PACKS, Pack


class PackName(StrEnum):
    loans = "loans"
    statutes = "statutes"
    cases = "cases"


Packs = Annotated[list[PackName] | None, typer.Argument(help="All three, if none is named.")]


def pull(packs: Packs = None) -> None:
    """Get, check and index the public packs. An interrupted pull resumes."""
    with opened() as assistant:
        for pack in _chosen(packs):
            print(*assistant.library.pull(pack, ProgressLine()).lines, sep="\n")


Add = Annotated[bool, typer.Option("--add", help="Add the files to the loan book, as snapshots.")]


def load(pack: PackName, paths: list[Path], add: Add = False) -> None:
    """Load your own files or folders. Loans replace the book and retrain; the others add."""
    with opened() as assistant:
        report = assistant.library.load(pack.value, paths, ProgressLine(), add=add)
        print(*report.lines, sep="\n")


def index(packs: Packs = None) -> None:
    """Finish or rebuild the indexes and the model from what is stored."""
    with opened() as assistant:
        for pack in _chosen(packs):
            holding = assistant.backends.holder(pack).holding()
            empty = holding.origin == "empty"
            lines = () if empty else assistant.library.derive(pack, ProgressLine())
            print(f"{pack}: {holding.summary}", *lines, sep="\n")


def _chosen(packs: list[PackName] | None) -> list[Pack]:
    return [pack for pack in PACKS if not packs or pack in packs]
