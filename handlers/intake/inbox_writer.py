"""Stores requests in the inbox in batches, so that they can be acknowledged quickly."""

import threading
from concurrent.futures import Future

from core.errors import MunshiError
from core.storage.inbox import Inbox, Item
from handlers.pools import WorkerPause

BURST_SIZE = 3
"""This many requests at once are a burst. Two may be just the two events of one mention."""


class NotAccepted(MunshiError):
    """The bot is stopping, or has no room even to say "busy". Slack sends the event again."""


class InboxWriter:
    """One thread writes, so requests that arrive during a transaction share the next."""

    def __init__(self, inbox: Inbox, pause: WorkerPause) -> None:
        self._inbox = inbox
        self._arrived = threading.Condition()
        self._batch: list[tuple[Item, Future[bool]]] = []
        self._closed = False
        self._pause = pause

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
                raise NotAccepted
            self._batch.append((item, stored))
            if len(self._batch) >= BURST_SIZE:
                self._pause.begin()
            self._arrived.notify()
        return stored.result()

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
                if len(batch) >= BURST_SIZE > len(self._batch):
                    self._pause.end()

    def _next_batch(self) -> list[tuple[Item, Future[bool]]]:
        with self._arrived:
            self._arrived.wait_for(lambda: self._batch or self._closed)
            batch, self._batch = self._batch, []
            return batch
