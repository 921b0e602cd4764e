"""Tables for statutes."""

revision = "0003_statutes"
down_revision = "0002_decisions"


def upgrade() -> None:
    pass
