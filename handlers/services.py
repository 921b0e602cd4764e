"""The long-lived objects that all requests share."""

import threading
from collections.abc import Callable

from core.assistant import Assistant
from handlers.access import AccessControl
from handlers.delivery.client import SlackClient
from handlers.delivery.directory import Directory
from handlers.pools import COMPUTING, WorkerPause
from handlers.settings import SlackSettings

Observe = Callable[[str, str, float], None]
"""Called with each answer's route and status, and the seconds from its request to its delivery."""


class Services:
    def __init__(
        self, assistant: Assistant, settings: SlackSettings, observe: Observe | None
    ) -> None:
        self.assistant = assistant
        self.settings = settings
        self.observe = observe
        self.pause = WorkerPause()
        self.computing = {pool: threading.Semaphore(count) for pool, count in COMPUTING.items()}
        self.web = SlackClient(settings)
        self.directory = Directory(self.web)
        self.access = AccessControl(settings, self.directory)
