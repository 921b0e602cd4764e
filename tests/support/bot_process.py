"""A real `munshi serve` in a process of its own, joined to the loopback Slack."""

import socket
import subprocess
import sys
import time
from collections.abc import Mapping
from pathlib import Path

import requests

from core.errors import UnavailableError
from tests.support.loopback_slack.server import LoopbackSlack

MUNSHI = (sys.executable, "-m", "bot")
_START_SECONDS = 600


def free_port() -> int:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return int(probe.getsockname()[1])


class BotProcess:
    def __init__(
        self, slack: LoopbackSlack, environment: Mapping[str, str], log: Path, *, http: bool = True
    ) -> None:
        port = free_port()
        self.url = f"http://127.0.0.1:{port}"
        self.log = log
        self._slack = slack
        self._web = requests.Session()
        self._web.trust_env = False
        with log.open("wb") as output:
            self.process = subprocess.Popen(
                [*MUNSHI, "serve", "--port", str(port), *(["--http"] if http else [])],
                env={**environment, **slack.environment()},
                cwd=log.parent,
                stdout=output,
                stderr=output,
            )
        try:
            self.wait_for_log("serving")
        except BaseException:
            self.close()
            raise
        if http:
            self.take_requests()
        else:
            slack.transport = slack.socket
            slack.socket.wait_for_app()

    def take_requests(self) -> None:
        self._slack.use_http(f"{self.url}/slack/events")

    def request(self, method: str, path: str, **options: object) -> requests.Response:
        return self._web.request(method, self.url + path, timeout=120, **options)  # type: ignore[arg-type]

    def wait_for_log(self, event: str) -> None:
        deadline = time.monotonic() + _START_SECONDS
        while f'"event": "{event}"' not in (said := self.log.read_text(encoding="utf-8")):
            if self.process.poll() is not None or time.monotonic() > deadline:
                raise UnavailableError(f"The bot never logged “{event}”. It said: {said[-2000:]}")
            time.sleep(0.05)

    def close(self) -> None:
        self.process.terminate()
        try:
            self.process.wait(90)
        finally:
            self.process.kill()
            self._web.close()
