"""Shows that this process is alive, and takes over the requests of those that are not."""

import secrets
import time

from core.storage.inbox import Inbox, Item

BEAT_SECONDS = 1.0
DEAD_AFTER_SECONDS = 5.0


class Heartbeat:
    """A worker counts as dead once its beat count has not changed for DEAD_AFTER_SECONDS.

    Only this process's clock is read, so replicas need not agree on the time.
    """

    def __init__(self, inbox: Inbox) -> None:
        self.worker = secrets.token_hex(8)
        self._inbox = inbox
        self._beat = 0
        self._seen: dict[str, tuple[int, float]] = {}

    def beat(self, room: int) -> list[Item]:
        """Beat once, and take over up to `room` items from dead workers."""
        self._beat += 1
        # Cleared first: if the database is away, the others cannot beat either.
        before, self._seen = self._seen, {}
        moment = time.monotonic()
        for worker, beat in self._inbox.beat(self.worker, self._beat).items():
            last = before.get(worker)
            self._seen[worker] = last if last and last[0] == beat else (beat, time.monotonic())
        if dead := [
            w for w, (_, since) in self._seen.items() if moment - since > DEAD_AFTER_SECONDS
        ]:
            self._inbox.retire(dead)
        return self._inbox.take_over(self.worker, room) if room > 0 else []

    def stop(self) -> None:
        """Whatever is unfinished passes to the others at their next beat."""
        self._inbox.retire([self.worker])
