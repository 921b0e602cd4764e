"""The loaded Acts. Search indexes and the graph are derived from these rows."""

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

statute_acts = sa.Table(
    "statute_acts",
    metadata,
    sa.Column("code", sa.String, primary_key=True),
    sa.Column("position", sa.Integer, nullable=False),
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
)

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
