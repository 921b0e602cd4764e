"""Embedded Chroma, safe for several processes.

Chroma loses records when two processes open one folder. So the first process to need it takes
a lock and becomes the owner, and the others send it their calls. When the owner exits, or is
killed, the next call takes the lock over. Every call can be repeated without harm.
"""

import threading
import time
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from core.errors import UnavailableError
from core.retrieval.chroma import ChromaStore, embedded_client
from core.retrieval.relay import OwnerAwayError, Relay, call_owner, invoke
from core.retrieval.runtimes import Vectors
from core.retrieval.store import Hit, Metadata, Space, Where

_HANDOVER_SECONDS = 15


class EmbeddedChroma:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._address = folder.with_suffix(".owner")
        self._lock = FileLock(folder.with_suffix(".lock"), thread_local=False)
        self._owned: tuple[ChromaStore, Relay] | None = None
        self._claiming = threading.Lock()

    @property
    def identity(self) -> str:
        return str(self._call("identity"))

    def upsert(
        self, space: Space, ids: Sequence[str], vectors: Vectors, metadata: Sequence[Metadata]
    ) -> None:
        self._call("upsert", space=space, ids=ids, vectors=vectors, metadata=metadata)

    def query(
        self,
        space: Space,
        vector: Vectors,
        *,
        limit: int,
        where: Where | None = None,
        with_metadata: bool = False,
    ) -> list[Hit]:
        asked = {"limit": limit, "where": where, "with_metadata": with_metadata}
        return list(self._call("query", space=space, vector=vector, **asked))

    def fetch(self, space: Space, ids: Sequence[str]) -> dict[str, Vectors]:
        return dict(self._call("fetch", space=space, ids=ids))

    def ids(self, space: Space) -> set[str]:
        return set(self._call("ids", space=space))

    def delete(self, space: Space, ids: Sequence[str]) -> None:
        self._call("delete", space=space, ids=ids)

    def drop(self, space: Space) -> None:
        self._call("drop", space=space)

    def close(self) -> None:
        with self._claiming:
            if self._owned:
                (store, relay), self._owned = self._owned, None
                relay.close()
                store.close()
                self._lock.release()

    def _call(self, method: str, **arguments: Any) -> Any:
        deadline = time.monotonic() + _HANDOVER_SECONDS
        while (store := self._own_store()) is None:
            try:
                return call_owner(self._address, method, arguments)
            except OwnerAwayError as error:
                if time.monotonic() > deadline:
                    raise UnavailableError(
                        "Another process holds the embedded Chroma store and does not answer. "
                        "Machines that share a home need MUNSHI_CHROMA_URL."
                    ) from error
                time.sleep(0.1)
        return invoke(store, method, arguments)

    def _own_store(self) -> ChromaStore | None:
        with self._claiming:
            if self._owned is None:
                self._folder.parent.mkdir(parents=True, exist_ok=True)
                try:
                    self._lock.acquire(blocking=False)
                except Timeout:
                    return None
                store = ChromaStore(partial(embedded_client, self._folder))
                try:
                    self._owned = (store, Relay(store, self._address))
                except OSError:
                    self._lock.release()
                    raise
            return self._owned[0]
