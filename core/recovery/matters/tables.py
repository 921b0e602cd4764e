"""The table of matters."""

import sqlalchemy as sa

from core.storage.schema import Moment, metadata

matters = sa.Table(
    "matters",
    metadata,
    sa.Column("id", sa.String, primary_key=True),
    sa.Column("owner", sa.String, nullable=False, index=True),
    sa.Column("details", sa.Text, nullable=False),
    sa.Column("due", sa.String, nullable=False),
    sa.Column("done_at", Moment),
    sa.Column("remind_at", Moment, index=True),
    sa.Column("attempts", sa.Integer, nullable=False),
    sa.Column("attempted_at", Moment),
)
