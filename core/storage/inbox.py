"""Every request is written here before it is acknowledged.

A row's id removes double deliveries. A row belongs to a worker until it is finished, and the
rows of a worker whose heartbeat has stopped are taken over by another.
"""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import datetime

import sqlalchemy as sa
from sqlalchemy.dialects import postgresql, sqlite

from core.storage.database import Database, upsert
from core.storage.schema import Moment, metadata

inbox = sa.Table(
    "inbox",
    metadata,
    sa.Column("id", sa.String, primary_key=True),
    sa.Column("user_id", sa.String, nullable=False),
    sa.Column("conversation", sa.String, nullable=False),
    sa.Column("thread", sa.String),
    sa.Column("message", sa.String),
    sa.Column("request", sa.Text),
    sa.Column("worker", sa.String, index=True),
    sa.Column("takeovers", sa.Integer, nullable=False),
    sa.Column("replying", sa.Boolean, nullable=False),
    sa.Column("reply", sa.String),
    sa.Column("at", Moment, nullable=False, index=True),
    sa.Index("ix_inbox_user_id_at", "user_id", "at"),
    sa.Index("ix_inbox_conversation_thread", "conversation", "thread"),
)

workers = sa.Table(
    "workers",
    metadata,
    sa.Column("id", sa.String, primary_key=True),
    sa.Column("beat", sa.Integer, nullable=False),
)


@dataclass(frozen=True)
class Item:
    id: str
    user_id: str
    conversation: str
    thread: str | None
    message: str | None
    """The id of the message that asked. Those of one thread sort in the order they were sent."""
    request: str
    """Cleared when the item is finished, with `worker`."""
    worker: str
    at: datetime
    takeovers: int = 0
    replying: bool = False
    """Set before a reply is sent, so that whoever takes over looks for one before sending."""
    reply: str | None = None


class Inbox:
    def __init__(self, db: Database) -> None:
        self._db = db

    def add(self, items: Sequence[Item]) -> list[bool]:
        """For each item, whether it is new."""
        # In one order for all writers, or two replicas could deadlock on PostgreSQL.
        rows = [vars(item) for item in sorted(items, key=lambda item: item.id)]
        with self._db.write() as connection:
            dialect = sqlite if connection.dialect.name == "sqlite" else postgresql
            insert = dialect.insert(inbox).on_conflict_do_nothing().returning(inbox.c.id)
            added = set(connection.scalars(insert, rows))
        first = {item.id: item for item in reversed(items)}
        return [item.id in added and first[item.id] is item for item in items]

    def begin_reply(self, item: Item) -> bool:
        """False if another worker has taken the item over."""
        return self._change(item, replying=True)

    def note_reply(self, item: Item, reply: str) -> None:
        self._change(item, reply=reply)

    def finish(self, item: Item, reply: str | None) -> None:
        self._change(item, worker=None, request=None, reply=reply)

    def _change(self, item: Item, **values: object) -> bool:
        mine = inbox.update().where(
            inbox.c.id == item.id,
            inbox.c.worker == item.worker,
            inbox.c.takeovers == item.takeovers,
        )
        with self._db.write() as connection:
            return connection.execute(mine.values(values)).rowcount > 0

    def has_thread(self, conversation: str, thread: str) -> bool:
        return self._exists(inbox.c.conversation == conversation, inbox.c.thread == thread)

    def has(self, item_id: str) -> bool:
        return self._exists(inbox.c.id == item_id)

    def must_wait(self, item: Item) -> bool:
        """Whether an earlier message of the same thread is unfinished, on any worker."""
        earlier = (inbox.c.message < item.message) | (
            (inbox.c.message == item.message) & (inbox.c.at < item.at)
        )
        return self._exists(*_beside(item), inbox.c.worker.is_not(None), earlier)

    def was_followed(self, item: Item) -> bool:
        """Whether a later message of the same thread has been answered."""
        later = inbox.c.message > item.message
        return self._exists(*_beside(item), later, inbox.c.reply.is_not(None))

    def earlier_reply(self, item: Item) -> str | None:
        """The reply to an earlier wording of the same message."""
        replies = sa.select(inbox.c.reply).where(
            *_beside(item), inbox.c.message == item.message, inbox.c.reply.is_not(None)
        )
        with self._db.read() as connection:
            reply: str | None = connection.scalar(replies.order_by(inbox.c.at.desc()).limit(1))
        return reply

    def count(self, user: str, since: datetime, until: datetime) -> int:
        counted = sa.select(sa.func.count()).where(
            inbox.c.user_id == user, inbox.c.at > since, inbox.c.at <= until
        )
        with self._db.read() as connection:
            return connection.scalar(counted) or 0

    def _exists(self, *conditions: sa.ColumnElement[bool]) -> bool:
        with self._db.read() as connection:
            return connection.scalar(sa.select(inbox.c.id).where(*conditions).limit(1)) is not None

    def beat(self, worker: str, beat: int) -> dict[str, int]:
        """Show that a worker lives. Returns the last beat of each of the others."""
        with self._db.write() as connection:
            upsert(connection, workers, id=worker, beat=beat)
            others = connection.execute(workers.select().where(workers.c.id != worker))
            return {row.id: row.beat for row in others}

    def retire(self, gone: Collection[str]) -> None:
        with self._db.write() as connection:
            connection.execute(workers.delete().where(workers.c.id.in_(gone)))

    def take_over(self, worker: str, limit: int) -> list[Item]:
        """Unfinished items whose worker has retired, oldest first."""
        # `>` rather than IS NOT NULL, so that the index is used and finished rows are not read.
        orphaned = (inbox.c.worker > "") & inbox.c.worker.not_in(sa.select(workers.c.id))
        with self._db.read() as connection:
            found = connection.execute(sa.select(inbox.c.at, inbox.c.id).where(orphaned)).all()
        oldest = [row.id for row in sorted(found)[:limit]]
        if not oldest:
            return []
        taken = inbox.update().where(inbox.c.id.in_(oldest), orphaned)
        taken = taken.values(worker=worker, takeovers=inbox.c.takeovers + 1)
        with self._db.write() as connection:
            rows = connection.execute(taken.returning(*inbox.c)).mappings().all()
        return sorted((Item(**row) for row in rows), key=lambda item: item.at)

    def purge(self, before: datetime) -> int:
        return self._delete(inbox.c.at < before)

    def erase_user(self, user: str) -> int:
        return self._delete(inbox.c.user_id == user)

    def _delete(self, condition: sa.ColumnElement[bool]) -> int:
        with self._db.write() as connection:
            return connection.execute(inbox.delete().where(condition)).rowcount


def _beside(item: Item) -> tuple[sa.ColumnElement[bool], ...]:
    return (inbox.c.conversation == item.conversation, inbox.c.thread == item.thread)
