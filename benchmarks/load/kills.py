"""A bot that is killed and started again, and a Slack that retries what was not acknowledged."""

import threading
import time
from collections.abc import Callable
from itertools import count
from typing import Any

from tests.support.bot_process import BotProcess
from tests.support.loopback_slack.server import LoopbackSlack
from tests.support.loopback_slack.transports import NotAcknowledged

_RETRIES = 3


class KilledBot:
    """Stands in the loopback Slack's place for a transport, and times each acknowledgement."""

    def __init__(
        self, slack: LoopbackSlack, bot: BotProcess, start: Callable[[], BotProcess]
    ) -> None:
        self.bot = bot
        self.kills = 0
        self.retried = 0
        self.ack_seconds: list[float] = []
        """One that a running bot missed counts as the time that Slack waited."""
        self._slack = slack
        self._start = start
        self._running = threading.Event()
        self._take_over()

    def kill_and_restart(self) -> None:
        self._running.clear()
        self.kills += 1
        self.bot.process.kill()
        self.bot.close()
        self.bot = self._start()
        self._take_over()

    def send(self, kind: str, payload: dict[str, Any], retry: int) -> Any:
        for attempt in count(retry):
            self._running.wait()
            kills, started = self.kills, time.monotonic()
            try:
                return self._transport.send(kind, payload, attempt)
            except NotAcknowledged:
                self.retried += 1
                if attempt == _RETRIES:
                    raise
            finally:
                if kills == self.kills:
                    self.ack_seconds.append(time.monotonic() - started)

    def _take_over(self) -> None:
        self._transport = self._slack.transport
        self._slack.transport = self
        self._running.set()
