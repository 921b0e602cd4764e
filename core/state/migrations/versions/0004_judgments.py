"""Tables for judgments."""

revision = "0004_judgments"
down_revision = "0003_statutes"


def upgrade() -> None:
    pass
