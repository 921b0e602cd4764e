"""Agreements, notices and other documents shared in a conversation."""

import sqlalchemy as sa
from alembic import op

revision = "0012_documents"
down_revision = "0011_matters"


def upgrade() -> None:
    op.create_table(
        "documents",
        sa.Column("id", sa.String, primary_key=True),
        sa.Column("conversation", sa.String, nullable=False),
        sa.Column("user_id", sa.String, nullable=False, index=True),
        sa.Column("content", sa.Text, nullable=False),
        sa.Column("at", sa.DateTime, nullable=False, index=True),
    )
