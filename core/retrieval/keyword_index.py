"""A BM25 index on tantivy, which takes and removes one document at a time.

A document, such as an Act or a judgment, is a named group of records, such as its clauses or
sentences. Search ranks records.
"""

import hashlib
import math
import threading
from collections.abc import Collection, Iterable, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import tantivy
from filelock import FileLock
from tantivy import Occur, Query

from core.retrieval.keywords import stems

SATURATION = 2.2
"""What a term repeated without end scores, where one occurrence in an average record scores 1."""
_WRITER_BYTES = 50_000_000


class KeywordRecord(NamedTuple):
    id: int
    """Unique within its document."""
    fields: Mapping[str, str | Sequence[str]]
    """For each field, a text to be stemmed, or ready terms without spaces."""


class KeywordDocument(NamedTuple):
    name: str
    stamp: str
    """Whatever tells the caller, from `stamps`, that the indexed version is still current."""
    records: Iterable[KeywordRecord]


class KeywordHit(NamedTuple):
    document: str
    id: int
    score: float


@dataclass(frozen=True)
class _Commit:
    version: object
    searcher: tantivy.Searcher
    stamps: dict[str, str]
    names: dict[int, str]


class KeywordIndex:
    """Readers never wait for a writer, and see each commit whole, from any process.

    A removed record counts in the statistics of terms until tantivy merges its segment.
    """

    def __init__(self, folder: Path | None, fields: Sequence[str]) -> None:
        """Held in memory without a folder. ValueError: it is damaged, or has other fields."""
        builder = tantivy.SchemaBuilder()
        builder.add_integer_field("_document", indexed=True, fast=True)
        builder.add_integer_field("_id", fast=True)
        builder.add_boolean_field("_first", indexed=True)
        builder.add_bytes_field("_name", stored=True)
        builder.add_bytes_field("_stamp", stored=True)
        for field in fields:
            builder.add_text_field(field, tokenizer_name="whitespace", index_option="freq")
        self._schema = builder.build()
        self._folder = folder
        self._writing: AbstractContextManager[Any] = threading.Lock()
        if folder:
            folder.mkdir(parents=True, exist_ok=True)
            self._writing = FileLock(folder / "write.lock")
        if folder and tantivy.Index.exists(str(folder)):
            self._index = tantivy.Index(self._schema, str(folder))
        else:
            with self._writing:
                self._index = tantivy.Index(self._schema, str(folder) if folder else None)
        self._index.config_reader("manual")
        self._commit: _Commit | None = None
        self._opening = threading.Lock()

    def write(self, documents: Iterable[KeywordDocument] = (), remove: Iterable[str] = ()) -> None:
        """Add or replace some documents and remove others, in one commit."""
        with self._writing:
            writer = self._index.writer(_WRITER_BYTES, 1)
            try:
                for name in remove:
                    writer.delete_documents_by_term("_document", _key(name))
                for document in documents:
                    writer.delete_documents_by_term("_document", _key(document.name))
                    for entry in _entries(document):
                        writer.add_document(entry)
                writer.commit()
            finally:
                writer.wait_merging_threads()  # this also frees tantivy's own lock
            with self._opening:
                self._commit = None

    def stamps(self) -> Mapping[str, str]:
        """Each indexed document's stamp, by its name."""
        return self._current().stamps

    def __len__(self) -> int:
        """The number of records."""
        return self._current().searcher.num_docs

    def frequencies(self, field: str, terms: Iterable[str]) -> list[int]:
        """For each term, the number of records that have it in this field."""
        searcher = self._current().searcher
        return [min(searcher.doc_freq(field, term), searcher.num_docs) for term in terms]

    def search(
        self,
        weights: Mapping[str, Mapping[str, float]],
        *,
        limit: int,
        documents: Collection[str] | None = None,
        having: tuple[str, Collection[str]] | None = None,
    ) -> list[KeywordHit]:
        """The best records first. `weights` gives, for each field, each term and its weight.

        `having` is a field, and terms of which a record must have one there.
        """
        commit = self._current()
        terms = [
            (Occur.Should, Query.boost_query(Query.term_query(self._schema, field, t, "freq"), w))
            for field, its_terms in weights.items()
            for t, w in its_terms.items()
        ]
        limit = min(limit, commit.searcher.num_docs)
        if not terms or not limit:
            return []
        query = Query.boolean_query(terms)
        if documents is not None:
            among = Query.term_set_query(self._schema, "_document", list(map(_key, documents)))
            query = query.and_must_match(Query.const_score_query(among, 0))
        if having is not None:
            any_of = Query.term_set_query(self._schema, having[0], list(having[1]))
            query = query.and_must_match(Query.const_score_query(any_of, 0))
        hits = commit.searcher.search(query, limit, count=False).hits
        addresses = [address for _, address in hits]
        keys: list[Any] = commit.searcher.fast_field_values("_document", addresses)
        ids: list[Any] = commit.searcher.fast_field_values("_id", addresses)
        return [
            KeywordHit(commit.names[key], id_, score)
            for key, id_, (score, _) in zip(keys, ids, hits, strict=True)
        ]

    def _current(self) -> _Commit:
        version = (self._folder / "meta.json").read_bytes() if self._folder else None
        with self._opening:
            if self._commit is None or self._commit.version != version:
                self._commit = self._read(version)
            return self._commit

    def _read(self, version: object) -> _Commit:
        self._index.reload()
        searcher = self._index.searcher()
        firsts = Query.term_query(self._schema, "_first", True)
        count = max(searcher.doc_freq("_first", True), 1)
        stored = [searcher.doc(address) for _, address in searcher.search(firsts, count).hits]
        stamps = {entry["_name"][0].decode(): entry["_stamp"][0].decode() for entry in stored}
        return _Commit(version, searcher, stamps, {_key(name): name for name in stamps})


def idf(frequency: int, records: int) -> float:
    """The weight that BM25 gives a term that `frequency` of the records have."""
    return math.log((records + 1) / (frequency + 0.5))


def _key(name: str) -> int:
    return int.from_bytes(hashlib.blake2b(name.encode(), digest_size=7).digest())


def _entries(document: KeywordDocument) -> Iterable[tantivy.Document]:
    """The first carries the name and stamp, so a document without records gets an empty one."""
    key = _key(document.name)
    for number, record in enumerate(list(document.records) or [KeywordRecord(0, {})]):
        entry = tantivy.Document()
        entry.add_integer("_document", key)
        entry.add_integer("_id", record.id)
        for field, terms in record.fields.items():
            entry.add_text(field, " ".join(stems(terms) if isinstance(terms, str) else terms))
        if number == 0:
            entry.add_boolean("_first", True)
            entry.add_bytes("_name", document.name.encode())
            entry.add_bytes("_stamp", document.stamp.encode())
        yield entry
