"""Votes on answers. Each points at the answer's audit entry, and goes when that does."""

import json
from collections.abc import Collection
from typing import Any

import sqlalchemy as sa

from core.query import ALL_AREAS, Area
from core.storage.audit import audit, may_read
from core.storage.database import Database, upsert
from core.storage.schema import metadata

feedback = sa.Table(
    "feedback",
    metadata,
    sa.Column("entry", sa.String, sa.ForeignKey("audit.id", ondelete="CASCADE"), primary_key=True),
    sa.Column("user_id", sa.String, primary_key=True, index=True),
    sa.Column("helpful", sa.Boolean, nullable=False),
)
_TYPED = (audit.c.question != "") & (audit.c.route != "")


class Feedback:
    def __init__(self, db: Database) -> None:
        self._db = db

    def vote(self, entry: str, user: str, *, helpful: bool) -> bool:
        """A person's last vote stands. False if the answer is no longer on record."""
        with self._db.write() as connection:
            if connection.scalar(sa.select(audit.c.id).where(audit.c.id == entry)) is None:
                return False
            upsert(connection, feedback, entry=entry, user_id=user, helpful=helpful)
        return True

    def tally(self) -> tuple[int, int]:
        """Votes for helpful, and for not helpful."""
        counted = sa.select(feedback.c.helpful, sa.func.count()).group_by(feedback.c.helpful)
        with self._db.read() as connection:
            votes = {row[0]: row[1] for row in connection.execute(counted)}
        return votes.get(True, 0), votes.get(False, 0)

    def misread(self, areas: Collection[Area] = ALL_AREAS) -> list[list[dict[str, Any]]]:
        """Each question whose answer did not help, after those that led to it in its thread."""
        unhelpful = sa.select(feedback.c.entry).where(~feedback.c.helpful)
        marked = audit.select().where(audit.c.id.in_(unhelpful), _TYPED).order_by(audit.c.at)
        with self._db.read() as connection:
            entries = connection.execute(marked).all()
            threads = [(*_leading_to(connection, entry), entry) for entry in entries]
        return [
            [_as_read(turn) for turn in thread]
            for thread in threads
            if all(may_read(turn, areas) for turn in thread)
        ]

    def misread_lines(self, *, threads: bool, areas: Collection[Area] = ALL_AREAS) -> list[str]:
        """JSON Lines in the evaluation's formats: opening questions, or else whole threads."""
        rows = [
            {"turns": turns} if threads else turns[0]
            for turns in self.misread(areas)
            if (len(turns) > 1) == threads
        ]
        return [json.dumps(row, ensure_ascii=False) + "\n" for row in rows]

    def erase_user(self, user: str) -> int:
        with self._db.write() as connection:
            return connection.execute(feedback.delete().where(feedback.c.user_id == user)).rowcount


def _leading_to(connection: sa.Connection, entry: Any) -> list[Any]:
    if entry.thread is None:
        return []
    earlier = audit.select().where(
        audit.c.conversation == entry.conversation,
        audit.c.thread == entry.thread,
        audit.c.at < entry.at,
        _TYPED,
    )
    return list(connection.execute(earlier.order_by(audit.c.at)))


def _as_read(entry: Any) -> dict[str, Any]:
    """A row as `munshi eval routing` reads them."""
    return {"q": entry.question, "route": entry.route, **json.loads(entry.reading)}
