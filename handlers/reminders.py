"""Sends a matter's reminder to its owner, exactly once."""

from blocks import matters as views
from core.recovery.matters.matter import Matter
from core.storage.schema import now
from handlers.app import SlackBot


class Reminders:
    def __init__(self, bot: SlackBot) -> None:
        self._bot = bot
        self.store = bot.services.assistant.matters.store

    def send(self, matter: Matter) -> None:
        """If it fails the reminder stays due, and the next attempt first looks for this one."""
        if not self.store.begin_reminder(matter, now()):
            return
        turn = self._bot.on_behalf(matter.owner, request_id=matter.reminder_id)
        turn.out.resume(None, unsure=matter.attempts > 0)
        allowed = all(map(turn.may, matter.details.areas))
        turn.reply(views.reminder(matter) if allowed else views.withheld_reminder(matter))
        self.store.reminded(matter, now())
