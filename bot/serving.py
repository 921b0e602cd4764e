"""The running bot: what starts, in which order, and how it stops."""

import logging
import signal
import sys
import threading
from contextlib import ExitStack

from pydantic import SecretStr
from slack_bolt.adapter.socket_mode.websocket_client import SocketModeHandler
from slack_sdk.errors import SlackApiError

from bot.scheduler import Scheduler
from bot.startup import Startup
from bot.web.api import Api
from bot.web.metrics import Metrics
from bot.web.server import WebServer
from core.assistant import Assistant
from core.errors import InputError, UnavailableError
from core.settings import Settings
from handlers.app import SlackBot
from handlers.scheduled_runs import ScheduledRuns
from handlers.settings import SlackSettings

log = logging.getLogger(__name__)
DEFAULT_PORT = 3000


class ApiSettings(Settings):
    api_token: SecretStr | None = None


def serve(assistant: Assistant, *, http: bool, host: str, port: int | None) -> None:
    """Returns after SIGTERM or SIGINT, once the work in hand is finished."""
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
        if http or port:
            api = (
                Api(assistant, token.get_secret_value(), metrics.observe, slack) if token else None
            )
            web = WebServer(assistant, metrics, slack=bot.app if bot and http else None, api=api)
            web.start(host, port or DEFAULT_PORT)
            started.callback(web.stop)
        if bot and not http and slack.app_token:
            started.callback(_connect(bot, slack.app_token).close)
        startup.begin()
        log.info("serving", extra={"transport": "http" if http else "socket"})
        stop.wait()
        log.info("stopping")
    log.info("stopped")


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


def _connect(bot: SlackBot, app_token: SecretStr) -> SocketModeHandler:
    """On websocket-client, because the SDK's own reader loses envelopes in a large burst."""
    handler = SocketModeHandler(
        bot.app, app_token.get_secret_value(), concurrency=32, ping_interval=5
    )
    try:
        handler.connect()
    except (SlackApiError, OSError) as error:
        handler.close()
        if isinstance(error, SlackApiError) and error.response.status_code < 500:
            raise InputError(
                f"Slack refused SLACK_APP_TOKEN ({error.response['error']})."
            ) from None
        raise UnavailableError("Slack is not answering.") from error
    return handler
