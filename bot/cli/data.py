"""`munshi pull`, `load` and `index`: getting data in."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from bot.cli.shell import ProgressLine, opened
from core.datasets.loadable import PACKS, LawPack, Pack
from core.errors import InputError

ORDERS_TERMS = """\
The orders pack is Nyaaya's copy, of 2018, of the Orders of the Code of Civil Procedure and the
Schedule of the Limitation Act. It is licensed CC BY-NC-SA 4.0: credit Nyaaya, make no commercial
use of it, and share any adaptation on the same terms. Use in a lender's business may well be
commercial. The terms: https://creativecommons.org/licenses/by-nc-sa/4.0/
To take it out again: munshi remove statutes CPC-Orders LA-Schedule"""

_LAW_PACKS: tuple[LawPack, ...] = ("statutes", "regulations", "orders", "acts")
_DEFAULT_PACKS = {"loans", "statutes", "regulations", "cases"}


class DataKind(StrEnum):
    loans = "loans"
    statutes = "statutes"
    cases = "cases"


class PackName(StrEnum):
    loans = "loans"
    statutes = "statutes"
    regulations = "regulations"
    cases = "cases"
    acts = "acts"
    orders = "orders"
    leading = "leading"
    sample = "sample"


Packs = Annotated[
    list[PackName] | None,
    typer.Argument(help="All but acts, orders, leading and sample, if none is named."),
]
Only = Annotated[
    list[str] | None,
    typer.Option(metavar="ACT", help="With `acts`: just this Act, by code or title. Repeatable."),
]
Lending = Annotated[
    bool, typer.Option("--lending", help="With `cases`: keep only judgments about lending.")
]
Kinds = Annotated[list[DataKind] | None, typer.Argument(help="All three, if none is named.")]


def pull(packs: Packs = None, only: Only = None) -> None:
    """Get, check and index the public packs. An interrupted pull resumes."""
    chosen = {pack.value for pack in packs} if packs else _DEFAULT_PACKS
    if only and chosen != {"acts"}:
        raise InputError("--only goes with one pack: munshi pull acts --only 'Chit Funds Act'")
    if "orders" in chosen:
        print(ORDERS_TERMS, flush=True)
    with opened() as assistant:
        loader = assistant.library
        # The other packs of law add to the shelf, and make little sense without it.
        unstocked = assistant.backends.statutes.holding().origin in ("empty", "sample")
        needs_shelf = ("acts" in chosen and not only) or (
            unstocked and not chosen.isdisjoint(_LAW_PACKS)
        )
        # Texts come before vectors and the model, because keyword search already works on them.
        for law in _LAW_PACKS:
            if law in chosen or (law == "statutes" and needs_shelf):
                picked = only if only and law == "acts" else ()
                _say(loader.pull_law(law, ProgressLine(), picked).lines)
        for pack in PACKS:
            if pack in chosen and pack != "statutes":
                _say(loader.pull(pack, ProgressLine()).lines)
        if "sample" in chosen:
            _say(loader.pull_sample().lines)
            chosen = chosen | {"loans"}
        if "leading" in chosen:
            _say(loader.pull_leading(ProgressLine()).lines)
            chosen = chosen | {"cases"}
        for pack in PACKS:
            if pack in chosen or (pack == "statutes" and chosen & {"regulations", "orders"}):
                _say(loader.derive(pack, ProgressLine()))
        if "acts" in chosen:
            print("Citations and keyword search work now.")
            print("`munshi serve` or `munshi index` builds the vectors.")


Add = Annotated[bool, typer.Option("--add", help="Add the files to the loan book, as snapshots.")]
Paths = Annotated[list[Path] | None, typer.Argument(help="Files or folders.")]
Url = Annotated[
    str | None,
    typer.Option(metavar="URL", help="With `loans`: the book stays in this PostgreSQL or Trino."),
]
Table = Annotated[str | None, typer.Option(metavar="NAME", help="Its table or view.")]


def load(
    pack: DataKind,
    paths: Paths = None,
    add: Add = False,
    lending: Lending = False,
    database: Url = None,
    table: Table = None,
) -> None:
    """Load your own files or folders. Loans replace the book and retrain; the others add."""
    if database or table:
        if not (database and table) or pack != "loans" or add or lending:
            raise InputError("For a database: munshi load loans --database URL --table NAME")
        with opened() as assistant:
            _say(assistant.library.load_table(database, table, paths or (), ProgressLine()).lines)
        return
    if not paths:
        raise InputError(f"Name the files or folders to load: munshi load {pack} PATH…")
    if lending and pack != "cases":
        raise InputError("--lending goes with judgments: munshi load cases --lending english.tar")
    with opened() as assistant:
        report = assistant.library.load(pack.value, paths, ProgressLine(), add=add, lending=lending)
        _say(report.lines)


def index(packs: Kinds = None) -> None:
    """Finish or rebuild the indexes and the model from what is stored."""
    chosen: list[Pack] = [pack for pack in PACKS if not packs or pack in packs]
    with opened() as assistant:
        if "loans" in chosen:
            assistant.library.refresh_table(ProgressLine())
        for pack in chosen:
            holding = assistant.backends.holder(pack).holding()
            empty = holding.origin == "empty"
            lines = () if empty else assistant.library.derive(pack, ProgressLine())
            _say((f"{pack}: {holding.summary}", *lines))
        if "statutes" in chosen:
            _say(assistant.library.index_remaining(ProgressLine()))


def _say(lines: tuple[str, ...]) -> None:
    for line in lines:
        print(line, flush=True)
