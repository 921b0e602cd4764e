"""The passages' vectors in the store, and the record of what built them."""

from collections.abc import Callable, Sequence

from core.backend import Progress
from core.errors import UnavailableError
from core.home import Home
from core.search.store import Hit, Space
from core.state.generations import Kind
from core.statutes.passages import Passage

RECORD = Kind("statute-vectors", format=1)
_NAMESPACE = "statutes"
_BATCH = 1024
_TASK = "Indexing the Acts"
_UNBUILT = "The vector index is not built yet; `munshi index` finishes it."


class PassageVectors:
    def __init__(self, home: Home) -> None:
        self._home = home
        self._verified: str | None = None

    def built(self, stamp: str) -> bool:
        """By the record alone, so that asking does not open the store."""
        record = self._home.generations.current(RECORD)
        return record is not None and self._describes(record.meta, stamp)

    def build(self, stamp: str, wanted: Callable[[], list[Passage]], progress: Progress) -> None:
        """Embed what the store lacks, and remove what it should no longer hold."""
        search, space = self._home.search, self._space()
        store = search.statute_store
        with self._home.generations.lock(RECORD.name):
            record = self._home.generations.current(RECORD)
            before = record.meta if record else {}
            if self._describes(before, stamp) and before["store"] == store.identity:
                return
            search.encoder.embed_queries(["ready"])  # fail before anything old is dropped
            if before.get("encoder", space.encoder) != space.encoder:
                store.drop(Space(_NAMESPACE, before["encoder"]))
            self._record(None)
            passages, present = wanted(), store.ids(space)
            store.delete(space, sorted(present - {passage.id for passage in passages}))
            missing = [passage for passage in passages if passage.id not in present]
            for start in range(0, len(missing), _BATCH):
                batch = missing[start : start + _BATCH]
                vectors = search.encoder.embed_documents([passage.text for passage in batch])
                fields = [{"act": passage.act} for passage in batch]
                store.upsert(space, [passage.id for passage in batch], vectors, fields)
                progress(_TASK, start + len(batch), len(missing))
            self._record(stamp)

    def nearest(self, stamp: str, text: str, *, limit: int, acts: Sequence[str] = ()) -> list[Hit]:
        """Raises UnavailableError, saying why, when search must do without vectors."""
        search = self._home.search
        if search.encoder.model.name == "none":
            raise UnavailableError("No encoder is set.")
        name = self._home.generations.current_name(RECORD)
        if name is None:
            raise UnavailableError(_UNBUILT)
        if self._verified != f"{name} {stamp}":
            self._verify(name, stamp)
        vector = search.encoder.embed_queries([text])[0]
        where = {"act": acts} if acts else None
        hits = search.statute_store.query(self._space(), vector, limit=limit, where=where)
        if not hits:
            self._verify(name, stamp)
        return hits

    def _verify(self, name: str, stamp: str) -> None:
        meta = self._home.generations.get(RECORD, name).meta
        if not self._describes(meta, stamp):
            raise UnavailableError(_UNBUILT)
        if meta["store"] != self._home.search.statute_store.identity:
            self._record(None)  # so that `built` tells whoever keeps the indexes up to date
            raise UnavailableError(_UNBUILT)
        self._verified = f"{name} {stamp}"

    def _describes(self, meta: dict[str, str], stamp: str) -> bool:
        return meta.get("stamp") == stamp and meta["encoder"] == self._space().encoder

    def _record(self, stamp: str | None) -> None:
        """Without a stamp, it says only which space a build has begun to fill."""
        identity = self._home.search.statute_store.identity
        with self._home.generations.build(RECORD) as draft:
            draft.meta.update(stamp=stamp, encoder=self._space().encoder, store=identity)

    def _space(self) -> Space:
        return Space(_NAMESPACE, self._home.search.encoder.fingerprint)
