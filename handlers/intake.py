"""The write that stands between a request and its acknowledgement, made as short as can be."""

import threading
import time
from concurrent.futures import Future

from core.errors import MunshiError
from core.storage.inbox import Inbox, Item

CROWD = 3
"""Requests stored at once. Two may be just the twin events of a mention."""
LULL_SECONDS = 0.15
LONGEST_PAUSE_SECONDS = 3.0


class NotTaken(MunshiError):
    """The bot is stopping, or has no room even to say "busy". Slack sends the event again."""


class Intake:
    """One thread writes, so requests that arrive during a transaction share the next."""

    def __init__(self, inbox: Inbox) -> None:
        self._inbox = inbox
        self._arrived = threading.Condition()
        self._batch: list[tuple[Item, Future[bool]]] = []
        self._closed = False
        self._calm_at = 0.0

    def start(self) -> None:
        threading.Thread(target=self._serve, name="intake", daemon=True).start()

    def close(self) -> None:
        with self._arrived:
            self._closed = True
            self._arrived.notify()

    def store(self, item: Item) -> bool:
        """True if it is new."""
        stored: Future[bool] = Future()
        with self._arrived:
            if self._closed:
                raise NotTaken
            self._batch.append((item, stored))
            if len(self._batch) >= CROWD:
                self._calm_at = float("inf")
            self._arrived.notify()
        return stored.result()

    def give_way(self) -> None:
        """Workers wait here while a crowd comes in, or they would keep it from the GIL.

        Slack waits three seconds for an acknowledgement. An asker will wait longer for an answer.
        """
        deadline = time.monotonic() + LONGEST_PAUSE_SECONDS
        while time.monotonic() < min(self._calm_at, deadline):
            time.sleep(LULL_SECONDS)

    def _serve(self) -> None:
        while batch := self._next_batch():
            try:
                results = self._inbox.add([item for item, _ in batch])
            except Exception as error:
                for _, stored in batch:
                    stored.set_exception(error)
            else:
                for (_, stored), new in zip(batch, results, strict=True):
                    stored.set_result(new)
            with self._arrived:
                if len(batch) >= CROWD > len(self._batch):
                    self._calm_at = time.monotonic() + LULL_SECONDS

    def _next_batch(self) -> list[tuple[Item, Future[bool]]]:
        with self._arrived:
            self._arrived.wait_for(lambda: self._batch or self._closed)
            batch, self._batch = self._batch, []
            return batch
