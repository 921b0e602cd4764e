"""The two ways in which Slack reaches an app. Each gives back the acknowledgement's payload."""

import json
import secrets
import socket
import threading
import time
from concurrent.futures import Future
from contextlib import suppress
from urllib.parse import urlencode

import requests
from slack_sdk.signature import SignatureVerifier
from websockets.exceptions import ConnectionClosed
from websockets.http11 import Response
from websockets.sync.server import ServerConnection, serve

from tests.support.loopback_slack.block_rules import Json
from tests.support.loopback_slack.workspace import SIGNING_SECRET

ACK_SECONDS = 3


class NotAcknowledged(Exception):
    pass


class SocketMode:
    def __init__(self) -> None:
        self._connections: list[ServerConnection] = []
        self._connected = threading.Condition()
        self._acks: dict[str, Future[Json]] = {}
        self.blocked = False
        """Whether a handshake gets 403, as from a proxy that forbids WebSockets."""
        self._server = serve(
            self._attend,
            "127.0.0.1",
            0,
            compression=None,
            ping_interval=None,
            process_request=self._screen,
        )
        self.url = f"ws://127.0.0.1:{self._server.socket.getsockname()[1]}/link"
        threading.Thread(target=self._server.serve_forever, daemon=True).start()

    def wait_for_app(self, timeout: float = 60) -> None:
        with self._connected:
            if not self._connected.wait_for(lambda: self._connections, timeout):
                raise TimeoutError("No app connected to the loopback Slack.")

    def send(self, kind: str, payload: Json, retry: int) -> Json:
        envelope = {"envelope_id": secrets.token_hex(), "type": kind, "payload": payload}
        key = str(envelope["envelope_id"])
        self._acks[key] = Future()
        try:
            secrets.choice(self._connections).send(json.dumps(envelope | {"retry_attempt": retry}))
            return self._acks[key].result(ACK_SECONDS)
        except (IndexError, ConnectionClosed, TimeoutError) as error:
            raise NotAcknowledged from error
        finally:
            del self._acks[key]

    def drop(self) -> None:
        """Cut every connection without a goodbye."""
        with self._connected:
            connections, self._connections = self._connections, []
        for connection in connections:
            with suppress(OSError):
                connection.socket.shutdown(socket.SHUT_RDWR)

    def close(self) -> None:
        self.drop()
        self._server.shutdown()

    def _screen(self, connection: ServerConnection, _request: object) -> Response | None:
        return connection.respond(403, "Forbidden") if self.blocked else None

    def _attend(self, connection: ServerConnection) -> None:
        with suppress(ConnectionClosed):
            connection.send(json.dumps({"type": "hello"}))
            with self._connected:
                self._connections.append(connection)
                self._connected.notify_all()
            for raw in connection:
                ack = json.loads(raw)
                if waiting := self._acks.get(ack["envelope_id"]):
                    waiting.set_result(ack.get("payload", {}))
        with self._connected, suppress(ValueError):
            self._connections.remove(connection)


class SignedHttp:
    def __init__(self, url: str, secret: str = SIGNING_SECRET) -> None:
        self._url = url
        self._signer = SignatureVerifier(secret)

    def send(self, kind: str, payload: Json, retry: int) -> Json:
        if kind == "events_api":
            body, content_type = json.dumps(payload), "application/json"
        else:
            form = {"payload": json.dumps(payload)} if kind == "interactive" else payload
            body, content_type = urlencode(form), "application/x-www-form-urlencoded"
        timestamp = str(int(time.time()))
        headers = {
            "Content-Type": content_type,
            "X-Slack-Request-Timestamp": timestamp,
            "X-Slack-Signature": self._signer.generate_signature(timestamp=timestamp, body=body),
        } | ({"X-Slack-Retry-Num": str(retry)} if retry else {})
        try:
            with requests.Session() as session:
                session.trust_env = False
                response = session.post(self._url, body, headers=headers, timeout=ACK_SECONDS)
        except requests.RequestException as error:
            raise NotAcknowledged from error
        if response.status_code != 200:
            raise NotAcknowledged(response.status_code)
        return dict(response.json()) if response.content else {}
