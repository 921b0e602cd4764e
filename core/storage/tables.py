"""The tables that every part relies on."""

import sqlalchemy as sa

from core.storage.schema import Moment, metadata

pointers = sa.Table(
    "pointers",
    metadata,
    sa.Column("kind", sa.String, primary_key=True),
    sa.Column("name", sa.String, nullable=False),
)

threads = sa.Table(
    "threads",
    metadata,
    sa.Column("conversation", sa.String, primary_key=True),
    sa.Column("thread", sa.String, primary_key=True),
    sa.Column("user_id", sa.String, nullable=False, index=True),
    sa.Column("memory", sa.Text, nullable=False),
    sa.Column("at", Moment, nullable=False, index=True),
)

saved_queries = sa.Table(
    "saved_queries",
    metadata,
    sa.Column("id", sa.String, primary_key=True),
    sa.Column("user_id", sa.String, primary_key=True, index=True),
    sa.Column("query", sa.Text, nullable=False),
    sa.Column("at", Moment, nullable=False, index=True),
)
