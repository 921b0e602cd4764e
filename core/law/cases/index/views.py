"""Opens the View of a conversation, and notices when any process has changed what it holds."""

import threading
from collections.abc import Callable, Hashable, Sequence
from contextlib import suppress
from statistics import fmean

from cachetools import LRUCache

from core.context import WORKSPACE
from core.law.cases.index.keywords import LOCK, CaseKeywords, KeywordSearch, LibraryKeywords
from core.law.cases.index.view import View
from core.law.cases.judgment import FINDINGS_VERSION
from core.law.cases.storage.catalogue import CaseCatalogue, retrying
from core.law.cases.storage.entry import CaseRecord
from core.law.cases.storage.tables import judgments
from core.storage.home import Home


class Views:
    def __init__(
        self,
        home: Home,
        catalogue: CaseCatalogue,
        read_again: Callable[[Sequence[CaseRecord]], None],
    ) -> None:
        self._read_again = read_again
        self._home = home
        self._catalogue = catalogue
        self._library = LibraryKeywords(home, catalogue)
        self._views: LRUCache[Hashable, View] = LRUCache(8)
        self._uploads: LRUCache[Hashable, CaseKeywords] = LRUCache(32)
        self._assembling = threading.Lock()

    def open(self, scopes: Sequence[str] = (WORKSPACE,)) -> View:
        """It finishes what a killed load or an upgrade left, but never waits for a running load."""
        view = self._current(scopes)
        if view.waiting:
            with suppress(TimeoutError):
                self.update(wait=False)
                view = self._current(scopes)
        return view

    def update(self, *, wait: bool = True) -> None:
        """Bring keywords and findings up to date, for just the judgments that need it."""
        with self._home.generations.lock(LOCK, wait=wait):
            retrying(self._library.update)
            outdated = judgments.c.findings < FINDINGS_VERSION
            retrying(lambda: self._read_again(self._catalogue.entries(outdated)))

    def forget_uploads(self) -> None:
        with self._assembling:
            self._views.clear()
            self._uploads.clear()

    def _current(self, scopes: Sequence[str]) -> View:
        # Conversations that have no uploads have no version, and so share the workspace's view.
        versions = self._catalogue.versions(scopes)
        key = frozenset(versions.items())
        with self._assembling:
            view = self._views.get(key)
            if view is None or view.waiting:
                view = self._views[key] = self._assemble(list(versions))
            return view

    def _assemble(self, scopes: Sequence[str]) -> View:
        entries = self._catalogue.visible(scopes)
        library = [entry for entry in entries if entry.origin != "upload"]
        published = [entry for entry in entries if entry.origin == "upload" and not entry.private]
        private = [entry for entry in entries if entry.private]
        on_disk = self._library.open()
        stamps = on_disk.stamps()
        waiting = sum(
            entry.findings < FINDINGS_VERSION
            or (entry.origin != "upload" and stamps.get(entry.case_id) != entry.text_digest)
            for entry in entries
        )
        in_memory = [self._indexed(uploads, library) for uploads in (published, private) if uploads]
        keywords = KeywordSearch([on_disk, *in_memory])
        return View([*library, *published, *private], self._catalogue, scopes, keywords, waiting)

    def _indexed(
        self, uploads: Sequence[CaseRecord], library: Sequence[CaseRecord]
    ) -> CaseKeywords:
        usual = round(fmean(entry.size for entry in library or uploads))
        key = (usual, *(entry.case_id for entry in uploads))
        if key not in self._uploads:
            texts = [(entry, self._catalogue.texts(entry)) for entry in uploads]
            self._uploads[key] = CaseKeywords.of_uploads(texts, usual)
        return self._uploads[key]
