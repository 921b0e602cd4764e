"""`POST /ask` and `POST /predict`, for whoever holds the API token."""

import hmac
import json
import logging
import secrets
import threading
import time
from collections import defaultdict
from contextlib import suppress
from typing import Any
from wsgiref.types import WSGIEnvironment

from bot.web.wsgi import Response, json_response, refusal
from core.answer import Answer
from core.assistant import Assistant
from core.context import Context
from core.errors import DiskFullError, InputError, UnavailableError, is_disk_full
from core.query import ALL_AREAS, PredictQuery, Query, Reading
from core.storage.audit import AuditEntry
from core.storage.schema import now
from handlers.access import Refused
from handlers.services import Observe
from handlers.settings import API_USER, SlackSettings
from handlers.turn import pool_for

log = logging.getLogger(__name__)

MAX_BODY_BYTES = 100_000
CALLS_AT_ONCE = 64
"""More are told that it is busy, which leaves threads free to acknowledge Slack."""
_MAX_FEATURES = 200


class Api:
    def __init__(
        self, assistant: Assistant, token: str, observe: Observe, settings: SlackSettings
    ) -> None:
        """The token opens every area, except single loans when their access list omits `api`."""
        listed = settings.access_accounts
        areas = ALL_AREAS - {"accounts"} if listed and API_USER not in listed else ALL_AREAS
        self._context = Context(user=API_USER, conversation=API_USER, areas=areas)
        self._assistant = assistant
        self._token = token.encode()
        self._observe = observe
        self._admitted = threading.Semaphore(CALLS_AT_ONCE)
        self._computing = defaultdict[str, threading.Semaphore](lambda: threading.Semaphore(2))

    def __call__(self, environ: WSGIEnvironment) -> Response:
        scheme, _, offered = environ.get("HTTP_AUTHORIZATION", "").partition(" ")
        if scheme.lower() != "bearer" or not hmac.compare_digest(offered.encode(), self._token):
            challenge = ("WWW-Authenticate", "Bearer")
            return refusal(401, "Send MUNSHI_API_TOKEN as a bearer token.", challenge)
        length = int(environ.get("CONTENT_LENGTH") or 0)
        if length > MAX_BODY_BYTES:
            return refusal(413, f"The body is over {MAX_BODY_BYTES:,} bytes.")
        if not self._admitted.acquire(blocking=False):
            return refusal(503, "Munshi is busy. Try again shortly.", ("Retry-After", "1"))
        try:
            body = _object(environ["wsgi.input"].read(length))
            return json_response(self._answer(environ["PATH_INFO"], body).to_json())
        except Refused as error:
            return refusal(403, str(error))
        except InputError as error:
            return refusal(400, str(error))
        except Exception as error:
            reference = secrets.token_hex(4)
            log.exception("failed", extra={"reference": reference})
            error = DiskFullError() if is_disk_full(error) else error
            if isinstance(error, UnavailableError):
                return refusal(503, f"{str(error).partition(': ')[0]} Reference: {reference}")
            return refusal(500, f"Something went wrong. Reference: {reference}")
        finally:
            self._admitted.release()

    def _answer(self, path: str, body: dict[str, Any]) -> Answer:
        started = time.perf_counter()
        if path == "/predict":
            question, reading = "", Reading(query=PredictQuery(features=_features(body)))
        else:
            question = _question(body)
            read = self._assistant.read(question, self._context)
            assert read is not None  # an addressed question is always read
            reading = read
        self._require(path, question, reading.query)
        with self._computing[pool_for(reading.query)]:
            answer = self._assistant.respond(reading, self._context, question=question)
        self._require(path, question, answer.query)
        self._audit(path, question, answer.query, answer.status)
        self._observe(answer.query.route, answer.status, time.perf_counter() - started)
        return answer

    def _require(self, path: str, question: str, query: Query) -> None:
        if not self._context.areas.issuperset(query.areas):
            self._audit(path, question, query, "refused")
            raise Refused(f"To see single loans here, add {API_USER} to MUNSHI_ACCESS_ACCOUNTS.")

    def _audit(self, path: str, question: str, query: Query, outcome: str) -> None:
        entry = AuditEntry(
            id=secrets.token_hex(12),
            at=now(),
            user_id=self._context.user,
            conversation=self._context.conversation,
            thread=None,
            action=path,
            question=question,
            outcome=outcome,
            route=query.route,
            areas=" ".join(query.areas),
            reading=json.dumps(query.reading(), ensure_ascii=False),
        )
        try:
            self._assistant.records.audit.record(entry)
        except UnavailableError:
            log.error("not_audited", extra={"route": query.route})


def _object(raw: bytes) -> dict[str, Any]:
    with suppress(ValueError, RecursionError):
        if isinstance(body := json.loads(raw), dict):
            return body
    raise InputError("The body must be one JSON object, not deeply nested.")


def _question(body: dict[str, Any]) -> str:
    question = body.get("question")
    if not isinstance(question, str) or not question.strip():
        raise InputError('Send {"question": "…"}.')
    return _storable(question)


def _features(body: dict[str, Any]) -> dict[str, Any]:
    features = body.get("features")
    if not isinstance(features, dict) or len(features) > _MAX_FEATURES:
        raise InputError(f'Send {{"features": {{…}}}}, with at most {_MAX_FEATURES} fields.')
    given = {_storable(name): value for name, value in features.items() if value is not None}
    for name, value in given.items():
        if isinstance(value, str):
            given[name] = _storable(value)
        elif type(value) not in (int, float) or not abs(value) < 1e300:
            raise InputError(f"{name} must be a number or a string.")
    return given


def _storable(text: str) -> str:
    """JSON can spell a NUL or half a character, and no database takes them."""
    return text.encode(errors="replace").decode().replace("\0", " ")
