"""What a court held, quoted and cited, and the lender's result. They are filled in on first use."""

import sqlalchemy as sa
from alembic import op

revision = "0010_holdings"
down_revision = "0009_instruments"


def upgrade() -> None:
    for name in ("parallel_citations", "precedents", "holdings"):
        op.add_column("judgments", sa.Column(name, sa.JSON, nullable=False, server_default="[]"))
    for name in ("lender_side", "lender_result"):
        op.add_column("judgments", sa.Column(name, sa.String))
    op.add_column(
        "judgments", sa.Column("findings", sa.Integer, nullable=False, server_default="0")
    )
    op.add_column(
        "judgment_sentences",
        sa.Column("quoted", sa.Boolean, nullable=False, server_default=sa.false()),
    )
