"""The data of an answer with dates. Kept light, as the blocks import it."""

import datetime as dt

from core.law.statutes.results import StatuteResult
from core.value import Value


class Deadline(Value):
    what: str
    """ "Last day to send the demand notice"."""
    date: dt.date
    act: str
    section: str
    label: str
    """The provision as it is cited: "NIA s. 138 proviso (b)"."""
    working: str
    """ "30 days from 3 November 2026, the day the notice was received"."""
    rule: str
    first: bool = False
    """The first day for the step, and not the last."""
    assumed: bool = False
    """It takes an earlier step to happen on its last day."""

    @property
    def key(self) -> str:
        """Tells it from the answer's other deadlines, in a button."""
        return f"{self.rule}@{self.date}"


class DeadlineResult(StatuteResult):
    deadlines: tuple[Deadline, ...] = ()
    """The one asked for first."""
    reckoning: tuple[str, ...] = ()
    """How it was counted, and how far it can be extended, a sentence each."""
