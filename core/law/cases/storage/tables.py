"""Judgments, their sentences and the provisions they cite."""

import sqlalchemy as sa

from core.storage.schema import Moment, metadata


def _case_key() -> sa.Column[str]:
    owner = sa.ForeignKey("judgments.case_id", ondelete="CASCADE")
    return sa.Column("case_id", sa.String, owner, primary_key=True)


judgments = sa.Table(
    "judgments",
    metadata,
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
    sa.Column("parallel_citations", sa.JSON, nullable=False, server_default="[]"),
    sa.Column("precedents", sa.JSON, nullable=False, server_default="[]"),
    sa.Column("holdings", sa.JSON, nullable=False, server_default="[]"),
    sa.Column("lender_side", sa.String),
    sa.Column("lender_result", sa.String),
    # The version of analysis/findings.py that read it. At 0 its precedents are unread too.
    sa.Column("findings", sa.Integer, nullable=False, server_default="0"),
    # A digit for each sentence, so that a library's roles are read without its text.
    sa.Column("roles", sa.Text, nullable=False),
    sa.Column("labelled_by", sa.String, nullable=False),
    sa.Column("text_digest", sa.String, nullable=False),
    sa.Column("file_digest", sa.String, nullable=False),
    # Conversation and text together. Null for loaded files, which may repeat a text.
    sa.Column("upload_key", sa.String, unique=True),
    sa.Column("uploader", sa.String, index=True),
    sa.Column("added_at", Moment, nullable=False),
    sa.Column("revision", sa.String, nullable=False),
    # The encoder is noted before vectors are written, and the store once they all are.
    sa.Column("encoder", sa.String),
    sa.Column("store", sa.String),
)

sentences = sa.Table(
    "judgment_sentences",
    metadata,
    _case_key(),
    sa.Column("position", sa.Integer, primary_key=True),
    sa.Column("text", sa.Text, nullable=False),
    sa.Column("role", sa.String, nullable=False),
    sa.Column("confidence", sa.Float, nullable=False),
    sa.Column("labelled_by", sa.String, nullable=False),
    sa.Column("page", sa.Integer),
    sa.Column("paragraph", sa.String),
    sa.Column("quoted", sa.Boolean, nullable=False, server_default=sa.false()),
)

provisions = sa.Table(
    "judgment_provisions",
    metadata,
    _case_key(),
    sa.Column("position", sa.Integer, primary_key=True),
    sa.Column("act", sa.String),
    sa.Column("section", sa.String, nullable=False, index=True),
    sa.Column("mentions", sa.Integer, nullable=False),
)

# Keyed by a sentence's text, not its position, so that it holds when a file is split anew.
corrections = sa.Table(
    "role_corrections",
    metadata,
    _case_key(),
    sa.Column("sentence_key", sa.String, primary_key=True),
    sa.Column("role", sa.String, nullable=False),
)

# Changes with every write to a scope, which is how other processes notice one.
versions = sa.Table(
    "judgment_versions",
    metadata,
    sa.Column("scope", sa.String, primary_key=True),
    sa.Column("version", sa.String, nullable=False),
)

# Vectors that the store still holds of judgments that were deleted or replaced.
stale_vectors = sa.Table(
    "stale_vectors",
    metadata,
    sa.Column("id", sa.String, primary_key=True),
    sa.Column("case_id", sa.String, nullable=False),
    sa.Column("origin", sa.String, nullable=False),
    sa.Column("encoder", sa.String, nullable=False),
    sa.Column("sentences", sa.Integer, nullable=False),
)
