"""The write that stands between a request and its acknowledgement, made as short as can be."""

import threading
import time
from concurrent.futures import Future

from core.state.inbox import Inbox, Item

_LULL_SECONDS = 0.02
_MAX_PAUSE_SECONDS = 0.5


class Intake:
    def __init__(self, inbox: Inbox) -> None:
        self._inbox = inbox
        self._lock = threading.Lock()
        self._writing = threading.Lock()
        self._batch: list[tuple[Item, Future[bool]]] = []
        self._arriving = 0
        self._crowded_at = 0.0

    def store(self, item: Item) -> bool:
        """True if it is new. Requests that arrive during a write share the next transaction."""
        stored: Future[bool] = Future()
        with self._lock:
            self._batch.append((item, stored))
            self._arriving += 1
        try:
            with self._writing:
                if not stored.done():
                    self._write()
            return stored.result()
        finally:
            with self._lock:
                self._arriving -= 1
                if self._arriving:
                    self._crowded_at = time.monotonic()

    def give_way(self) -> None:
        """Workers call this between steps. Slack waits three seconds; an asker can wait longer."""
        deadline = time.monotonic() + _MAX_PAUSE_SECONDS
        while (moment := time.monotonic()) < deadline:
            if self._arriving < 2 and moment - self._crowded_at > _LULL_SECONDS:
                return
            time.sleep(_LULL_SECONDS)

    def _write(self) -> None:
        with self._lock:
            batch, self._batch = self._batch, []
        try:
            results = self._inbox.add([item for item, _ in batch])
        except Exception as error:
            for _, stored in batch:
                stored.set_exception(error)
        else:
            for (_, stored), new in zip(batch, results, strict=True):
                stored.set_result(new)
