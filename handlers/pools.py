"""Separate threads for each kind of work, so that slow work holds up only its own kind."""

import logging
import threading
import time
from collections.abc import Callable
from queue import SimpleQueue
from typing import Literal

log = logging.getLogger(__name__)

Pool = Literal["quick", "reading", "loans", "credit", "law", "files", "home", "notices"]
THREADS: dict[Pool, int] = {
    "quick": 8,
    "reading": 4,
    "loans": 10,
    "credit": 6,
    "law": 6,
    "files": 2,
    "home": 1,
    "notices": 4,
}
COMPUTING: dict[Pool, int] = {"loans": 2, "credit": 2, "law": 2}
"""How many of a pool's threads may run a query at once. The rest are there to wait on Slack."""
Task = Callable[[], None]
LULL_SECONDS = 0.15
LONGEST_PAUSE_SECONDS = 3.0


class WorkerPause:
    """Holds workers back while a burst of requests is stored, so that intake gets the GIL.

    Slack waits three seconds for an acknowledgement. A person will wait longer for an answer.
    """

    def __init__(self) -> None:
        self._until = 0.0

    def begin(self) -> None:
        self._until = float("inf")

    def end(self) -> None:
        self._until = time.monotonic() + LULL_SECONDS

    def wait(self) -> None:
        deadline = time.monotonic() + LONGEST_PAUSE_SECONDS
        while time.monotonic() < min(self._until, deadline):
            time.sleep(LULL_SECONDS)


class Pools:
    """Daemon threads, unlike an executor's, so that stuck work cannot keep the process alive."""

    def __init__(self) -> None:
        self._queues: dict[Pool, SimpleQueue[Task | None]] = {p: SimpleQueue() for p in THREADS}

    def start(self) -> None:
        for pool, count in THREADS.items():
            for number in range(count):
                name = f"{pool}-{number}"
                threading.Thread(target=self._serve, args=(pool,), name=name, daemon=True).start()

    def stop(self) -> None:
        for pool, count in THREADS.items():
            for _ in range(count):
                self._queues[pool].put(None)

    def submit(self, pool: Pool, task: Task) -> None:
        self._queues[pool].put(task)

    def waiting(self, pool: Pool) -> int:
        return self._queues[pool].qsize()

    def _serve(self, pool: Pool) -> None:
        while task := self._queues[pool].get():
            try:
                task()
            except Exception:
                log.exception("task_failed", extra={"pool": pool})
            del task  # or an idle thread would keep its last request, and the answer to it
