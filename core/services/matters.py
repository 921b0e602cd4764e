"""Tracked deadlines: which an answer offers, and keeping, moving and exporting them."""

from datetime import date

from core.answer import Answer
from core.errors import InputError
from core.law.deadlines.results import Deadline
from core.recovery.matters.matter import Matter, MatterDetails
from core.recovery.matters.store import Matters
from core.storage.database import Database
from core.text.dates import dates_in, today


class MatterTracking:
    def __init__(self, db: Database) -> None:
        self.store = Matters(db)

    @staticmethod
    def trackable(answer: Answer) -> list[Deadline]:
        """The answer's deadlines that are still ahead, and rest on no assumption."""
        deadlines: tuple[Deadline, ...] = getattr(answer.data, "deadlines", ())
        return [each for each in deadlines if each.date >= today() and not each.assumed]

    def track(self, owner: str, answer: Answer, key: str) -> Matter:
        chosen = next((each for each in self.trackable(answer) if each.key == key), None)
        if chosen is None:
            raise InputError("That date has passed, or no longer holds. Please ask again.")
        details = MatterDetails(
            what=chosen.what,
            about=answer.read_as,
            provision=chosen.label,
            counted=chosen.date,
            areas=answer.query.areas,
        )
        return self.store.add(owner, details)

    @staticmethod
    def read_day(written: str) -> date:
        days = [mention.date for mention in dates_in(written)]
        if len(days) != 1 or days[0] is None:
            raise InputError("Give one whole date, day first, such as 15 Jan 2027.")
        if days[0] < today():
            raise InputError("That day has passed.")
        return days[0]

    @staticmethod
    def calendar(matters: list[Matter]) -> bytes:
        from core.recovery.matters.calendar_file import calendar_file

        return calendar_file(matters)
