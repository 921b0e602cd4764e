"""What outlives a restart in a conversation: each thread's last query, and those behind buttons."""

from collections.abc import Iterable
from datetime import datetime

import sqlalchemy as sa

from core.context import Context
from core.query import Memory, Query, parse_query
from core.storage.database import Database, upsert, upsert_many
from core.storage.schema import now
from core.storage.tables import saved_queries, threads


class Conversations:
    def __init__(self, db: Database) -> None:
        self._db = db

    def recall(self, context: Context) -> Memory | None:
        if context.thread is None:
            return None
        with self._db.read() as connection:
            stored = connection.scalar(
                sa.select(threads.c.memory).where(
                    threads.c.conversation == context.conversation,
                    threads.c.thread == context.thread,
                )
            )
        return Memory.model_validate_json(stored) if stored else None

    def remember(self, context: Context, memory: Memory) -> None:
        if context.thread is None:
            return
        with self._db.write() as connection:
            upsert(
                connection,
                threads,
                conversation=context.conversation,
                thread=context.thread,
                user_id=context.user,
                memory=memory.model_dump_json(exclude_none=True),
                at=now(),
            )

    def save_queries(self, queries: Iterable[Query], *, user: str) -> None:
        stored = {query.id: query.model_dump_json() for query in queries}
        shared = {"user_id": user, "at": now()}
        # Sorted, because writers that lock rows in different orders can deadlock.
        rows = [{"id": key, "query": stored[key]} | shared for key in sorted(stored)]
        with self._db.write() as connection:
            upsert_many(connection, saved_queries, rows)

    def saved_query(self, query_id: str) -> Query | None:
        """None once it has expired."""
        with self._db.read() as connection:
            stored = connection.scalar(
                sa.select(saved_queries.c.query).where(saved_queries.c.id == query_id).limit(1)
            )
        return parse_query(stored) if stored else None

    def purge(self, before: datetime) -> int:
        return self._delete(threads.c.at < before, saved_queries.c.at < before)

    def erase_user(self, user: str) -> int:
        return self._delete(threads.c.user_id == user, saved_queries.c.user_id == user)

    def _delete(
        self, of_threads: sa.ColumnElement[bool], of_queries: sa.ColumnElement[bool]
    ) -> int:
        with self._db.write() as connection:
            gone = connection.execute(threads.delete().where(of_threads)).rowcount
            return gone + connection.execute(saved_queries.delete().where(of_queries)).rowcount
