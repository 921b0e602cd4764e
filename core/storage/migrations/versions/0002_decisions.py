"""Which model served when, its decisions, and people's reviews of them."""

import sqlalchemy as sa
from alembic import op

revision = "0002_decisions"
down_revision = "0001_conversations"


def upgrade() -> None:
    op.create_table(
        "model_events",
        sa.Column("id", sa.Integer, primary_key=True),
        sa.Column("at", sa.DateTime, nullable=False),
        sa.Column("book", sa.String, nullable=False),
        sa.Column("generation", sa.String),
        sa.Column("account", sa.Text, nullable=False),
    )
    op.create_table(
        "decisions",
        sa.Column("id", sa.String, primary_key=True),
        sa.Column("at", sa.DateTime, nullable=False, index=True),
        sa.Column("user_id", sa.String, nullable=False, index=True),
        sa.Column("conversation", sa.String, nullable=False),
        sa.Column("kind", sa.String, nullable=False),
        sa.Column("inputs", sa.Text, nullable=False),
        sa.Column("model", sa.String, nullable=False),
        sa.Column("approve_below", sa.Double, nullable=False),
        sa.Column("decline_from", sa.Double, nullable=False),
        sa.Column("probability", sa.Double, nullable=False),
        sa.Column("decision", sa.String, nullable=False),
        sa.Column("reasons", sa.Text, nullable=False),
    )
    op.create_table(
        "decision_reviews",
        sa.Column("id", sa.Integer, primary_key=True),
        sa.Column(
            "decision_id",
            sa.String,
            sa.ForeignKey("decisions.id", ondelete="CASCADE"),
            nullable=False,
            index=True,
        ),
        sa.Column("at", sa.DateTime, nullable=False),
        sa.Column("user_id", sa.String, nullable=False, index=True),
        sa.Column("decision", sa.String, nullable=False),
        sa.Column("reason", sa.Text, nullable=False),
    )
