"""The data of an answer about one account's remedies. Kept light, as the blocks import it."""

from datetime import date

from core.law.deadlines.results import Deadline
from core.value import Value


class Remedy(Value):
    remedy: str
    label: str
    available: bool | None
    """None when it turns on a fact that the book lacks."""
    why: str
    act: str
    section: str
    provision: str
    """As it is cited."""

    @property
    def standing(self) -> str:
        return {True: "Open", False: "Closed", None: "Depends"}[self.available]


class AccountRemedies(Value):
    loan_id: str
    as_of: date | None = None
    position: dict[str, str]
    """What the book shows of the account, in words."""
    remedies: tuple[Remedy, ...]
    deadlines: tuple[Deadline, ...] = ()
    limitation: tuple[str, ...] = ()
    """The limitation date and how it was counted, a sentence each."""
