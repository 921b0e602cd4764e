"""Opens the View of a conversation, and notices when any process has changed what it holds.

The library's keyword index is a generation on disk. Uploads are indexed in memory only, so that
a private or deleted one leaves nothing in the files that everybody's answers come from.
"""

import json
import threading
from collections.abc import Callable, Hashable, Sequence
from typing import Generic, TypeVar

from core.context import WORKSPACE
from core.errors import UnavailableError
from core.law.cases.index import precedents
from core.law.cases.index.view import Segment, View
from core.law.cases.storage.catalogue import Catalogue
from core.law.cases.storage.entry import CaseRecord, digest
from core.retrieval.postings import Postings
from core.storage.generations import GenerationKind, Generations

KEYWORDS = GenerationKind("case-keywords", format=1)
T = TypeVar("T")


class _Recent(Generic[T]):
    """The last few things made. Threads that want the same one wait for a single making."""

    def __init__(self, size: int) -> None:
        self._size = size
        self._kept: dict[Hashable, T] = {}
        self._lock = threading.Lock()

    def get(self, key: Hashable, make: Callable[[], T]) -> T:
        with self._lock:
            self._kept[key] = self._kept.pop(key) if key in self._kept else make()
            if len(self._kept) > self._size:
                del self._kept[next(iter(self._kept))]
            return self._kept[key]

    def clear(self) -> None:
        with self._lock:
            self._kept.clear()


class Views:
    def __init__(self, catalogue: Catalogue, generations: Generations) -> None:
        self._catalogue = catalogue
        self._generations = generations
        self._views: _Recent[View] = _Recent(8)
        self._libraries: _Recent[Segment] = _Recent(1)
        self._uploads: _Recent[Segment] = _Recent(32)

    def open(self, scopes: Sequence[str] = (WORKSPACE,)) -> View:
        # Conversations that have no uploads have no version, and so share the workspace's view.
        versions = self._catalogue.versions(scopes)
        return self._views.get(frozenset(versions.items()), lambda: self._assemble(list(versions)))

    def forget_uploads(self) -> None:
        self._views.clear()
        self._uploads.clear()

    def _assemble(self, scopes: Sequence[str]) -> View:
        entries = self._catalogue.visible(scopes)
        library = [entry for entry in entries if entry.origin != "upload"]
        published = [entry for entry in entries if entry.origin == "upload" and not entry.private]
        private = [entry for entry in entries if entry.private]
        segments = [
            self._libraries.get(_key(library), lambda: self._from_disk(library)),
            self._uploads.get(_key(published), lambda: self._build(published)),
            self._uploads.get(_key(private), lambda: self._build(private)),
        ]
        return View([*library, *published, *private], segments, self._catalogue.provisions(scopes))

    def _from_disk(self, entries: Sequence[CaseRecord]) -> Segment:
        key = _key(entries)
        if stored := self._stored(key):
            return stored
        with self._generations.lock(KEYWORDS.name):
            if stored := self._stored(key):
                return stored
            segment = self._build(entries)
            with self._generations.build(KEYWORDS) as draft:
                segment.postings.save(draft.path)
                (draft.path / "mentions.json").write_text(json.dumps(segment.mentions), "utf-8")
                draft.meta["texts"] = key
            return segment

    def _stored(self, key: str) -> Segment | None:
        """None if it is out of date, missing or damaged: it is then built again from SQL."""
        try:
            generation = self._generations.current(KEYWORDS)
            if generation is None or generation.meta["texts"] != key:
                return None
            said = json.loads((generation.path / "mentions.json").read_text("utf-8"))
            mentions = [[precedents.Mention(*mention) for mention in case] for case in said]
            return Segment(Postings.open(generation.path), mentions)
        except (UnavailableError, OSError, ValueError, EOFError):
            return None

    def _build(self, entries: Sequence[CaseRecord]) -> Segment:
        texts = [self._catalogue.texts(entry) for entry in entries]
        postings = Postings.build(text for case in texts for text in case)
        return Segment(postings, [precedents.mentions(case) for case in texts])


def _key(entries: Sequence[CaseRecord]) -> str:
    return digest([str(KEYWORDS.format), *(entry.text_digest for entry in entries)])
