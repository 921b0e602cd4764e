"""The routes, on waitress."""

import threading
import time
from collections.abc import Callable, Iterable
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from slack_bolt import App
from slack_bolt.adapter.wsgi import SlackRequestHandler
from waitress.server import create_server

from bot.web.api import CALLS_AT_ONCE, Api
from bot.web.metrics import Metrics
from bot.web.wsgi import Response, json_response, refusal
from core.assistant import Assistant
from core.datasets.loadable import PACKS
from core.errors import InputError, MunshiError, UnavailableError
from handlers.intake.socket_mode import SocketConnection

MAX_REQUEST_BYTES = 2_000_000
_SLACK_THREADS = 32
_DRAIN_SECONDS = 25


class WebServer:
    def __init__(
        self,
        assistant: Assistant,
        metrics: Metrics,
        *,
        slack: App | None,
        api: Api | None,
        socket: SocketConnection | None = None,
    ) -> None:
        self._socket = socket
        self._assistant = assistant
        self._active = 0
        self._counting = threading.Lock()
        self._stopping = False
        self._routes: dict[str, tuple[str, WSGIApplication]] = {
            "/healthz": ("GET", _app(lambda _: json_response({"status": "ok"}))),
            "/readyz": ("GET", _app(lambda _: self._readiness())),
            "/metrics": ("GET", _app(lambda _: metrics.response())),
        }
        if slack:
            self._routes["/slack/events"] = ("POST", _guarded(SlackRequestHandler(slack)))
        if api:
            self._routes |= dict.fromkeys(("/ask", "/predict"), ("POST", _app(api)))

    def start(self, host: str, port: int) -> None:
        try:
            server = create_server(
                self._route,
                host=host,
                port=port,
                threads=_SLACK_THREADS + CALLS_AT_ONCE,
                connection_limit=1000,
                asyncore_use_poll=True,
                max_request_body_size=MAX_REQUEST_BYTES,
                ident="munshi",
            )
        except (OSError, ValueError) as error:
            raise InputError(f"Cannot listen on {host}:{port}: {error}") from None
        threading.Thread(target=server.run, name="http", daemon=True).start()

    def stop(self) -> None:
        """New requests get a 503, which Slack retries on another replica. Active ones finish."""
        self._stopping = True
        deadline = time.monotonic() + _DRAIN_SECONDS
        while self._active and time.monotonic() < deadline:
            time.sleep(0.05)

    def _route(self, environ: WSGIEnvironment, start: StartResponse) -> Iterable[bytes]:
        """A generator, so that a request counts as active until its body is written."""
        with self._counting:
            self._active += 1
        try:
            method, app = self._routes.get(environ["PATH_INFO"], ("", None))
            if app is None:
                yield from refusal(404, "There is no such route.").send(start)
            elif environ["REQUEST_METHOD"].replace("HEAD", "GET") != method:
                yield from refusal(405, f"Use {method}.", ("Allow", method)).send(start)
            elif self._stopping and method == "POST":
                yield from refusal(503, "Munshi is stopping.", ("Retry-After", "1")).send(start)
            else:
                yield from app(environ, start)
        finally:
            with self._counting:
                self._active -= 1

    def _readiness(self) -> Response:
        """Ready once loan questions can be answered. A partial legal index says so itself."""
        try:
            self._assistant.home.db.check()
            if self._socket and not self._socket.is_up:
                raise UnavailableError("The connection to Slack is down.")
            held = {pack: self._assistant.backends.holder(pack).holding() for pack in PACKS}
        except MunshiError as error:
            return json_response({"ready": False, "why": str(error).partition(": ")[0]}, 503)
        ready = held["loans"].origin != "empty" and not self._stopping
        parts: dict[str, object] = {
            pack: {"origin": h.origin, "indexed": h.indexed} for pack, h in held.items()
        }
        return json_response({"ready": ready, **parts}, 200 if ready else 503)


def _app(respond: Callable[[WSGIEnvironment], Response]) -> WSGIApplication:
    return lambda environ, start: respond(environ).send(start)


def _guarded(bolt: WSGIApplication) -> WSGIApplication:
    """Bolt parses a body before it checks the signature, and raises on one that is malformed."""

    def app(environ: WSGIEnvironment, start: StartResponse) -> Iterable[bytes]:
        try:
            return bolt(environ, start)
        except (ValueError, RecursionError, AttributeError, TypeError):
            return refusal(400, "That is not a request from Slack.").send(start)

    return app
