"""`munshi backup` and `munshi restore`."""

from pathlib import Path

from bot.cli.data import index
from bot.cli.shell import opened
from core.errors import InputError
from core.storage import backup as archives


def backup(file: Path) -> None:
    """Write everything that cannot be rebuilt to one new zip file."""
    if not file.parent.is_dir():
        raise InputError(f"There is no folder {file.parent}.")
    with opened() as assistant:
        rows = archives.back_up(assistant.home, file)
    print(f"Wrote {rows:,} rows, the book and the models to {file}.")


def restore(file: Path) -> None:
    """Restore a backup into an empty home, and rebuild the indexes."""
    with opened() as assistant:
        print(f"Restored {archives.restore(assistant.home, file):,} rows.")
    index()
