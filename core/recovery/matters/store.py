"""Stored matters. A reminder stays due until it is known to be out, so none is lost."""

import hashlib
from datetime import date, datetime, timedelta
from typing import Any

import sqlalchemy as sa

from core.errors import InputError
from core.recovery.matters.matter import Matter, MatterDetails, next_reminder
from core.recovery.matters.tables import matters
from core.storage.database import Database, insert_new
from core.storage.schema import now

MAX_OPEN = 500
"""For one owner."""
_RETRY_AFTER = timedelta(minutes=10)


class Matters:
    def __init__(self, db: Database) -> None:
        self._db = db

    def add(self, owner: str, details: MatterDetails) -> Matter:
        """Tracking one deadline twice gives one matter, and reopens it if it was done."""
        stored = details.model_dump_json()
        matter_id = hashlib.sha256(f"{owner} {stored}".encode()).hexdigest()[:8]
        if known := self.get(matter_id):
            return self.move(known, known.due) if known.done else known
        if len(self.open_for(owner)) >= MAX_OPEN:
            raise InputError(f"You have {MAX_OPEN} open matters, the most allowed. Finish one.")
        with self._db.write() as connection:
            insert_new(
                connection,
                matters,
                id=matter_id,
                owner=owner,
                details=stored,
                due=details.counted.isoformat(),
                remind_at=next_reminder(details.counted, now()),
                attempts=0,
            )
        return self._where(matters.c.id == matter_id)[0]

    def get(self, matter_id: str) -> Matter | None:
        return next(iter(self._where(matters.c.id == matter_id)), None)

    def open_for(self, owner: str) -> list[Matter]:
        """Soonest first."""
        return self._where(matters.c.owner == owner, matters.c.done_at.is_(None))

    def finish(self, matter: Matter) -> None:
        self._update(matter, done_at=now(), remind_at=None)

    def move(self, matter: Matter, due: date, *, name: str | None = None) -> Matter:
        details = matter.details if name is None else matter.details.but(name=name)
        self._update(matter, details=details.model_dump_json())
        if matter.done or due != matter.due:
            self._update(matter, due=due.isoformat(), done_at=None, **_waiting(due, now()))
        return self._where(matters.c.id == matter.id)[0]

    def to_remind(self, at: datetime, *, leading_since: datetime) -> list[Matter]:
        """An attempt is repeated after a pause, or at once if it was an earlier leader's."""
        stale = matters.c.attempted_at < max(leading_since, at - _RETRY_AFTER)
        return self._where(matters.c.remind_at <= at, matters.c.attempted_at.is_(None) | stale)

    def begin_reminder(self, matter: Matter, at: datetime) -> bool:
        """Only one caller can, for each attempt."""
        same = (matters.c.remind_at == matter.remind_at, matters.c.attempts == matter.attempts)
        return self._update(matter, *same, attempts=matter.attempts + 1, attempted_at=at)

    def reminded(self, matter: Matter, at: datetime) -> None:
        """The next counts from `at`, so those that an outage missed are made up by one."""
        same = matters.c.remind_at == matter.remind_at
        self._update(matter, same, **_waiting(matter.due, at))

    def purge(self, before: datetime) -> int:
        """An open matter is kept, however old."""
        return self._delete(matters.c.done_at < before)

    def erase_user(self, user: str) -> int:
        return self._delete(matters.c.owner == user)

    def _delete(self, condition: sa.ColumnElement[bool]) -> int:
        with self._db.write() as connection:
            return connection.execute(matters.delete().where(condition)).rowcount

    def _update(self, matter: Matter, *only_if: sa.ColumnElement[bool], **values: Any) -> bool:
        statement = matters.update().where(matters.c.id == matter.id, *only_if)
        with self._db.write() as connection:
            return connection.execute(statement.values(values)).rowcount == 1

    def _where(self, *conditions: sa.ColumnElement[bool]) -> list[Matter]:
        statement = sa.select(matters).where(*conditions).order_by(matters.c.due, matters.c.id)
        with self._db.read() as connection:
            return [
                Matter(
                    id=row.id,
                    owner=row.owner,
                    details=MatterDetails.model_validate_json(row.details),
                    due=row.due,
                    done=row.done_at is not None,
                    remind_at=row.remind_at,
                    attempts=row.attempts,
                )
                for row in connection.execute(statement)
            ]


def _waiting(due: date, after: datetime) -> dict[str, Any]:
    return {"remind_at": next_reminder(due, after), "attempts": 0, "attempted_at": None}
