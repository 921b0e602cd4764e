"""Tables for decisions."""

revision = "0002_decisions"
down_revision = "0001_conversations"


def upgrade() -> None:
    pass
