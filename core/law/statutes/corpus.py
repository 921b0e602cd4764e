"""The loaded Acts of one home: the truth that statute search is built on."""

import threading
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from core.datasets.loadable import DataStatus, LoadReport, Progress, no_progress
from core.errors import UnavailableError
from core.law.statutes.library.snapshot import StatuteLibrary
from core.law.statutes.library.storage import read_snapshot, stored_holding, stored_version
from core.law.statutes.provision import Act, Correspondence, Key, Provision
from core.storage.home import Home

if TYPE_CHECKING:
    from core.law.statutes.ingest.loading import Loader
    from core.law.statutes.library.graph import Triple


class Corpus:
    def __init__(self, home: Home) -> None:
        self._home = home
        self._snapshot = StatuteLibrary()
        self._reading = threading.Lock()

    def holding(self) -> DataStatus:
        return stored_holding(self._home.db)

    def version(self) -> str:
        """A digest of the content. Empty when nothing is loaded."""
        return stored_version(self._home.db)

    def snapshot(self) -> StatuteLibrary:
        """What is loaded now, by this process or another. Take one for each answer."""
        try:
            version = self.version()
        except UnavailableError:
            if not self._snapshot.version:
                raise
            return self._snapshot  # with the database away, what is in memory still serves
        with self._reading:
            if self._snapshot.version != version:
                self._snapshot = read_snapshot(self._home.db)
            return self._snapshot

    def acts(self) -> dict[str, Act]:
        return self.snapshot().acts

    def provisions(self) -> tuple[Provision, ...]:
        return self.snapshot().provisions

    def get(self, act: str, section: str) -> Provision | None:
        return self.snapshot().get(act, section)

    def twins(self, act: str, section: str) -> tuple[Correspondence, ...]:
        return self.snapshot().twins(act, section)

    def references(self, act: str, section: str) -> tuple[Key, ...]:
        return self.snapshot().references(act, section)

    def triples(self) -> Iterator["Triple"]:
        from core.law.statutes.library.graph import triples

        return triples(self.snapshot())

    def load_sample(self) -> None:
        """Does nothing when real Acts are loaded."""
        self._loader().sample()

    def load_pack(self, progress: Progress = no_progress) -> LoadReport:
        return self._loader().pack(progress)

    def load(self, paths: Sequence[Path], progress: Progress = no_progress) -> LoadReport:
        return self._loader().files(paths, progress)

    def _loader(self) -> "Loader":
        from core.law.statutes.ingest.loading import Loader

        return Loader(self._home)
