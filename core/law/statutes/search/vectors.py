"""The passages' vectors in the store, and the record of what built them."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from core.datasets.loadable import Progress
from core.errors import UnavailableError
from core.law.statutes.search.adapter import Adapter
from core.law.statutes.search.index import Index
from core.law.statutes.search.passages import Passage
from core.law.statutes.search.signals import Nearness
from core.retrieval.store import Space
from core.storage.generations import GenerationKind
from core.storage.home import Home

RECORD = GenerationKind("statute-vectors", format=1)
_NAMESPACE = "statutes"
_BATCH = 1024
_TASK = "Indexing the Acts"
_UNBUILT = "The vector index is not built yet; `munshi index` finishes it."


class PassageVectors:
    def __init__(self, home: Home) -> None:
        self._home = home
        self._opened: tuple[tuple[str, str], Adapter] | None = None
        self._lost: str | None = None

    @property
    def space(self) -> Space:
        return Space(_NAMESPACE, self._home.search.encoder.fingerprint)

    def built(self, stamp: str) -> bool:
        """By the record and what searches have found, so that asking does not open the store."""
        record = self._recorded()
        return self._describes(record, stamp) and record["store"] != self._lost

    def build(self, index: Index, wanted: Callable[[], list[Passage]], progress: Progress) -> None:
        """Add what the store lacks, and remove what it should no longer hold."""
        encoder, store = self._home.search.encoder, self._home.search.statute_store
        with self._home.generations.lock(RECORD.name):
            before = self._recorded()
            if self._describes(before, index.stamp) and before["store"] == store.identity:
                return
            encoder.embed_queries(["ready"])  # fail before anything old is dropped
            if before.get("encoder", self.space.encoder) != self.space.encoder:
                store.drop(Space(_NAMESPACE, before["encoder"]))
            self._record(None)
            passages, present = wanted(), store.ids(self.space)
            store.delete(self.space, sorted(present - index.passage_of.keys()))
            embedded = []
            for start in range(0, len(passages), _BATCH):
                batch = passages[start : start + _BATCH]
                embedded.append(encoder.embed_documents([passage.text for passage in batch]))
                if new := [n for n, passage in enumerate(batch) if passage.id not in present]:
                    ids, fields = [batch[n].id for n in new], [{"act": batch[n].act} for n in new]
                    store.upsert(self.space, ids, embedded[-1][new], fields)
                progress(_TASK, start + len(batch), len(passages))
            self._record(index.stamp, Adapter.fit(index, np.concatenate(embedded)))

    def near(self, stamp: str, text: str, *, limit: int, acts: Sequence[str] = ()) -> Nearness:
        """Raises UnavailableError, saying why, when search must do without vectors."""
        search = self._home.search
        if search.encoder.model.name == "none":
            raise UnavailableError("No encoder is set.")
        name = self._home.generations.current_name(RECORD)
        if name is None:
            raise UnavailableError(_UNBUILT)
        opened = self._opened
        adapter = opened[1] if opened and opened[0] == (name, stamp) else self._open(name, stamp)
        vector = search.encoder.embed_queries([text])[0]
        where = {"act": acts} if acts else None
        hits = search.statute_store.query(self.space, vector, limit=limit, where=where)
        if not hits:
            self._open(name, stamp)  # the store may have been wiped since
        return Nearness(hits, adapter.affinity(vector), adapter.crowding)

    def _open(self, name: str, stamp: str) -> Adapter:
        record = self._home.generations.get(RECORD, name)
        if not self._describes(record.meta, stamp):
            raise UnavailableError(_UNBUILT)
        if record.meta["store"] != self._home.search.statute_store.identity:
            self._lost = record.meta["store"]
            raise UnavailableError(_UNBUILT)
        adapter = Adapter.open(record.path)
        self._lost = None
        self._opened = ((name, stamp), adapter)
        return adapter

    def _recorded(self) -> dict[str, Any]:
        try:
            record = self._home.generations.current(RECORD)
        except UnavailableError:
            return {}  # lost, as when only the database was restored
        return record.meta if record else {}

    def _describes(self, meta: dict[str, Any], stamp: str) -> bool:
        return bool(meta.get("stamp") == stamp and meta["encoder"] == self.space.encoder)

    def _record(self, stamp: str | None, adapter: Adapter | None = None) -> None:
        """Without a stamp, it says only which space a build has begun to fill."""
        identity = self._home.search.statute_store.identity
        with self._home.generations.build(RECORD) as draft:
            draft.meta.update(stamp=stamp, encoder=self.space.encoder, store=identity)
            if adapter:
                adapter.save(draft.path)
