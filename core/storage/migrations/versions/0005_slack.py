"""The inbox and its workers, the audit log, and feedback on answers."""

import sqlalchemy as sa
from alembic import op

revision = "0005_slack"
down_revision = "0004_judgments"


def upgrade() -> None:
    op.create_table(
        "inbox",
        sa.Column("id", sa.String, primary_key=True),
        sa.Column("user_id", sa.String, nullable=False),
        sa.Column("conversation", sa.String, nullable=False),
        sa.Column("thread", sa.String),
        sa.Column("message", sa.String),
        sa.Column("request", sa.Text),
        sa.Column("worker", sa.String, index=True),
        sa.Column("takeovers", sa.Integer, nullable=False),
        sa.Column("replying", sa.Boolean, nullable=False),
        sa.Column("reply", sa.String),
        sa.Column("at", sa.DateTime, nullable=False, index=True),
        sa.Index("ix_inbox_user_id_at", "user_id", "at"),
        sa.Index("ix_inbox_conversation_thread", "conversation", "thread"),
    )
    op.create_table(
        "workers",
        sa.Column("id", sa.String, primary_key=True),
        sa.Column("beat", sa.Integer, nullable=False),
    )
    op.create_table(
        "audit",
        sa.Column("id", sa.String, primary_key=True),
        sa.Column("at", sa.DateTime, nullable=False, index=True),
        sa.Column("user_id", sa.String, nullable=False, index=True),
        sa.Column("conversation", sa.String, nullable=False),
        sa.Column("thread", sa.String),
        sa.Column("action", sa.String, nullable=False),
        sa.Column("question", sa.Text, nullable=False),
        sa.Column("route", sa.String, nullable=False),
        sa.Column("reading", sa.Text, nullable=False),
        sa.Column("outcome", sa.String, nullable=False),
    )
    op.create_table(
        "feedback",
        sa.Column(
            "entry", sa.String, sa.ForeignKey("audit.id", ondelete="CASCADE"), primary_key=True
        ),
        sa.Column("user_id", sa.String, primary_key=True, index=True),
        sa.Column("helpful", sa.Boolean, nullable=False),
    )
