"""The words that the workspace has confirmed as other names for the book's own."""

import sqlalchemy as sa

from core.query import Synonym
from core.storage.database import Database, upsert
from core.storage.schema import metadata

synonyms = sa.Table(
    "synonyms",
    metadata,
    sa.Column("phrase", sa.String, primary_key=True),
    sa.Column("meaning", sa.String, nullable=False),
    sa.Column("user_id", sa.String, nullable=False, index=True),
)


class ConfirmedSynonyms:
    def __init__(self, db: Database) -> None:
        self._db = db

    def all(self) -> dict[str, str]:
        listing = sa.select(synonyms.c.phrase, synonyms.c.meaning).order_by(synonyms.c.phrase)
        with self._db.read() as connection:
            return {row.phrase: row.meaning for row in connection.execute(listing)}

    def confirm(self, synonym: Synonym, user: str) -> None:
        with self._db.write() as connection:
            upsert(connection, synonyms, **synonym.model_dump(), user_id=user)

    def forget(self, phrase: str) -> bool:
        return self._delete(synonyms.c.phrase == Synonym.folded(phrase)) > 0

    def erase_user(self, user: str) -> int:
        return self._delete(synonyms.c.user_id == user)

    def _delete(self, which: sa.ColumnElement[bool]) -> int:
        with self._db.write() as connection:
            return connection.execute(synonyms.delete().where(which)).rowcount
