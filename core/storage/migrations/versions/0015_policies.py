"""The policy rules that each decision was made under. Earlier decisions had none."""

import sqlalchemy as sa
from alembic import op

revision = "0015_policies"
down_revision = "0014_model_readings"


def upgrade() -> None:
    op.add_column("decisions", sa.Column("policy", sa.String))
    op.create_table(
        "policies",
        sa.Column("version", sa.String, primary_key=True),
        sa.Column("first_used", sa.DateTime, nullable=False),
        sa.Column("rules", sa.Text, nullable=False),
    )
