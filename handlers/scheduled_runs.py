"""Runs a schedule with its owner's access, and posts the answer or the alert."""

import logging
import secrets

from blocks import schedules as views
from core.errors import InputError, MunshiError
from core.schedules.schedule import RunResult, Schedule
from core.storage.schema import now
from handlers.access import Refused
from handlers.app import SlackBot
from handlers.delivery.client import Rejected
from handlers.delivery.reply import NOT_A_MEMBER
from handlers.reminders import Reminders

log = logging.getLogger(__name__)


class ScheduledRuns:
    def __init__(self, bot: SlackBot) -> None:
        self._bot = bot
        self.store = bot.services.assistant.schedules.store
        self.reminders = Reminders(bot)

    def run(self, schedule: Schedule) -> None:
        if not self.store.claim(schedule, now()):
            return
        seen = None
        try:
            seen = self._post(schedule)
        except Exception as error:
            # What runs every few minutes reports a failure once, not every time.
            if not (schedule.failing and schedule.plan.timing.seconds):
                reference = secrets.token_hex(4)
                told = {"reference": reference, "schedule": schedule.id}
                log.error("schedule_failed", exc_info=error, extra=told)
                self._tell_owner(schedule, f"failed. {_cause(error)} Reference: {reference}")
        finally:
            self.store.finish(schedule, seen)

    def report_interrupted(self, schedule: Schedule) -> None:
        """It may have been posted, so it is not run again. An alert is simply checked again."""
        if schedule.plan.trigger == "always":
            self._tell_owner(schedule, "was interrupted, and may not have been posted.")

    def _post(self, schedule: Schedule) -> RunResult:
        plan = schedule.plan
        turn = self._bot.on_behalf(schedule.owner, schedule.conversation or None)
        turn.require(plan.query)
        answer, report = turn.assistant.schedules.run(plan, schedule.seen, turn.context)
        if report.news:
            turn.show(answer, above=views.heading(plan, report.news))
        return report.seen

    def _tell_owner(self, schedule: Schedule, what: str) -> None:
        text = f"Your schedule “{views.title(schedule.plan)}” {what}"
        self._bot.on_behalf(schedule.owner).reply(views.confirmation(schedule, text))


def _cause(error: Exception) -> str:
    if isinstance(error, Rejected) and error.code in NOT_A_MEMBER:
        return "I am not in its channel. Invite me there."
    if isinstance(error, InputError | Refused):
        return str(error)
    if isinstance(error, MunshiError):
        return str(error).partition(": ")[0].rstrip(".") + "."
    return "Something went wrong on my side."
