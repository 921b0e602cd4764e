"""The write that stands between a request and its acknowledgement, made as short as can be."""

import threading
import time
from collections import deque
from concurrent.futures import Future

from core.state.inbox import Inbox, Item

_RUSH_ARRIVALS = 10
_RUSH_WINDOW = 0.15
_LULL = 0.15
_LONGEST_RUSH = 3.0


class Intake:
    def __init__(self, inbox: Inbox) -> None:
        self._inbox = inbox
        self._lock = threading.Lock()
        self._writing = threading.Lock()
        self._batch: list[tuple[Item, Future[bool]]] = []

    def store(self, item: Item) -> bool:
        """True if it is new. Requests that arrive during a write share the next transaction."""
        stored: Future[bool] = Future()
        with self._lock:
            self._batch.append((item, stored))
        with self._writing:
            if not stored.done():
                self._write()
        return stored.result()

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


class Rush:
    """Workers stand aside while requests pour in, or the listeners would queue for the GIL.

    Slack waits three seconds for an acknowledgement, and an asker will wait longer for an answer.
    After a rush the workers get twice its length, so that a steady flood cannot starve them.
    """

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._arrivals: deque[float] = deque(maxlen=_RUSH_ARRIVALS)
        self._began = self._ends = float("-inf")
        self._rested = float("-inf")

    def note_arrival(self, moment: float) -> None:
        with self._lock:
            self._arrivals.append(moment)
            if moment >= self._ends:
                crowded = moment - self._arrivals[0] < _RUSH_WINDOW
                if len(self._arrivals) < _RUSH_ARRIVALS or not crowded or moment < self._rested:
                    return
                self._began = moment
            self._ends = min(moment + _LULL, self._began + _LONGEST_RUSH)
            self._rested = self._ends + 2 * (self._ends - self._began)

    def remaining(self, moment: float) -> float:
        return max(self._ends - moment, 0)

    def wait_out(self) -> None:
        while seconds := self.remaining(time.monotonic()):
            time.sleep(seconds)
