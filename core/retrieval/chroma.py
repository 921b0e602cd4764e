"""Vectors in Chroma, embedded or as a server.

Chroma's `where` filter is slow, so a space that is split by a field gets one collection
for each of that field's values.
"""

import hashlib
import re
import secrets
import threading
import time
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np

from core.errors import UnavailableError
from core.retrieval.runtimes import Vectors
from core.retrieval.store import Field, Hit, Metadata, Space, Where

FORMAT = 1
READ_SECONDS = 5.0
WRITE_SECONDS = 120.0
PAUSE_SECONDS = 30.0
"""After a timeout the server is left alone this long, so that each question does not wait too."""
_BATCH = 2000
_HUNG = "The Chroma server is not answering."
_HNSW = {"hnsw": {"space": "cosine", "ef_search": 100}}


def embedded_client(folder: Path) -> Any:
    import chromadb

    return chromadb.PersistentClient(folder, chromadb.Settings(anonymized_telemetry=False))


def server_client(url: str) -> Any:
    import chromadb
    import httpx
    from chromadb.api.fastapi import FastAPI

    def set_timeout(request: httpx.Request) -> None:
        writing = request.url.path.endswith(("/upsert", "/delete")) or request.method == "DELETE"
        seconds = WRITE_SECONDS if writing else READ_SECONDS
        request.extensions["timeout"] = httpx.Timeout(seconds).as_dict()

    # Chroma's client has no timeout, and already calls the server while it is being made.
    secure = url.startswith("https")
    api = FastAPI.resolve_url(url, secure, "/api/v2", 8000)
    httpx.get(f"{api}/heartbeat", timeout=READ_SECONDS)
    settings = chromadb.Settings(anonymized_telemetry=False)
    client = chromadb.HttpClient(host=url, ssl=secure, settings=settings)
    client._server._session.event_hooks["request"].append(set_timeout)
    return client


