"""The reader model's readings that somebody has confirmed, each under a digest of its message."""

import sqlalchemy as sa

from core.storage.database import Database, upsert
from core.storage.schema import metadata

FORMAT = 1
model_readings = sa.Table(
    "model_readings",
    metadata,
    sa.Column("message", sa.String, primary_key=True),
    sa.Column("format", sa.Integer, nullable=False),
    sa.Column("form", sa.Text, nullable=False),
    sa.Column("user_id", sa.String, nullable=False, index=True),
)


class ConfirmedReadings:
    def __init__(self, db: Database) -> None:
        self._db = db

    def form(self, message: str) -> str | None:
        held = model_readings.c
        with self._db.read() as connection:
            found: str | None = connection.scalar(
                sa.select(held.form).where(held.message == message, held.format == FORMAT)
            )
        return found

    def confirm(self, message: str, form: str, user: str) -> None:
        with self._db.write() as connection:
            upsert(
                connection, model_readings, message=message, format=FORMAT, form=form, user_id=user
            )

    def forget(self, message: str) -> int:
        return self._delete(model_readings.c.message == message)

    def erase_user(self, user: str) -> int:
        return self._delete(model_readings.c.user_id == user)

    def _delete(self, which: sa.ColumnElement[bool]) -> int:
        with self._db.write() as connection:
            return connection.execute(model_readings.delete().where(which)).rowcount
