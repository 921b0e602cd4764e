"""Pairs the two events of a mention, because `app_mention` may lack the message's attachments."""

import threading
import time
from collections.abc import Callable

from cachetools import LRUCache

from handlers.request import Request

WAIT_SECONDS = 1.0
"""The events come about 250 ms apart. The second may go to another replica, or never come."""

Place = tuple[str, str | None]


class MentionTwins:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._arrived: LRUCache[Place, bool] = LRUCache(2000)
        self._waiting: dict[Place, tuple[float, Callable[[], None]]] = {}

    def after_twin(self, request: Request, start: Callable[[], None]) -> None:
        """Call `start` once the mention's `message` event is stored, or the wait is over."""
        place = (request.conversation, request.message)
        with self._lock:
            if place not in self._arrived:
                self._waiting[place] = (time.monotonic() + WAIT_SECONDS, start)
                return
        start()

    def stored(self, request: Request) -> None:
        """Report a `message` event that is now in the inbox."""
        place = (request.conversation, request.message)
        with self._lock:
            self._arrived[place] = True
            waiting = self._waiting.pop(place, None)
        if waiting:
            waiting[1]()

    def start_overdue(self) -> None:
        with self._lock:
            overdue = [p for p, (due, _) in self._waiting.items() if due <= time.monotonic()]
            starts = [self._waiting.pop(place)[1] for place in overdue]
        for start in starts:
            start()
