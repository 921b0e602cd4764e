"""Elects the one replica that runs the scheduler."""

import secrets
from datetime import timedelta

from core.schedules.tables import leases
from core.storage.database import Database, insert_new
from core.storage.schema import now

TERM = timedelta(seconds=15)


class LeaderElection:
    def __init__(self, db: Database, name: str) -> None:
        self._db = db
        self._name = name
        self._holder = secrets.token_hex(8)

    def hold(self) -> bool:
        """Become or stay the leader. False while another replica's term is running."""
        ours = {"holder": self._holder, "expires": now() + TERM}
        free = (leases.c.holder == self._holder) | (leases.c.expires < now())
        renew = leases.update().where(leases.c.name == self._name, free).values(ours)
        with self._db.write() as connection:
            renewed = connection.execute(renew).rowcount == 1
            return renewed or insert_new(connection, leases, name=self._name, **ours)

    def release(self) -> None:
        with self._db.write() as connection:
            connection.execute(leases.delete().where(leases.c.holder == self._holder))
