"""The synonyms that the workspace has confirmed."""

import sqlalchemy as sa
from alembic import op

revision = "0013_synonyms"
down_revision = "0012_documents"


def upgrade() -> None:
    op.create_table(
        "synonyms",
        sa.Column("phrase", sa.String, primary_key=True),
        sa.Column("meaning", sa.String, nullable=False),
        sa.Column("user_id", sa.String, nullable=False, index=True),
    )
