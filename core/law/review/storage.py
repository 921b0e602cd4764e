"""Documents shared in a conversation. They are seen there alone, and enter no library."""

import hashlib
from datetime import datetime

import sqlalchemy as sa

from core.context import Context
from core.errors import InputError
from core.law.review.tables import documents
from core.storage.database import Database, upsert
from core.storage.schema import now


class SharedDocuments:
    def __init__(self, db: Database) -> None:
        self._db = db

    def add(self, content: str, context: Context) -> str:
        """`content` is a DocumentText as JSON. Returns its id, the same if it is shared again."""
        key = "\n".join((context.conversation, context.user, content))
        document_id = hashlib.sha256(key.encode()).hexdigest()[:24]
        with self._db.write() as connection:
            upsert(
                connection,
                documents,
                id=document_id,
                conversation=context.conversation,
                user_id=context.user,
                content=content,
                at=now(),
            )
        return document_id

    def get(self, document_id: str, context: Context) -> str | None:
        with self._db.read() as connection:
            content: str | None = connection.scalar(
                sa.select(documents.c.content).where(
                    documents.c.id == document_id, documents.c.conversation == context.conversation
                )
            )
        return content

    def uploader(self, document_id: str) -> str | None:
        with self._db.read() as connection:
            user: str | None = connection.scalar(
                sa.select(documents.c.user_id).where(documents.c.id == document_id)
            )
        return user

    def delete(self, document_id: str, user: str) -> None:
        if self.uploader(document_id) not in (user, None):
            raise InputError("Only the person who shared a document can delete it.")
        self._delete(documents.c.id == document_id)

    def purge(self, before: datetime) -> int:
        return self._delete(documents.c.at < before)

    def erase_user(self, user: str) -> int:
        return self._delete(documents.c.user_id == user)

    def _delete(self, condition: sa.ColumnElement[bool]) -> int:
        with self._db.write() as connection:
            deleted = connection.execute(documents.delete().where(condition)).rowcount
        if deleted:
            self._db.clear_log()
        return deleted
