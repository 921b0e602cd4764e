"""Who asked what, where and when, and what came of it."""

from collections.abc import Collection, Iterator
from dataclasses import asdict, dataclass, replace
from datetime import datetime
from typing import Any

import sqlalchemy as sa

from core.query import ALL_AREAS, Area
from core.storage.database import Database, upsert
from core.storage.schema import Moment, metadata
from core.text.exports import csv_text

audit = sa.Table(
    "audit",
    metadata,
    sa.Column("id", sa.String, primary_key=True),
    sa.Column("at", Moment, nullable=False, index=True),
    sa.Column("user_id", sa.String, nullable=False, index=True),
    sa.Column("conversation", sa.String, nullable=False),
    sa.Column("thread", sa.String),
    sa.Column("action", sa.String, nullable=False),
    sa.Column("question", sa.Text, nullable=False),
    sa.Column("route", sa.String, nullable=False),
    sa.Column("reading", sa.Text, nullable=False),
    sa.Column("outcome", sa.String, nullable=False),
    sa.Column("areas", sa.String, nullable=False, server_default=""),
)
WITHHELD = "(withheld)"
_HEAD = ("at", "user", "conversation", "action", "question", "route", "reading", "outcome", "id")


@dataclass(frozen=True)
class AuditEntry:
    id: str
    at: datetime
    user_id: str
    conversation: str
    thread: str | None
    action: str
    question: str
    outcome: str
    route: str = ""
    reading: str = ""
    """How the question was read, as JSON."""
    areas: str = ""
    """The permissions that its query took, separated by spaces."""


def may_read(entry: Any, areas: Collection[Area]) -> bool:
    """Whether somebody with these areas may see an entry's question and reading."""
    if entry.route == "help" or not (entry.question or entry.reading):
        return True
    # A question that was not understood may hold anything, an applicant's details included.
    return set(entry.areas.split() or ALL_AREAS) <= set(areas)


class Audit:
    def __init__(self, db: Database) -> None:
        self._db = db

    def record(self, entry: AuditEntry) -> None:
        """Work that is resumed overwrites its own entry."""
        with self._db.write() as connection:
            upsert(connection, audit, **asdict(entry))

    def knows(self, user: str, conversation: str) -> bool:
        seen = sa.select(audit.c.id).where(
            audit.c.user_id == user, audit.c.conversation == conversation
        )
        with self._db.read() as connection:
            return connection.scalar(seen.limit(1)) is not None

    def entries(
        self, *, since: datetime | None = None, user: str | None = None
    ) -> Iterator[AuditEntry]:
        chosen = audit.select().order_by(audit.c.at, audit.c.id)
        if since:
            chosen = chosen.where(audit.c.at >= since)
        if user:
            chosen = chosen.where(audit.c.user_id == user)
        with self._db.read() as connection:
            for row in connection.execute(chosen.execution_options(yield_per=1000)).mappings():
                yield AuditEntry(**row)

    def csv_lines(
        self,
        *,
        since: datetime | None = None,
        user: str | None = None,
        areas: Collection[Area] = ALL_AREAS,
    ) -> Iterator[str]:
        """Questions and readings outside the reader's `areas` are withheld."""
        yield csv_text([_HEAD])
        for e in self.entries(since=since, user=user):
            e = e if may_read(e, areas) else replace(e, question=WITHHELD, reading=WITHHELD)
            where = (e.at.isoformat(timespec="seconds"), e.user_id, e.conversation)
            yield csv_text([(*where, e.action, e.question, e.route, e.reading, e.outcome, e.id)])

    def purge(self, before: datetime) -> int:
        return self._delete(audit.c.at < before)

    def erase_user(self, user: str) -> int:
        return self._delete(audit.c.user_id == user)

    def _delete(self, condition: sa.ColumnElement[bool]) -> int:
        with self._db.write() as connection:
            return connection.execute(audit.delete().where(condition)).rowcount
