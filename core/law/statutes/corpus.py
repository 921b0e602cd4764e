"""The statute library of one home: the texts that search is built on, and their loading."""

import threading
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from core.datasets.loadable import DataStatus, LawPack, LoadReport, Progress, no_progress
from core.errors import UnavailableError
from core.law.statutes.library.reading import LibraryReader
from core.law.statutes.library.snapshot import StatuteLibrary
from core.storage.home import Home

if TYPE_CHECKING:
    from core.law.statutes.ingest.loading import Loader
    from core.law.statutes.library.graph import Triple


class Corpus:
    def __init__(self, home: Home) -> None:
        self._home = home
        self._reader = LibraryReader(home.db)
        self._snapshot: StatuteLibrary | None = None
        self._reading = threading.Lock()

    def holding(self) -> DataStatus:
        return self._reader.status()

    def version(self) -> str:
        """A digest of the content. Empty when nothing is loaded."""
        return self._reader.version()

    def snapshot(self) -> StatuteLibrary:
        """What is loaded now, by this process or another. Take one for each answer."""
        try:
            version = self.version()
        except UnavailableError:
            if not self._snapshot:
                raise
            return self._snapshot  # with the database away, what is in memory still serves
        with self._reading:
            if not self._snapshot or self._snapshot.version != version:
                self._snapshot = StatuteLibrary(self._reader)
            return self._snapshot

    def triples(self) -> Iterator["Triple"]:
        from core.law.statutes.library.graph import triples

        return triples(self.snapshot())

    def load_sample(self) -> None:
        """Does nothing when real Acts are loaded."""
        self._loader().sample()

    def load_pack(
        self, progress: Progress = no_progress, pack: LawPack = "statutes", only: Sequence[str] = ()
    ) -> LoadReport:
        return self._loader().pack(pack, progress, only)

    def load(self, paths: Sequence[Path], progress: Progress = no_progress) -> LoadReport:
        return self._loader().files(paths, progress)

    def remove(self, names: Sequence[str]) -> LoadReport:
        """By code or by title. An Act takes its Orders and Schedules along."""
        return self._loader().remove(names)

    def _loader(self) -> "Loader":
        from core.law.statutes.ingest.loading import Loader

        return Loader(self._home)
