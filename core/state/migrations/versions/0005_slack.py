"""Tables for slack."""

revision = "0005_slack"
down_revision = "0004_judgments"


def upgrade() -> None:
    pass
