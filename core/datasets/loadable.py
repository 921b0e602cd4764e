"""What the loan book, the statutes and the judgments have in common."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Literal, Protocol

from core.value import Value

Origin = Literal["empty", "sample", "public", "own"]
Pack = Literal["loans", "statutes", "cases"]
"""A kind of data. Each has a public pack of the same name."""
PACKS: tuple[Pack, ...] = ("loans", "statutes", "cases")

LawPack = Literal["statutes", "regulations", "acts", "orders"]
"""The public packs that fill the statute library."""

CasePack = Literal["cases", "leading"]
"""The public packs that fill the library of judgments."""

Progress = Callable[[str, int, int], None]
"""Told the task's name, how much is done, and how much there is."""


def no_progress(task: str, done: int, total: int) -> None:
    """For callers that show none."""


class DataStatus(Value):
    """What one part has loaded."""

    origin: Origin = "empty"
    summary: str = "nothing loaded"
    loaded_at: str | None = None
    """An ISO timestamp."""
    indexed: bool = True
    """False while derived data is missing or out of date."""


class LoadReport(Value):
    lines: tuple[str, ...]
    """What was read, what was skipped and why, for the person who loaded it."""


class Loadable(Protocol):
    """A part that holds data. Real data replaces the sample and never mixes with it."""

    def holding(self) -> DataStatus: ...

    def load_sample(self) -> None: ...

    def load_pack(self, progress: Progress = no_progress) -> LoadReport:
        """Take in the public pack. Raises UnavailableError when it cannot be had."""

    def load(self, paths: Sequence[Path], progress: Progress = no_progress) -> LoadReport:
        """Take in the user's own files or folders."""

    def index(self, progress: Progress = no_progress) -> None:
        """Bring the slow derived data up to date. Resumable, and quick when nothing changed."""
