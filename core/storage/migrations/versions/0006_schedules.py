"""Schedules, the scheduler's lease, and what the watched folder last held."""

import sqlalchemy as sa
from alembic import op

revision = "0006_schedules"
down_revision = "0005_slack"


def upgrade() -> None:
    op.create_table(
        "schedules",
        sa.Column("id", sa.String, primary_key=True),
        sa.Column("owner", sa.String, nullable=False, index=True),
        sa.Column("conversation", sa.String, nullable=False),
        sa.Column("plan", sa.Text, nullable=False),
        sa.Column("message", sa.String),
        sa.Column("created_at", sa.DateTime, nullable=False),
        sa.Column("next_run", sa.DateTime, nullable=False, index=True),
        sa.Column("running_since", sa.DateTime),
        sa.Column("paused", sa.Boolean, nullable=False),
        sa.Column("failing", sa.Boolean, nullable=False),
        sa.Column("seen", sa.Text),
    )
    op.create_table(
        "leases",
        sa.Column("name", sa.String, primary_key=True),
        sa.Column("holder", sa.String, nullable=False),
        sa.Column("expires", sa.DateTime, nullable=False),
    )
    op.create_table(
        "watched",
        sa.Column("path", sa.String, primary_key=True),
        sa.Column("signature", sa.String, nullable=False),
        sa.Column("problem", sa.Text),
    )
