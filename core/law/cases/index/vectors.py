"""Keeps the vector store in step with SQL: one vector for each sentence."""

from collections.abc import Iterator, Sequence
from contextlib import suppress

import sqlalchemy as sa

from core.datasets.loadable import Progress, no_progress
from core.law.cases.judgment import Judgment
from core.law.cases.storage.catalogue import CaseCatalogue, ChangedError
from core.law.cases.storage.entry import CaseOrigin, CaseRecord, digest
from core.law.cases.storage.tables import judgments, stale_vectors
from core.law.cases.storage.writer import note_stale, retire_vectors
from core.retrieval.pinecone import PineconeStore
from core.retrieval.store import Metadata, Space
from core.storage.home import Home

NAMESPACES: dict[CaseOrigin, str] = {
    "public": "training_data",
    "own": "training_data",
    "upload": "user_documents",
    "sample": "demo",
}
_BATCH_SENTENCES = 2000
_METADATA_CHARS = 4000
"""Pinecone takes 40 KB of metadata a record. Quotations come from SQL, so nothing is lost."""


def vector_id(case_id: str, position: int) -> str:
    # Pinecone takes ASCII ids only, and a file can be named in any script.
    return f"{case_id if case_id.isascii() else digest([case_id])}_sent_{position}"


def space(origin: CaseOrigin, encoder: str) -> Space:
    return Space(NAMESPACES[origin], encoder, split_by="role")


def unindexed(home: Home) -> sa.ColumnElement[bool]:
    """Picks the judgments whose vectors this store lacks, for this encoder."""
    return sa.or_(
        judgments.c.store.is_distinct_from(home.search.case_store.identity),
        judgments.c.encoder.is_distinct_from(home.search.encoder.fingerprint),
    )


class VectorIndex:
    """Every method raises UnavailableError when the store or the encoder is away."""

    def __init__(self, home: Home, catalogue: CaseCatalogue) -> None:
        self._home = home
        self._catalogue = catalogue

    def update(self, *only: sa.ColumnElement[bool], progress: Progress = no_progress) -> None:
        """Write what is missing, a batch at a time, so that a stopped run keeps its work."""
        self.sweep()
        while pending := self._catalogue.entries(unindexed(self._home), *only):
            done, total = 0, sum(entry.size for entry in pending)
            progress("Indexing judgments' sentences", done, total)
            for batch in _batches(pending):
                with suppress(ChangedError):  # what changed is still pending on the next round
                    self._write(batch)
                done += sum(entry.size for entry in batch)
                progress("Indexing judgments' sentences", done, total)
            self.sweep()

    def drop_other_encoders(self) -> None:
        current = self._home.search.encoder.fingerprint
        others = judgments.c.encoder != current
        with self._home.db.read() as connection:
            used = sa.select(judgments.c.origin, judgments.c.encoder).where(others).distinct()
            found = connection.execute(used).all()
        if not found:
            return
        # A mistyped encoder setting must not cost the index that works.
        self._home.search.encoder.embed_queries(["ready"])
        with self._home.db.write() as connection:
            connection.execute(judgments.update().where(others).values(store=None))
        for origin, encoder in found:
            self._home.search.case_store.drop(space(origin, encoder))
        with self._home.db.write() as connection:
            connection.execute(judgments.update().where(others).values(encoder=None))

    def sweep(self) -> None:
        """Remove the vectors of deleted and replaced judgments."""
        with self._home.db.read() as connection:
            stale = connection.execute(sa.select(stale_vectors)).all()
        for row in stale:
            where = space(row.origin, row.encoder)
            successors = self._catalogue.entries(
                judgments.c.case_id == row.case_id, judgments.c.encoder == row.encoder
            )
            # A judgment that took the id over overwrites as many vectors as it has sentences.
            kept = sum(e.size for e in successors if space(e.origin, row.encoder) == where)
            if ids := [vector_id(row.case_id, n) for n in range(kept, row.sentences)]:
                self._home.search.case_store.delete(where, ids)
            with self._home.db.write() as connection:
                connection.execute(stale_vectors.delete().where(stale_vectors.c.id == row.id))

    def _write(self, batch: Sequence[CaseRecord]) -> None:
        """The entries are all of one origin."""
        encoder, store = self._home.search.encoder, self._home.search.case_store
        origin, identity = batch[0].origin, store.identity
        read = [self._catalogue.judgment(entry) for entry in batch]
        texts = [sentence.text for judgment in read for sentence in judgment.sentences]
        vectors = encoder.embed_documents(texts, cache=origin != "upload")
        ours = judgments.c.case_id.in_([entry.case_id for entry in batch])
        with self._home.db.write() as connection:
            retire_vectors(connection, ours & (judgments.c.encoder != encoder.fingerprint))
            claim = judgments.update().where(ours).values(encoder=encoder.fingerprint, store=None)
            connection.execute(claim)
        # Chroma keeps deleted records in its log, where a deleted upload's text must not linger.
        chars = (
            0 if origin == "upload" and not isinstance(store, PineconeStore) else _METADATA_CHARS
        )
        written = False
        try:
            store.upsert(
                space(origin, encoder.fingerprint),
                [vector_id(entry.case_id, n) for entry in batch for n in range(entry.size)],
                vectors,
                [row for pair in zip(batch, read, strict=True) for row in _metadata(*pair, chars)],
            )
            written = True
        finally:
            self._settle(batch, identity if written else None)

    def _settle(self, batch: Sequence[CaseRecord], identity: str | None) -> None:
        """A judgment that was changed or deleted meanwhile has just been given old vectors."""
        with self._home.db.write() as connection:
            for entry in batch:
                this = judgments.update().where(judgments.c.case_id == entry.case_id)
                unchanged = this.where(judgments.c.revision == entry.revision)
                if connection.execute(unchanged.values(store=identity)).rowcount:
                    continue
                connection.execute(this.values(store=None))
                note_stale(
                    connection,
                    case_id=entry.case_id,
                    origin=entry.origin,
                    encoder=self._home.search.encoder.fingerprint,
                    sentences=entry.size,
                )


def _batches(entries: Sequence[CaseRecord]) -> Iterator[list[CaseRecord]]:
    batch: list[CaseRecord] = []
    size = 0
    for entry in sorted(entries, key=lambda entry: entry.origin):
        if batch and (size >= _BATCH_SENTENCES or entry.origin != batch[0].origin):
            yield batch
            batch, size = [], 0
        batch.append(entry)
        size += entry.size
    yield batch


def _metadata(entry: CaseRecord, judgment: Judgment, chars: int) -> Iterator[Metadata]:
    for position, sentence in enumerate(judgment.sentences):
        yield {
            "text": sentence.text[:chars],
            "role": sentence.role,
            "case_id": entry.case_id,
            "sentence_index": position,
            "confidence": sentence.confidence,
            "user_uploaded": entry.origin == "upload",
            "court": judgment.court or "",
            "category": judgment.category or "",
            "scope": entry.scope,
        }
