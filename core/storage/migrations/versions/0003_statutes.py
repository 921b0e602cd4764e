"""Acts, their provisions and the links between them."""

import sqlalchemy as sa
from alembic import op

revision = "0003_statutes"
down_revision = "0002_decisions"


def upgrade() -> None:
    op.create_table(
        "statute_corpus",
        sa.Column("version", sa.String, primary_key=True),
        sa.Column("origin", sa.String, nullable=False),
        sa.Column("summary", sa.String, nullable=False),
        sa.Column("loaded_at", sa.DateTime, nullable=False),
    )
    op.create_table(
        "statute_acts",
        sa.Column("code", sa.String, primary_key=True),
        sa.Column("position", sa.Integer, nullable=False),
        sa.Column("details", sa.Text, nullable=False),
    )
    op.create_table(
        "statute_provisions",
        sa.Column("act", sa.String, primary_key=True),
        sa.Column("section", sa.String, primary_key=True),
        sa.Column("position", sa.Integer, nullable=False),
        sa.Column("title", sa.Text, nullable=False),
        sa.Column("text", sa.Text, nullable=False),
        sa.Column("details", sa.Text, nullable=False),
    )
    op.create_table(
        "statute_links",
        sa.Column("position", sa.Integer, primary_key=True, autoincrement=False),
        sa.Column("kind", sa.String, nullable=False),
        sa.Column("source_act", sa.String, nullable=False),
        sa.Column("source_section", sa.String, nullable=False),
        sa.Column("source_part", sa.String),
        sa.Column("target_act", sa.String, nullable=False),
        sa.Column("target_section", sa.String, nullable=False),
        sa.Column("inferred", sa.Boolean, nullable=False),
    )
