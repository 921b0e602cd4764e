"""The reader model's readings that have been confirmed."""

import sqlalchemy as sa
from alembic import op

revision = "0014_model_readings"
down_revision = "0013_synonyms"


def upgrade() -> None:
    op.create_table(
        "model_readings",
        sa.Column("message", sa.String, primary_key=True),
        sa.Column("format", sa.Integer, nullable=False),
        sa.Column("form", sa.Text, nullable=False),
        sa.Column("user_id", sa.String, nullable=False, index=True),
    )
