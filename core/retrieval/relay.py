"""Carries vector-store calls to the process that owns embedded Chroma.

It listens on loopback, and the token is in a file that only the home's user can read.
"""

import base64
import hmac
import json
import os
import secrets
import threading
from collections.abc import Mapping
from dataclasses import asdict
from http.client import HTTPConnection, HTTPException
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

import numpy as np

from core.errors import UnavailableError
from core.retrieval.store import Hit, Space, VectorStore

_METHODS = ("identity", "upsert", "query", "fetch", "ids", "delete", "drop")


class OwnerAwayError(Exception):
    """The owner is starting, stopping or gone."""


def invoke(store: VectorStore, method: str, arguments: Mapping[str, Any]) -> Any:
    return store.identity if method == "identity" else getattr(store, method)(**arguments)


class Relay:
    def __init__(self, store: VectorStore, address: Path) -> None:
        token = secrets.token_hex(32)

        class Handler(BaseHTTPRequestHandler):
            timeout = 10

            def do_POST(self) -> None:
                offered = self.headers.get("Authorization", "").encode()
                if (
                    not hmac.compare_digest(offered, token.encode())
                    or self.path[1:] not in _METHODS
                ):
                    self.send_error(403)
                    return
                arguments = _loads(self.rfile.read(int(self.headers["Content-Length"])))
                try:
                    reply = {"result": invoke(store, self.path[1:], arguments)}
                except Exception as error:  # the caller reports it
                    reply = {"error": type(error.__cause__ or error).__name__}
                self.send_response(200)
                self.end_headers()
                self.wfile.write(_dumps(reply))

            def log_message(self, format: str, *args: Any) -> None:
                pass

        self._address = address
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self._server.daemon_threads = False  # so that closing waits for the calls in hand
        with open(address, "w", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
            json.dump({"port": self._server.server_port, "token": token}, file)
        threading.Thread(target=self._server.serve_forever, args=(0.1,), daemon=True).start()

    def close(self) -> None:
        self._address.unlink(missing_ok=True)
        self._server.shutdown()
        self._server.server_close()


def call_owner(address: Path, method: str, arguments: Mapping[str, Any]) -> Any:
    try:
        owner = json.loads(address.read_text())
        connection = HTTPConnection("127.0.0.1", owner["port"], timeout=300)
        try:
            headers = {"Authorization": owner["token"]}
            connection.request("POST", f"/{method}", _dumps(arguments), headers)
            reply = _loads(connection.getresponse().read())
        finally:
            connection.close()
    except (OSError, ValueError, HTTPException) as error:
        raise OwnerAwayError from error
    if "error" in reply:
        raise UnavailableError(f"Chroma failed ({reply['error']}).")
    return reply["result"]


def _dumps(value: object) -> bytes:
    return json.dumps(value, default=_encode).encode()


def _loads(body: bytes) -> Any:
    return json.loads(body, object_hook=_decode)


def _encode(value: Any) -> object:
    if isinstance(value, np.ndarray):
        data = base64.b64encode(value.astype(np.float32).tobytes()).decode()
        return {"$array": data, "shape": value.shape}
    if isinstance(value, Space | Hit):
        return {f"${type(value).__name__}": asdict(value)}
    return dict(value) if isinstance(value, Mapping) else list(value)


def _decode(fields: dict[str, Any]) -> object:
    if "$array" in fields:
        data = base64.b64decode(fields["$array"])
        return np.frombuffer(data, dtype=np.float32).reshape(fields["shape"]).copy()
    if "$Space" in fields:
        return Space(**fields["$Space"])
    return Hit(**fields["$Hit"]) if "$Hit" in fields else fields
