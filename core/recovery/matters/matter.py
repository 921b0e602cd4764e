"""A tracked deadline, and the times of its reminders."""

from datetime import date, datetime, time, timedelta
from typing import Literal

from core.query import Area
from core.text.dates import INDIA
from core.value import Value

DAYS_BEFORE = (30, 7, 1, 0)
_HOUR = time(9, tzinfo=INDIA)


class MatterDetails(Value):
    format: Literal[1] = 1
    what: str
    """ "Last day to send the demand notice"."""
    about: str
    """The question as it was read, or the loan."""
    provision: str
    counted: date
    """The day that the rule gave, which stays on record when the matter is moved."""
    name: str = ""
    """The owner's own reference."""
    areas: tuple[Area, ...] = ("law",)
    """The permissions that seeing it takes."""


class Matter(Value):
    id: str
    owner: str
    details: MatterDetails
    due: date
    done: bool = False
    remind_at: datetime | None = None
    attempts: int = 0
    """Of the reminder at `remind_at`. One that was begun may have arrived."""

    @property
    def title(self) -> str:
        return ": ".join(filter(None, (self.details.name, self.details.what)))

    @property
    def reminder_id(self) -> str:
        """The same for every attempt at one reminder."""
        return f"matter-{self.id}-{self.due}-{self.remind_at:%Y%m%d}"


def next_reminder(due: date, after: datetime) -> datetime | None:
    times = (datetime.combine(due - timedelta(days), _HOUR) for days in DAYS_BEFORE)
    return next((at for at in times if at > after), None)
