"""Schedules are rows here, not APScheduler jobs: its job stores pickle, and cannot be shared."""

import sqlalchemy as sa

from core.storage.schema import Moment, metadata

schedules = sa.Table(
    "schedules",
    metadata,
    sa.Column("id", sa.String, primary_key=True),
    sa.Column("owner", sa.String, nullable=False, index=True),
    sa.Column("conversation", sa.String, nullable=False),
    sa.Column("plan", sa.Text, nullable=False),
    sa.Column("message", sa.String),  # the one that asked for it, which may be edited
    sa.Column("created_at", Moment, nullable=False),
    sa.Column("next_run", Moment, nullable=False, index=True),
    sa.Column("running_since", Moment),
    sa.Column("paused", sa.Boolean, nullable=False),
    sa.Column("failing", sa.Boolean, nullable=False),
    sa.Column("seen", sa.Text),
)

leases = sa.Table(
    "leases",
    metadata,
    sa.Column("name", sa.String, primary_key=True),
    sa.Column("holder", sa.String, nullable=False),
    sa.Column("expires", Moment, nullable=False),
)

watched = sa.Table(
    "watched",
    metadata,
    sa.Column("path", sa.String, primary_key=True),
    sa.Column("signature", sa.String, nullable=False),
    sa.Column("problem", sa.Text),
)
