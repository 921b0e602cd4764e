"""The little of WSGI that a handful of JSON routes need."""

import json
from collections.abc import Iterable
from dataclasses import dataclass
from http import HTTPStatus
from wsgiref.types import StartResponse


@dataclass(frozen=True)
class Response:
    status: int
    body: bytes
    content_type: str = "application/json"
    headers: tuple[tuple[str, str], ...] = ()

    def send(self, start: StartResponse) -> Iterable[bytes]:
        usual = [("Content-Type", self.content_type), ("Content-Length", str(len(self.body)))]
        start(f"{self.status} {HTTPStatus(self.status).phrase}", [*usual, *self.headers])
        return [self.body]


def json_response(value: object, status: int = 200, *headers: tuple[str, str]) -> Response:
    return Response(status, json.dumps(value, allow_nan=False).encode(), headers=headers)


def refusal(status: int, why: str, *headers: tuple[str, str]) -> Response:
    return json_response({"error": why}, status, *headers)
