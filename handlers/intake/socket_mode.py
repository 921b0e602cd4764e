"""The Socket Mode connection: up once Slack says hello, and reopened with growing pauses.

The SDK's own reconnection takes a refused handshake for success, and then asks for new addresses
far faster than Slack's limit of about one a minute.
"""

import json
import logging
import threading
import time
from concurrent.futures import Future, InvalidStateError
from contextlib import closing, suppress

import websocket
from slack_bolt import App
from slack_bolt.adapter.socket_mode.websocket_client import SocketModeHandler

from core.errors import InputError, MunshiError
from handlers.delivery.client import Rejected, SlackClient, SlackUnavailable, network_fault

log = logging.getLogger(__name__)

HANDSHAKE_SECONDS = 15
PAUSES = (0.0, 2.0, 10.0, 30.0, 60.0)
"""Seconds before each attempt to reconnect. The last is repeated."""
_STEADY_SECONDS = 60
"""After a connection has lasted this long, the pauses start again from the first."""


class SocketConnection:
    def __init__(self, app: App, web: SlackClient, app_token: str) -> None:
        self._web = web
        self._app_token = app_token
        # On websocket-client, because the SDK's own reader loses envelopes in a large burst.
        self._handler = SocketModeHandler(app, app_token, concurrency=32, ping_interval=5)
        self._client = self._handler.client
        self._client.default_auto_reconnect_enabled = self._client.auto_reconnect_enabled = False
        self._client.on_message_listeners.append(self._on_message)
        self._client.on_error_listeners.append(self._on_error)
        self._client.on_close_listeners.append(self._on_close)
        self._hello: Future[None] = Future()
        self._lost = threading.Event()
        self._closed = threading.Event()

    @property
    def is_up(self) -> bool:
        return self._hello.done() and not self._lost.is_set()

    def open(self) -> None:
        """Raises if the first connection cannot be made. Later ones are tried for ever."""
        self._connect()
        threading.Thread(target=self._keep_open, name="socket-mode", daemon=True).start()

    def close(self) -> None:
        self._closed.set()
        self._lost.set()
        self._handler.close()

    def _connect(self) -> None:
        self._client.wss_uri = _address(self._web, self._app_token)
        self._hello = Future()
        self._lost.clear()
        self._client.connect()
        try:
            self._hello.result(HANDSHAKE_SECONDS)
        except Exception as error:
            self._lost.set()
            session, self._client.current_session = self._client.current_session, None
            if session:
                session.close()
            raise _handshake_fault(error) from error

    def _keep_open(self) -> None:
        attempts, since = 0, time.monotonic()
        while self._lost.wait():
            if time.monotonic() - since > _STEADY_SECONDS:
                attempts = 0
            if self._closed.wait(PAUSES[min(attempts, len(PAUSES) - 1)]):
                return
            attempts += 1
            try:
                self._connect()
                log.info("socket_reopened")
            except MunshiError as error:
                log.error("socket_down", extra={"why": str(error)})
            except Exception:
                log.exception("socket_down")
            since = time.monotonic()

    def _on_message(self, _socket: websocket.WebSocketApp, message: str) -> None:
        if not self._hello.done() and _is_hello(message):
            with suppress(InvalidStateError):
                self._hello.set_result(None)

    def _on_error(self, socket: websocket.WebSocketApp, error: Exception) -> None:
        if socket is self._client.current_session:
            with suppress(InvalidStateError):
                self._hello.set_exception(error)

    def _on_close(self, socket: websocket.WebSocketApp) -> None:
        if socket is self._client.current_session:
            self._on_error(socket, ConnectionResetError())
            self._client.current_session = None  # or the SDK would dial its address again
            self._lost.set()


def check_handshake(web: SlackClient, app_token: str) -> None:
    """Connect, wait for hello and leave at once. Slack resends any event that it sent meanwhile."""
    address = web.call("apps.connections.open", retry_for=3, app_token=app_token)["url"]
    try:
        with closing(websocket.create_connection(address, HANDSHAKE_SECONDS)) as socket:
            if not _is_hello(socket.recv()):
                raise ConnectionResetError
    except (OSError, ValueError, websocket.WebSocketException) as error:
        raise _handshake_fault(error) from error


def _address(web: SlackClient, app_token: str) -> str:
    try:
        return str(web.once("apps.connections.open", app_token=app_token)["url"])
    except Rejected as error:
        raise InputError(f"Slack refused SLACK_APP_TOKEN ({error.code}).") from None


def _is_hello(message: str | bytes) -> bool:
    return bool(json.loads(message).get("type") == "hello")


def _handshake_fault(error: Exception) -> SlackUnavailable:
    what = f"failed ({type(error).__name__})"
    if isinstance(error, websocket.WebSocketBadStatusException):
        what = f"was refused with HTTP {error.status_code}"
    elif isinstance(error, TimeoutError | websocket.WebSocketTimeoutException):
        what = f"got no answer in {HANDSHAKE_SECONDS} seconds"
    blocked = (
        f"Slack's Web API answers, but the WebSocket handshake {what}. A proxy or firewall may "
        "be blocking WebSockets. Allow them to Slack's hosts, or use `munshi serve --http`."
    )
    return SlackUnavailable(why=network_fault(error) or blocked)
