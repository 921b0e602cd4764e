"""A process's heartbeat, and its watch on the others'."""

import secrets
import time

from core.storage.inbox import Inbox, Item

BEAT_SECONDS = 1.0
LEASE_SECONDS = 5.0


class Heartbeat:
    """Another worker is dead once its count has stood still for a lease, by this process's clock.

    No two clocks are compared, so replicas need not agree on the time.
    """

    def __init__(self, inbox: Inbox) -> None:
        self.worker = secrets.token_hex(8)
        self._inbox = inbox
        self._beat = 0
        self._seen: dict[str, tuple[int, float]] = {}

    def renew(self, room: int) -> list[Item]:
        """Beat once, and take over up to `room` items from the dead."""
        self._beat += 1
        # Cleared first: if the database is away, the others cannot beat either.
        before, self._seen = self._seen, {}
        moment = time.monotonic()
        for worker, beat in self._inbox.beat(self.worker, self._beat).items():
            last = before.get(worker)
            self._seen[worker] = last if last and last[0] == beat else (beat, time.monotonic())
        if dead := [w for w, (_, since) in self._seen.items() if moment - since > LEASE_SECONDS]:
            self._inbox.retire(dead)
        return self._inbox.take_over(self.worker, room) if room > 0 else []

    def release(self) -> None:
        """Whatever is unfinished passes to the others at their next beat."""
        self._inbox.retire([self.worker])
