"""The loaded instruments. Search indexes and the graph are derived from these rows."""

import sqlalchemy as sa

from core.storage.schema import Moment, metadata

statute_corpus = sa.Table(
    "statute_corpus",
    metadata,
    sa.Column("version", sa.String, primary_key=True),
    sa.Column("origin", sa.String, nullable=False),
    sa.Column("summary", sa.String, nullable=False),
    sa.Column("loaded_at", Moment, nullable=False),
)

statute_instruments = sa.Table(
    "statute_instruments",
    metadata,
    sa.Column("code", sa.String, primary_key=True),
    sa.Column("digest", sa.String, nullable=False),
    sa.Column("details", sa.Text, nullable=False),
)

statute_provisions = sa.Table(
    "statute_provisions",
    metadata,
    sa.Column("act", sa.String, primary_key=True),
    sa.Column("section", sa.String, primary_key=True),
    sa.Column("position", sa.Integer, nullable=False),
    sa.Column("title", sa.Text, nullable=False),
    sa.Column("text", sa.Text, nullable=False),
    sa.Column("details", sa.Text, nullable=False),
    sa.Column("instrument", sa.String, nullable=False, server_default="", index=True),
)

# The target need not be loaded, so that loading it later changes no other instrument's rows.
statute_references = sa.Table(
    "statute_references",
    metadata,
    sa.Column("source_act", sa.String, primary_key=True),
    sa.Column("source_section", sa.String, primary_key=True),
    sa.Column("position", sa.Integer, primary_key=True, autoincrement=False),
    sa.Column("instrument", sa.String, nullable=False, index=True),
    sa.Column("target_act", sa.String, nullable=False),
    sa.Column("target_section", sa.String, nullable=False),
    sa.Index("ix_statute_references_target", "target_act", "target_section"),
)

# Which section of a new code replaced which of an old one.
statute_links = sa.Table(
    "statute_links",
    metadata,
    sa.Column("position", sa.Integer, primary_key=True, autoincrement=False),
    sa.Column("kind", sa.String, nullable=False),
    sa.Column("source_act", sa.String, nullable=False),
    sa.Column("source_section", sa.String, nullable=False),
    sa.Column("source_part", sa.String),
    sa.Column("target_act", sa.String, nullable=False),
    sa.Column("target_section", sa.String, nullable=False),
    sa.Column("inferred", sa.Boolean, nullable=False),
)
