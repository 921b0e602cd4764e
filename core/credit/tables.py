"""The tables of model deployments, policies, decisions and people's reviews."""

import sqlalchemy as sa

from core.storage.schema import Moment, metadata

model_events = sa.Table(
    "model_events",
    metadata,
    sa.Column("id", sa.Integer, primary_key=True),
    sa.Column("at", Moment, nullable=False),
    sa.Column("book", sa.String, nullable=False),
    sa.Column("generation", sa.String),
    sa.Column("account", sa.Text, nullable=False),
)

decisions = sa.Table(
    "decisions",
    metadata,
    sa.Column("id", sa.String, primary_key=True),
    sa.Column("at", Moment, nullable=False, index=True),
    sa.Column("user_id", sa.String, nullable=False, index=True),
    sa.Column("conversation", sa.String, nullable=False),
    sa.Column("kind", sa.String, nullable=False),
    sa.Column("inputs", sa.Text, nullable=False),
    sa.Column("model", sa.String, nullable=False),
    sa.Column("approve_below", sa.Double, nullable=False),
    sa.Column("decline_from", sa.Double, nullable=False),
    sa.Column("probability", sa.Double, nullable=False),
    sa.Column("decision", sa.String, nullable=False),
    sa.Column("reasons", sa.Text, nullable=False),
    sa.Column("policy", sa.String),
)

policies = sa.Table(
    "policies",
    metadata,
    sa.Column("version", sa.String, primary_key=True),
    sa.Column("first_used", Moment, nullable=False),
    sa.Column("rules", sa.Text, nullable=False),
)

decision_reviews = sa.Table(
    "decision_reviews",
    metadata,
    sa.Column("id", sa.Integer, primary_key=True),
    sa.Column(
        "decision_id",
        sa.String,
        sa.ForeignKey("decisions.id", ondelete="CASCADE"),
        nullable=False,
        index=True,
    ),
    sa.Column("at", Moment, nullable=False),
    sa.Column("user_id", sa.String, nullable=False, index=True),
    sa.Column("decision", sa.String, nullable=False),
    sa.Column("reason", sa.Text, nullable=False),
)
