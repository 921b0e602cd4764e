"""Tracked deadlines, with the state of their reminders."""

import sqlalchemy as sa
from alembic import op

revision = "0011_matters"
down_revision = "0010_holdings"


def upgrade() -> None:
    op.create_table(
        "matters",
        sa.Column("id", sa.String, primary_key=True),
        sa.Column("owner", sa.String, nullable=False, index=True),
        sa.Column("details", sa.Text, nullable=False),
        sa.Column("due", sa.String, nullable=False),
        sa.Column("done_at", sa.DateTime),
        sa.Column("remind_at", sa.DateTime, index=True),
        sa.Column("attempts", sa.Integer, nullable=False),
        sa.Column("attempted_at", sa.DateTime),
    )
