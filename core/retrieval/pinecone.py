"""Vectors in one Pinecone index, a namespace to a space.

Each record names its encoder, and every read filters on it, so encoders never mix.
"""

import json
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Any

import numpy as np

from core.errors import UnavailableError
from core.retrieval.runtimes import Vectors
from core.retrieval.store import Field, Hit, Metadata, Space, Where

_MAX_RECORDS = 1000
_MAX_REQUEST_BYTES = 1_800_000  # Pinecone's limit is 2 MB
_MAX_FIELD_BYTES = 30_000  # and 40 KB for a record's metadata. The whole text is in SQL
_MAX_TOP_K = 1000  # keeps a result under its 4 MB
_IDS_IN_A_URL = 100
_WAIT_SECONDS = 60


class PineconeStore:
    def __init__(self, *, api_key: str, index: str, host: str | None) -> None:
        self._api_key = api_key
        self._name = index
        self._host = host
        self._index: Any = None
        self._dimension = 0
        self._connecting = threading.Lock()

    @property
    def identity(self) -> str:
        return f"pinecone-{self._name}-{self._host or ''}"

    def upsert(
        self, space: Space, ids: Sequence[str], vectors: Vectors, metadata: Sequence[Metadata]
    ) -> None:
        if not ids:
            return
        records = (
            {"id": id_, "values": row.tolist(), "metadata": _stored(fields, space)}
            for id_, row, fields in zip(ids, vectors, metadata, strict=True)
        )
        with self._session(dimension=vectors.shape[1], create=True) as index:
            # Batched here, because with the SDK's own batching a failed batch does not raise.
            for batch in _batches(records):
                written = index.upsert(vectors=batch, namespace=space.namespace)
                if written.upserted_count != len(batch):
                    raise UnavailableError("Pinecone stored only part of a batch.")
            position = written.response_info and written.response_info.lsn_committed

            def visible() -> bool:
                seen = index.query(top_k=1, vector=self._anywhere(), namespace=space.namespace)
                reached = seen.response_info and seen.response_info.lsn_reconciled
                if position is not None and reached is not None:
                    return bool(reached >= position)
                return bool(self.fetch(space, ids[-1:]))

            _wait_until(visible)

    def query(
        self,
        space: Space,
        vector: Vectors,
        *,
        limit: int,
        where: Where | None = None,
        with_metadata: bool = False,
    ) -> list[Hit]:
        wanted = {**(where or {}), "encoder": [space.encoder]}
        with self._session(dimension=len(vector)) as index:
            if index is None or not all(wanted.values()):
                return []
            found = index.query(
                top_k=min(limit, _MAX_TOP_K),
                vector=vector.tolist(),
                namespace=space.namespace,
                filter={field: {"$in": list(values)} for field, values in wanted.items()},
                include_metadata=with_metadata,
            )
        return [
            Hit(match.id, match.score, _restored(match.metadata or {})) for match in found.matches
        ]

    def fetch(self, space: Space, ids: Sequence[str]) -> dict[str, Vectors]:
        vectors = {}
        with self._session() as index:
            for start in range(0, len(ids) if index else 0, _IDS_IN_A_URL):
                batch = list(ids[start : start + _IDS_IN_A_URL])
                for id_, record in index.fetch(
                    ids=batch, namespace=space.namespace
                ).vectors.items():
                    if (record.metadata or {}).get("encoder") == space.encoder:
                        vectors[id_] = np.asarray(record.values, dtype=np.float32)
        return vectors

    def ids(self, space: Space) -> set[str]:
        with self._session() as index:
            if index is None:
                return set()
            listed = [v.id for page in index.list(namespace=space.namespace) for v in page.vectors]
            # A listing cannot filter, so records are fetched only if another encoder has any.
            mixed = listed and self._any(index, space, {"$ne": space.encoder})
        return set(self.fetch(space, listed) if mixed else listed)

    def delete(self, space: Space, ids: Sequence[str]) -> None:
        from pinecone import NotFoundError

        with self._session() as index, suppress(NotFoundError):  # an empty namespace is a 404
            for start in range(0, len(ids) if index else 0, _MAX_RECORDS):
                index.delete(ids=list(ids[start : start + _MAX_RECORDS]), namespace=space.namespace)
            _wait_until(lambda: not self.fetch(space, ids[-_IDS_IN_A_URL:]))

    def drop(self, space: Space) -> None:
        from pinecone import NotFoundError

        own = {"$eq": space.encoder}
        with self._session() as index, suppress(NotFoundError):
            if index is not None:
                index.delete(filter={"encoder": own}, namespace=space.namespace)
                _wait_until(lambda: not self._any(index, space, own))

    def close(self) -> None:
        with self._connecting:
            index, self._index = self._index, None
        if index is not None:
            index.close()

    def _any(self, index: Any, space: Space, encoder: dict[str, str]) -> bool:
        found = index.query(
            top_k=1, vector=self._anywhere(), namespace=space.namespace, filter={"encoder": encoder}
        )
        return bool(found.matches)

    def _anywhere(self) -> list[float]:
        return [1.0] * self._dimension

    @contextmanager
    def _session(self, *, dimension: int = 0, create: bool = False) -> Iterator[Any]:
        """Yields None while the index does not exist."""
        from pinecone import ApiError, PineconeError, UnauthorizedError

        try:
            with self._connecting:
                if self._index is None:
                    self._connect(create_with=dimension if create else 0)
                index = self._index
            if index is not None and dimension and dimension != self._dimension:
                raise UnavailableError(
                    f"The Pinecone index holds vectors of {self._dimension} dimensions and the "
                    f"encoder makes {dimension}. Set PINECONE_INDEX to a new name."
                )
            yield index
        except UnauthorizedError as error:
            raise UnavailableError("Pinecone refused PINECONE_API_KEY.") from error
        except ApiError as error:
            over = error.status_code in (402, 429) or error.code == "QUOTA_EXCEEDED"
            what = "says that a quota or rate limit is used up" if over else "refused the request"
            said = " ".join(error.message.split())[:300].rstrip(".")
            raise UnavailableError(f"Pinecone {what} ({error.status_code}): {said}.") from error
        except PineconeError as error:
            raise UnavailableError(f"Pinecone failed ({type(error).__name__}).") from error

    def _connect(self, *, create_with: int) -> None:
        from pinecone import ConflictError, NotFoundError, Pinecone, RetryConfig, ServerlessSpec

        def client(host: str | None = None) -> Any:
            retries = RetryConfig(max_retries=4, max_wait=5)
            return Pinecone(api_key=self._api_key, host=host, timeout=15, retry_config=retries)

        if self._host:
            with suppress(NotFoundError):  # not an index's host, so a control plane's
                self._use(client().index(host=self._host))
                return
        control = client(self._host)
        if not control.has_index(self._name):
            if not create_with:
                return
            spec = ServerlessSpec(cloud="aws", region="us-east-1")  # all that every plan allows
            with suppress(ConflictError):  # another replica was first
                control.create_index(self._name, spec, create_with, "cosine", timeout=-1)
        _wait_until(lambda: control.describe_index(self._name).status.ready)
        self._use(control.index(host=control.describe_index(self._name).host))

    def _use(self, index: Any) -> None:
        stats = index.describe_index_stats()
        if stats.metric not in (None, "cosine", "dotproduct"):  # the same, on unit vectors
            raise UnavailableError(f"The Pinecone index measures {stats.metric}, not cosine.")
        self._index, self._dimension = index, stats.dimension


