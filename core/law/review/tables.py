"""The table of documents shared in conversations."""

import sqlalchemy as sa

from core.storage.schema import Moment, metadata

documents = sa.Table(
    "documents",
    metadata,
    sa.Column("id", sa.String, primary_key=True),
    sa.Column("conversation", sa.String, nullable=False),
    sa.Column("user_id", sa.String, nullable=False, index=True),
    sa.Column("content", sa.Text, nullable=False),
    sa.Column("at", Moment, nullable=False, index=True),
)