class ChromaStore:
    def __init__(self, connect: Callable[[], Any]) -> None:
        self._connect = connect
        self._client: Any = None
        self._handles: dict[str, Any] = {}
        self._connecting = threading.Lock()
        self._paused_until = 0.0

    @property
    def identity(self) -> str:
        with self._session() as client:
            marker = client.get_or_create_collection(
                "munshi.identity", metadata={"id": secrets.token_hex(8)}, embedding_function=None
            )
            return f"chroma-{marker.metadata['id']}"

    def upsert(
        self, space: Space, ids: Sequence[str], vectors: Vectors, metadata: Sequence[Metadata]
    ) -> None:
        rows_of = defaultdict(list)
        for row, fields in enumerate(metadata):
            rows_of[_name(space, fields[space.split_by] if space.split_by else "all")].append(row)
        # Chroma merges old metadata into new, and a record may be moving between collections.
        self.delete(space, ids)
        with self._session() as client:
            for name, rows in rows_of.items():
                collection = client.get_or_create_collection(
                    name, configuration=_HNSW, embedding_function=None
                )
                for start in range(0, len(rows), _BATCH):
                    batch = rows[start : start + _BATCH]
                    collection.upsert(
                        ids=[ids[row] for row in batch],
                        embeddings=vectors[batch],
                        metadatas=[dict(metadata[row]) or None for row in batch],
                    )

    def query(
        self,
        space: Space,
        vector: Vectors,
        *,
        limit: int,
        where: Where | None = None,
        with_metadata: bool = False,
    ) -> list[Hit]:
        rest = dict(where or {})
        if not all(rest.values()):
            return []
        parts = rest.pop(space.split_by, None) if space.split_by else ["all"]
        clauses = [{field: {"$in": list(values)}} for field, values in rest.items()]
        clause = {"$and": clauses} if len(clauses) > 1 else next(iter(clauses), None)
        include = ["distances", "metadatas"] if with_metadata else ["distances"]
        asked = {
            "query_embeddings": [vector],
            "n_results": limit,
            "where": clause,
            "include": include,
        }
        hits = []
        with self._session() as client:
            names = [_name(space, p) for p in parts] if parts else _names_in(client, space)
            for name in dict.fromkeys(names):
                hits += self._nearest(client, name, asked)
        return sorted(hits, key=lambda hit: -hit.score)[:limit]

    def fetch(self, space: Space, ids: Sequence[str]) -> dict[str, Vectors]:
        vectors: dict[str, Vectors] = {}
        with self._session() as client:
            for collection, batch in _each_batch(client, space, ids):
                found = collection.get(ids=batch, include=["embeddings"])
                rows = np.asarray(found["embeddings"], dtype=np.float32)
                vectors.update(zip(found["ids"], rows, strict=True))
        return vectors

    def ids(self, space: Space) -> set[str]:
        found: set[str] = set()
        with self._session() as client:
            for collection in _collections_in(client, space):
                for offset in range(0, collection.count(), _BATCH):
                    found.update(collection.get(include=[], limit=_BATCH, offset=offset)["ids"])
        return found

    def delete(self, space: Space, ids: Sequence[str]) -> None:
        with self._session() as client:
            for collection, batch in _each_batch(client, space, ids):
                if present := collection.get(ids=batch, include=[])["ids"]:
                    collection.delete(ids=present)

    def drop(self, space: Space) -> None:
        with self._session() as client:
            for name in _names_in(client, space):
                client.delete_collection(name)

    def close(self) -> None:
        with self._connecting:
            client, self._client = self._client, None
            self._handles.clear()
        if client is not None:
            client.close()

    def _nearest(self, client: Any, name: str, asked: dict[str, Any]) -> list[Hit]:
        from chromadb.errors import NotFoundError

        was_cached = name in self._handles
        try:
            handle = self._handles.get(name) or client.get_collection(name, embedding_function=None)
            self._handles[name] = handle
            found = handle.query(**asked)
        except NotFoundError:
            self._handles.pop(name, None)  # dropped, and perhaps made again, since it was opened
            return self._nearest(client, name, asked) if was_cached else []
        (ids,), (distances,) = found["ids"], found["distances"]
        (metadata,) = found["metadatas"] or [[None] * len(ids)]
        rows = zip(ids, distances, metadata, strict=True)
        return [Hit(id_, 1 - distance, fields or {}) for id_, distance, fields in rows]

    @contextmanager
    def _session(self) -> Iterator[Any]:
        import httpx
        from chromadb.errors import ChromaError

        try:
            with self._connecting:
                if time.monotonic() < self._paused_until:
                    raise UnavailableError(_HUNG)
                if self._client is None:
                    try:
                        self._client = self._connect()
                    except (ValueError, httpx.ConnectError) as error:  # Chroma raises the first
                        raise UnavailableError("The Chroma server cannot be reached.") from error
                client = self._client
            yield client
        except httpx.TimeoutException as error:
            self._paused_until = time.monotonic() + PAUSE_SECONDS
            raise UnavailableError(_HUNG) from error
        except (ChromaError, httpx.HTTPError) as error:
            raise UnavailableError(f"Chroma failed ({type(error).__name__}).") from error


def _prefix(space: Space) -> str:
    return f"munshi{FORMAT}.{space.namespace}.{space.encoder}."


def _name(space: Space, part: Field) -> str:
    readable = re.sub(r"[^A-Za-z0-9]+", "_", str(part))[:40]
    return f"{_prefix(space)}{readable}-{hashlib.sha256(str(part).encode()).hexdigest()[:8]}"


def _collections_in(client: Any, space: Space) -> list[Any]:
    return [c for c in client.list_collections() if c.name.startswith(_prefix(space))]


def _names_in(client: Any, space: Space) -> list[str]:
    return [collection.name for collection in _collections_in(client, space)]


def _each_batch(client: Any, space: Space, ids: Sequence[str]) -> Iterator[tuple[Any, list[str]]]:
    distinct = list(dict.fromkeys(ids))
    for collection in _collections_in(client, space):
        for start in range(0, len(distinct), _BATCH):
            yield collection, distinct[start : start + _BATCH]
