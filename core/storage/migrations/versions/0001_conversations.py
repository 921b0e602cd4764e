"""Generation pointers, thread memory and the queries behind buttons."""

import sqlalchemy as sa
from alembic import op

revision = "0001_conversations"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "pointers",
        sa.Column("kind", sa.String, primary_key=True),
        sa.Column("name", sa.String, nullable=False),
    )
    op.create_table(
        "threads",
        sa.Column("conversation", sa.String, primary_key=True),
        sa.Column("thread", sa.String, primary_key=True),
        sa.Column("user_id", sa.String, nullable=False, index=True),
        sa.Column("memory", sa.Text, nullable=False),
        sa.Column("at", sa.DateTime, nullable=False, index=True),
    )
    op.create_table(
        "saved_queries",
        sa.Column("id", sa.String, primary_key=True),
        sa.Column("user_id", sa.String, primary_key=True, index=True),
        sa.Column("query", sa.Text, nullable=False),
        sa.Column("at", sa.DateTime, nullable=False, index=True),
    )