def _stored(fields: Metadata, space: Space) -> dict[str, Field]:
    def fitted(value: Field) -> Field:
        if not isinstance(value, str):
            return value
        return value.encode()[:_MAX_FIELD_BYTES].decode(errors="ignore")

    return {name: fitted(value) for name, value in fields.items()} | {"encoder": space.encoder}


def _restored(fields: dict[str, Any]) -> Metadata:
    """Pinecone keeps every number as a float."""
    return {
        name: int(value) if isinstance(value, float) and value.is_integer() else value
        for name, value in fields.items()
        if name != "encoder"
    }


def _batches(records: Iterator[dict[str, Any]]) -> Iterator[list[dict[str, Any]]]:
    batch: list[dict[str, Any]] = []
    size = 0
    for record in records:
        length = len(json.dumps(record))
        if batch and (len(batch) == _MAX_RECORDS or size + length > _MAX_REQUEST_BYTES):
            yield batch
            batch, size = [], 0
        batch.append(record)
        size += length
    yield batch


def _wait_until(condition: Callable[[], bool]) -> None:
    deadline = time.monotonic() + _WAIT_SECONDS
    pause = 0.05
    while not condition():
        if time.monotonic() > deadline:
            raise UnavailableError(f"Pinecone did not catch up in {_WAIT_SECONDS} seconds.")
        time.sleep(pause)
        pause = min(2 * pause, 2)
