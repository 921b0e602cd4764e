"""The Slack bot: its features, workers and Bolt app, for Socket Mode or HTTP."""

import secrets

from core.assistant import Assistant
from handlers.access import Refused
from handlers.features import (
    admin,
    agent_pane,
    book_loads,
    buttons,
    cases,
    credit,
    documents,
    home,
    matters,
    questions,
    schedules,
)
from handlers.intake.dispatch import Dispatcher
from handlers.intake.listeners import build_app
from handlers.registry import HandlerRegistry
from handlers.request import Request
from handlers.services import Observe, Services
from handlers.settings import SlackSettings
from handlers.turn import Turn

FEATURES = (
    questions.register,
    home.register,
    agent_pane.register,
    admin.register,
    book_loads.register,
    credit.register,
    cases.register,
    documents.register,
    matters.register,
    schedules.register,
    buttons.register,
)
"""Controls and Home sections appear in this order."""


class SlackBot:
    def __init__(
        self, assistant: Assistant, settings: SlackSettings, *, observe: Observe | None = None
    ) -> None:
        """Asks Slack who the token belongs to, and raises InputError if it is refused."""
        self.services = Services(assistant, settings, observe)
        self.registry = HandlerRegistry()
        for register in FEATURES:
            register(self.registry)
        self._dispatcher = Dispatcher(self.services, self.registry, self._begin)
        self.app = build_app(self.services, self.registry, self._dispatcher)
        self.client = self.services.web.client

    def start(self) -> None:
        """Call before connecting a transport. Work left by dead processes is taken over."""
        self.services.assistant.records.incoming.sweep()
        self._dispatcher.start()

    def stop(self, timeout: float = 25) -> None:
        """Call after closing the transport. What is unfinished by then stays in the inbox."""
        self._dispatcher.stop(timeout)

    def pending(self) -> int:
        return self._dispatcher.pending()

    def on_behalf(
        self, user: str, conversation: str | None = None, *, request_id: str = ""
    ) -> Turn:
        """A turn for a scheduled run. It posts to the conversation, or else to direct messages."""
        request = Request(
            id=request_id or secrets.token_hex(12),
            kind="schedule",
            user=user,
            conversation=conversation or "",
            delivery="thread" if conversation else "direct",
        )
        return Turn(self.services, self.registry.control_makers, request)

    def _begin(self, turn: Turn) -> None:
        request = turn.request
        if request.kind == "message":
            questions.on_message(turn, self.registry)
        elif handler := self.registry.find(request.kind, request.name):
            handler.run(turn)
        else:
            raise Refused(buttons.EXPIRED, outcome="expired")
