"""The passages' vectors in the store, and the record of which instruments have theirs."""

from collections.abc import Iterator
from functools import partial
from typing import Any

from core.datasets.loadable import Progress
from core.errors import UnavailableError
from core.law.statutes.library.snapshot import StatuteLibrary
from core.law.statutes.provision import Instrument
from core.law.statutes.search.passages import MOST_PASSAGES
from core.law.statutes.search.records import RecordHit, records_of, short_title, stamp_of
from core.retrieval.store import Space
from core.storage.generations import GenerationKind, Live
from core.storage.home import Home

RECORD = GenerationKind("statute-vectors", format=2)
_NAMESPACE = "clauses"
_RELEASED_NAMESPACE = "statutes"  # where format 1 kept its vectors
_BATCH = 1024
_BEGUN = ""
_TASK = "Indexing the Acts"
_UNBUILT = "The vector index is not built yet; `munshi index` finishes it."
_NEAREST = {"shelf": 80, "other": 15}
_EMBEDDED_CHARS = {"shelf": 500, "other": 300}


class PassageVectors:
    """Off the lender's shelf, and in a replaced code, only a provision's opening is embedded."""

    def __init__(self, home: Home) -> None:
        self._home = home
        self._record = Live(home.generations, RECORD, lambda generation: generation.meta)
        self._store_checked: str | None = None
        self._store_lost: str | None = None

    @property
    def space(self) -> Space:
        return Space(_NAMESPACE, self._home.search.encoder.fingerprint, split_by="tier")

    def embedded(self, library: StatuteLibrary) -> set[str]:
        """By the record and what searches have found, so that asking does not open the store."""
        record = self._recorded()
        if record.get("encoder") != self.space.encoder or record["store"] == self._store_lost:
            return set()
        stamps = record.get("stamps", {})
        return {
            code for code, each in library.instruments.items() if stamps.get(code) == _stamp(each)
        }

    def build(self, library: StatuteLibrary, progress: Progress, *, on_shelf: bool) -> None:
        """For the instruments on the shelf, or the others. Each is searched once it is whole."""
        lock = partial(self._home.generations.lock, RECORD.name)
        with lock():
            stamps = self._without_stale(library)
        wanted = [each for each in library.instruments.values() if each.on_shelf == on_shelf]
        missing = [instrument for instrument in wanted if instrument.code not in stamps]
        done, total = 0, sum(instrument.provisions for instrument in missing)
        for instrument in missing:
            with lock():  # taken anew each time, so that a load need not wait for them all
                stamps = self._usable_stamps()
                if instrument.code not in stamps:
                    self._write(stamps | {instrument.code: _BEGUN})
                    self._embed(library, instrument)
                    self._write(stamps | {instrument.code: _stamp(instrument)})
            done += instrument.provisions
            progress(_TASK, done, total)

    def near(self, library: StatuteLibrary, text: str) -> tuple[list[RecordHit], set[str]]:
        """The nearest records, and the instruments that have vectors.

        Raises UnavailableError, saying why, when search must do without vectors.
        """
        search = self._home.search
        if search.encoder.model.name == "none":
            raise UnavailableError("No encoder is set.")
        if not (embedded := self.embedded(library)):
            raise UnavailableError(_UNBUILT)
        vector = search.encoder.embed_queries([text])[0]
        hits = []
        for tier in {_tier(library.instruments[code]) for code in embedded}:
            where = {"tier": [tier]}
            hits += search.statute_store.query(
                self.space, vector, limit=_NEAREST[tier], where=where
            )
        recorded = self._recorded().get("store")
        if not hits or self._store_checked != recorded:
            if recorded != search.statute_store.identity:
                self._store_lost = recorded
                raise UnavailableError(_UNBUILT)
            self._store_checked = recorded
        found = ((hit.id.partition(":"), hit.score) for hit in hits)
        near = [RecordHit(code, int(id_), score) for (id_, _, code), score in found]
        return [hit for hit in near if hit.instrument in embedded], embedded

    def _without_stale(self, library: StatuteLibrary) -> dict[str, str]:
        """Deletes the vectors of what was removed, replaced or left half done."""
        store, stamps = self._home.search.statute_store, self._usable_stamps()
        wanted = {code: _stamp(each) for code, each in library.instruments.items()}
        if stale := {code for code, stamp in stamps.items() if wanted.get(code) != stamp}:
            self._write(stamps | dict.fromkeys(stale, _BEGUN))
            ids = (id_ for id_ in store.ids(self.space) if id_.partition(":")[2] in stale)
            store.delete(self.space, sorted(ids))
            stamps = {code: stamp for code, stamp in stamps.items() if code not in stale}
            self._write(stamps)
        return stamps

    def _embed(self, library: StatuteLibrary, instrument: Instrument) -> None:
        search, records = self._home.search, list(_texts(library, instrument))
        for start in range(0, len(records), _BATCH):
            ids, texts = zip(*records[start : start + _BATCH], strict=True)
            vectors = search.encoder.embed_documents(texts)
            fields = [{"tier": _tier(instrument)}] * len(ids)
            search.statute_store.upsert(self.space, ids, vectors, fields)

    def _usable_stamps(self) -> dict[str, str]:
        """What another encoder, store or format built is dropped."""
        search, record = self._home.search, self._recorded()
        same = (record.get("encoder"), record.get("store"))
        if "stamps" in record and same == (self.space.encoder, search.statute_store.identity):
            return dict(record["stamps"])
        search.encoder.embed_queries(["ready"])  # fail before anything old is dropped
        for encoder in {self.space.encoder, record.get("encoder", self.space.encoder)}:
            search.statute_store.drop(Space(_NAMESPACE, encoder))
            search.statute_store.drop(Space(_RELEASED_NAMESPACE, encoder))
        return {}

    def _recorded(self) -> dict[str, Any]:
        try:
            return self._record.get() or {}
        except UnavailableError:
            return {}  # lost, as when only the database was restored

    def _write(self, stamps: dict[str, str]) -> None:
        identity = self._home.search.statute_store.identity
        with self._home.generations.build(RECORD) as draft:
            draft.meta.update(stamps=stamps, encoder=self.space.encoder, store=identity)


def _tier(instrument: Instrument) -> str:
    return "shelf" if instrument.on_shelf else "other"


def _stamp(instrument: Instrument) -> str:
    return f"{stamp_of(instrument)}-{_tier(instrument)}"


def _texts(library: StatuteLibrary, instrument: Instrument) -> Iterator[tuple[str, str]]:
    whole = instrument.on_shelf and instrument.in_force
    title, size = short_title(instrument), _EMBEDDED_CHARS["shelf" if whole else "other"]
    for record in records_of(library, instrument.code):
        id_ = f"{record.id}:{instrument.code}"
        if record.place >= MOST_PASSAGES:
            yield id_, record.text
        elif whole or record.place == 0:
            yield id_, f"{title}. {record.heading} {record.text[:size]}"
