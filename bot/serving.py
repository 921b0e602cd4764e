"""The running bot: what starts, in which order, and how it stops."""

import logging
import signal
import sys
import threading
from contextlib import ExitStack

from pydantic import SecretStr

from bot.known_settings import unknown_settings
from bot.scheduler import Scheduler
from bot.startup import Startup
from bot.web.api import Api
from bot.web.metrics import Metrics
from bot.web.server import WebServer
from core.assistant import Assistant
from core.errors import InputError
from core.settings import Settings
from handlers.app import SlackBot
from handlers.intake.socket_mode import SocketConnection
from handlers.scheduled_runs import ScheduledRuns
from handlers.settings import SlackSettings

log = logging.getLogger(__name__)
DEFAULT_PORT = 3000


class ApiSettings(Settings):
    api_token: SecretStr | None = None


def serve(assistant: Assistant, *, http: bool, host: str, port: int | None) -> None:
    """Returns after SIGTERM or SIGINT, once the active requests are finished."""
    _check_setting_names()
    slack, token = SlackSettings(), ApiSettings().api_token
    api_only = http and token is not None and slack.bot_token is None
    if not api_only:
        _require_tokens(slack, http=http)
    with assistant.home.db.read():
        pass  # a database that is away, or too new, is reported before anything starts
    sys.setswitchinterval(0.001)  # or each acknowledgement waits 5 ms behind every busy worker
    stop = threading.Event()
    for number in (signal.SIGTERM, signal.SIGINT):
        signal.signal(number, lambda *_: stop.set())
    metrics, startup = Metrics(), Startup(assistant)
    bot = None if api_only else SlackBot(assistant, slack, observe=metrics.observe)
    runs = ScheduledRuns(bot) if bot else None
    scheduler = Scheduler(assistant, runs, startup, slack)
    with ExitStack() as started:  # stopped in reverse, so that intake closes first
        if bot:
            metrics.watch_pending(bot.pending)
            bot.start()
            started.callback(bot.stop)
        scheduler.start()
        started.callback(scheduler.stop)
        socket = None
        if bot and not http and slack.app_token:
            socket = SocketConnection(bot.app, bot.services.web, slack.app_token.get_secret_value())
            started.callback(socket.close)
            socket.open()
        if http or port:
            api = (
                Api(assistant, token.get_secret_value(), metrics.observe, slack) if token else None
            )
            web = WebServer(
                assistant, metrics, slack=bot.app if bot and http else None, api=api, socket=socket
            )
            web.start(host, port or DEFAULT_PORT)
            started.callback(web.stop)
        startup.begin()
        log.info("serving", extra={"transport": "http" if http else "socket"})
        stop.wait()
        log.info("stopping")
    log.info("stopped")


def _check_setting_names() -> None:
    for unknown in unknown_settings():
        if unknown.about_access:
            raise InputError(f"{unknown} A misspelt access setting would leave its area open.")
        log.warning("unknown_setting", extra={"setting": unknown.name})


def _require_tokens(slack: SlackSettings, *, http: bool) -> None:
    second = (
        {"SLACK_SIGNING_SECRET": slack.signing_secret}
        if http
        else {"SLACK_APP_TOKEN": slack.app_token}
    )
    if missing := [
        n for n, value in ({"SLACK_BOT_TOKEN": slack.bot_token} | second).items() if not value
    ]:
        raise InputError(f"Set {' and '.join(missing)}. `munshi chat` works without Slack.")
