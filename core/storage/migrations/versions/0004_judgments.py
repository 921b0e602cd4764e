"""Judgments, their sentences, cited provisions, corrected roles and vectors to remove."""

import sqlalchemy as sa
from alembic import op

revision = "0004_judgments"
down_revision = "0003_statutes"


def _case_key() -> sa.Column[str]:
    owner = sa.ForeignKey("judgments.case_id", ondelete="CASCADE")
    return sa.Column("case_id", sa.String, owner, primary_key=True)


def upgrade() -> None:
    op.create_table(
        "judgments",
        sa.Column("case_id", sa.String, primary_key=True),
        sa.Column("scope", sa.String, nullable=False, index=True),
        sa.Column("origin", sa.String, nullable=False),
        sa.Column("title", sa.Text, nullable=False),
        sa.Column("petitioner", sa.Text),
        sa.Column("respondent", sa.Text),
        sa.Column("court", sa.Text),
        sa.Column("date", sa.String),
        sa.Column("citation", sa.Text),
        sa.Column("category", sa.Text),
        sa.Column("disposition", sa.String, nullable=False),
        sa.Column("operative", sa.JSON, nullable=False),
        sa.Column("roles", sa.Text, nullable=False),
        sa.Column("labelled_by", sa.String, nullable=False),
        sa.Column("text_digest", sa.String, nullable=False),
        sa.Column("file_digest", sa.String, nullable=False),
        sa.Column("upload_key", sa.String),
        sa.Column("uploader", sa.String, index=True),
        sa.Column("added_at", sa.DateTime, nullable=False),
        sa.Column("revision", sa.String, nullable=False),
        sa.Column("encoder", sa.String),
        sa.Column("store", sa.String),
        sa.UniqueConstraint("upload_key", name="uq_judgments_upload_key"),
    )
    op.create_table(
        "judgment_sentences",
        _case_key(),
        sa.Column("position", sa.Integer, primary_key=True),
        sa.Column("text", sa.Text, nullable=False),
        sa.Column("role", sa.String, nullable=False),
        sa.Column("confidence", sa.Float, nullable=False),
        sa.Column("labelled_by", sa.String, nullable=False),
        sa.Column("page", sa.Integer),
        sa.Column("paragraph", sa.String),
    )
    op.create_table(
        "judgment_provisions",
        _case_key(),
        sa.Column("position", sa.Integer, primary_key=True),
        sa.Column("act", sa.String),
        sa.Column("section", sa.String, nullable=False, index=True),
        sa.Column("mentions", sa.Integer, nullable=False),
    )
    op.create_table(
        "role_corrections",
        _case_key(),
        sa.Column("sentence_key", sa.String, primary_key=True),
        sa.Column("role", sa.String, nullable=False),
    )
    op.create_table(
        "judgment_versions",
        sa.Column("scope", sa.String, primary_key=True),
        sa.Column("version", sa.String, nullable=False),
    )
    op.create_table(
        "stale_vectors",
        sa.Column("id", sa.String, primary_key=True),
        sa.Column("case_id", sa.String, nullable=False),
        sa.Column("origin", sa.String, nullable=False),
        sa.Column("encoder", sa.String, nullable=False),
        sa.Column("sentences", sa.Integer, nullable=False),
    )
