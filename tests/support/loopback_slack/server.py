"""The loopback Slack itself: its HTTP side, and the faults that it can be told to have."""

import json
import threading
import time
from collections import Counter, defaultdict
from collections.abc import Callable
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any
from urllib.parse import parse_qsl, urlsplit

from tests.support.loopback_slack import workspace
from tests.support.loopback_slack.block_rules import Json
from tests.support.loopback_slack.transports import SignedHttp, SocketMode
from tests.support.loopback_slack.web_api import WebApi
from tests.support.loopback_slack.workspace import Channel, SlackError, Workspace

Fault = int | str | Callable[[], object]
"""An HTTP status, one of Slack's error codes, DROP, LOSE_REPLY, or a function to call first."""
DROP = "drop"
"""The connection is cut before the call takes effect."""
LOSE_REPLY = "lose_reply"
"""The call takes effect, and then the connection is cut."""
Response = tuple[int, bytes, dict[str, str]]

_SIGN_IN_PAGE = b"<!DOCTYPE html><html><title>Sign in</title></html>"


class LoopbackSlack(Workspace):
    def __init__(self) -> None:
        super().__init__()
        self.socket = SocketMode()
        self.transport: SocketMode | SignedHttp = self.socket
        self.settle: Callable[[], object] = lambda: None
        """Called after each thing that a member does. Tests wait for the bot here."""
        self.calls: Counter[str] = Counter()
        self.retry_after = 1
        self.signed_downloads = False
        """As on slack-files.com: the address is the authority, and no token may be sent."""
        self.redirects: dict[str, str] = {}
        """Where a download is sent on to, by the file's name."""
        self._faults: dict[str, list[Fault]] = defaultdict(list)
        self._http = _Server(self)
        self.url = f"http://127.0.0.1:{self._http.server_port}"
        self.api = WebApi(self, self.url, self.socket.url)
        threading.Thread(target=self._http.serve_forever, args=(0.02,), daemon=True).start()

    def environment(self) -> dict[str, str]:
        """What points `munshi serve` at this Slack."""
        return {
            "SLACK_BOT_TOKEN": workspace.BOT_TOKEN,
            "SLACK_APP_TOKEN": workspace.APP_TOKEN,
            "SLACK_SIGNING_SECRET": workspace.SIGNING_SECRET,
            "MUNSHI_SLACK_API_URL": f"{self.url}/api/",
        }

    def use_http(self, url: str) -> None:
        self.transport = SignedHttp(url)

    def channel(self, **traits: bool) -> str:
        """A new channel. `traits` are those of Channel."""
        name = self.new_id("C")
        self.channels[name] = Channel(name, **traits)
        return name

    def fail(self, method: str, *faults: Fault) -> None:
        """The next calls of an API method, of "respond" or of "files" meet these, in turn."""
        with self.changed:
            self._faults[method] += faults

    def close(self) -> None:
        self.socket.close()
        self._http.shutdown()
        self._http.server_close()

    def serve(self, path: str, token: str, arguments: Json, body: bytes) -> Response | None:
        """None cuts the connection."""
        _, area, name = path.split("/", 2)
        method = name if area == "api" else area
        with self.changed:
            self.calls[method] += 1
            fault = self._faults[method].pop(0) if self._faults[method] else None
        if callable(fault):
            fault = fault()  # type: ignore[assignment]
        if isinstance(fault, int):
            said = b'{"ok":false,"error":"ratelimited"}' if fault == 429 else b"server error"
            return fault, said, {"Retry-After": str(self.retry_after)} if fault == 429 else {}
        if fault == DROP:
            return None
        with self.changed:
            try:
                if isinstance(fault, str) and fault != LOSE_REPLY:
                    raise SlackError(fault)
                response = self._serve(area, name, token, arguments, body)
            except SlackError as error:
                said = json.dumps({"ok": False, "error": error.args[0]}).encode()
                response = (200 if area == "api" else 400, said, {})
                if area == "respond" and "blocks" in error.args[0]:
                    response = (500, b"", {})  # a response URL does not say what was wrong
            self.changed.notify_all()
        return None if fault == LOSE_REPLY else response

    def _serve(self, area: str, name: str, token: str, arguments: Json, body: bytes) -> Response:
        if area == "api":
            result = json.dumps(self.api.call(name, token, arguments)).encode()
            return 200, result, {"X-OAuth-Scopes": ",".join(sorted(self.scopes))}
        if area == "respond":
            self.api.respond(name, arguments)
        elif name not in self.files:
            return 404, b"", {}
        elif area == "upload":
            self.files[name].content = body
        elif target := self.redirects.get(self.files[name].name):
            return 302, b"", {"Location": target}
        elif self.signed_downloads:
            return (400, b"", {}) if token else (200, self.files[name].content, {})
        elif token != workspace.BOT_TOKEN or "files:read" not in self.scopes:
            return 200, _SIGN_IN_PAGE, {"Content-Type": "text/html"}
        else:
            self.api.need("files:read")
            return 200, self.files[name].content, {"Content-Type": "application/octet-stream"}
        return 200, b"ok", {"Content-Type": "text/plain"}

    def wait_until(self, condition: Callable[[], object], timeout: float = 60) -> None:
        deadline = time.monotonic() + timeout
        with self.changed:
            while not condition():
                if time.monotonic() > deadline:
                    raise TimeoutError("What was awaited did not reach the loopback Slack.")
                self.changed.wait(0.05)


class _Server(ThreadingHTTPServer):
    request_queue_size = 256

    def __init__(self, slack: LoopbackSlack) -> None:
        super().__init__(("127.0.0.1", 0), _Exchange)
        self.slack = slack


class _Exchange(BaseHTTPRequestHandler):
    server: _Server

    def do_POST(self) -> None:
        address = urlsplit(self.path)
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        arguments: Json = dict(parse_qsl(address.query))
        if "json" in self.headers.get("Content-Type", ""):
            arguments |= json.loads(body or "{}")
        elif address.path.startswith("/api/"):
            arguments |= parse_qsl(body.decode())
        token = self.headers.get("Authorization", "").removeprefix("Bearer ")
        if (response := self.server.slack.serve(address.path, token, arguments, body)) is None:
            return
        status, content, headers = response
        with suppress(ConnectionError):  # the app may have been killed meanwhile
            self.send_response(status)
            usual = {"Content-Type": "application/json", "Content-Length": str(len(content))}
            for name, value in (usual | headers).items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(content)

    do_GET = do_POST

    def log_message(self, *_: Any) -> None:
        pass
