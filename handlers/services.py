"""What every turn works with."""

import threading
from collections.abc import Callable

from core.assistant import Assistant
from core.storage.antecedents import Antecedents
from core.storage.audit import Audit
from core.storage.feedback import Feedback
from core.storage.inbox import Inbox
from handlers.access import Gate
from handlers.desk import HandlerRegistry
from handlers.directory import Directory
from handlers.intake import Intake
from handlers.pools import COMPUTING
from handlers.settings import SlackSettings
from handlers.web import Web

Observe = Callable[[str, str, float], None]
"""Told each answer's route and status, and the seconds from its request to its delivery."""


class Services:
    def __init__(
        self, assistant: Assistant, settings: SlackSettings, observe: Observe | None
    ) -> None:
        self.assistant = assistant
        self.settings = settings
        self.observe = observe
        self.desk = HandlerRegistry()
        self.computing = {pool: threading.Semaphore(count) for pool, count in COMPUTING.items()}
        self.web = Web(settings)
        self.directory = Directory(self.web)
        self.gate = Gate(settings, self.directory)
        self.inbox = Inbox(assistant.home.db)
        self.intake = Intake(self.inbox)
        self.audit = Audit(assistant.home.db)
        self.feedback = Feedback(assistant.home.db)
        self.antecedents = Antecedents(assistant.home.db)
