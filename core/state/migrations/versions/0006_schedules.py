"""Tables for schedules."""

revision = "0006_schedules"
down_revision = "0005_slack"


def upgrade() -> None:
    pass
