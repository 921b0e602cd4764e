"""What a message was a follow-up to, kept so that it reads the same way a second time.

A message is read again when it is edited, or resumed after a crash. By then its thread's memory
has moved on, and "more" would turn two pages.
"""

from datetime import timedelta

import sqlalchemy as sa

from core.context import Context
from core.query import Memory
from core.storage.conversations import Conversations
from core.storage.database import Database
from core.storage.schema import now
from core.storage.tables import threads

STILL_FRESH = timedelta(minutes=30)
_PINNED = "before:"


class Antecedents:
    def __init__(self, db: Database) -> None:
        self._db = db
        self._conversations = Conversations(db)

    def pinned(self, context: Context, message: str) -> Context:
        """A context that remembers what `pin` kept for this message."""
        return context.but(thread=_PINNED + message)

    def pin(self, context: Context, message: str, memory: Memory) -> None:
        self._conversations.remember(self.pinned(context, message), memory)

    def latest(self, conversation: str) -> Memory | None:
        """What a conversation was about a moment ago, in whichever thread."""
        recent = sa.select(threads.c.memory).where(
            threads.c.conversation == conversation,
            threads.c.at > now() - STILL_FRESH,
            ~threads.c.thread.startswith(_PINNED),
        )
        with self._db.read() as connection:
            stored = connection.scalars(recent.order_by(threads.c.at.desc()).limit(5)).all()
        memories = map(Memory.model_validate_json, stored)
        return next((memory for memory in memories if memory.query.area), None)
