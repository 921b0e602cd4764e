"""Calls to Slack's Web API and response URLs, with retries for rate limits and outages."""

import logging
import random
import ssl
import threading
import time
from collections.abc import Callable
from http.client import HTTPException
from typing import Any, TypeVar
from urllib.error import URLError

from cachetools import LRUCache
from slack_sdk import WebClient, WebhookClient
from slack_sdk.errors import SlackApiError, SlackRequestError
from websocket import WebSocketProxyException

from core.errors import InputError, MunshiError, UnavailableError
from handlers.settings import SlackSettings

log = logging.getLogger(__name__)
T = TypeVar("T")

RETRY_SECONDS = 300.0
"""Seconds for which a reply is tried again."""
_TIMEOUT = 15
_TEMPORARY_ERRORS = {
    "ratelimited",
    "internal_error",
    "fatal_error",
    "service_unavailable",
    "request_timeout",
}


class Rejected(MunshiError):
    """Slack returned an error that a retry would not fix."""

    def __init__(self, code: str) -> None:
        super().__init__(f"Slack refused the request ({code}).")
        self.code = code


class SlackUnavailable(UnavailableError):
    """Slack did not answer, or asked for a pause."""

    def __init__(self, retry_after: float | None = None, *, why: str | None = None) -> None:
        super().__init__(why or "Slack is not answering.")
        self.retry_after = retry_after
        """Given only with a rate limit, when the call certainly had no effect."""


class Abandoned(Exception):
    """This process is stopping, or another has taken the request over."""


class SlackClient:
    def __init__(self, settings: SlackSettings) -> None:
        if settings.bot_token is None:
            raise InputError("SLACK_BOT_TOKEN is not set. See docs/slack.md.")
        # One context for all calls: loading the certificates takes longer than most answers.
        self._tls = ssl.create_default_context()
        # The SDK's own retries would send a message again without looking whether it arrived.
        self.client = WebClient(
            token=settings.bot_token.get_secret_value(),
            base_url=settings.slack_api_url,
            timeout=_TIMEOUT,
            ssl=self._tls,
            retry_handlers=[],
        )
        self.closed = threading.Event()
        self._lock = threading.Lock()
        self._not_before: LRUCache[tuple[str, object], float] = LRUCache(1000)

    def call(
        self, method: str, *, retry_for: float = RETRY_SECONDS, **arguments: Any
    ) -> dict[str, Any]:
        """For methods that are safe to repeat."""
        return self.retry(lambda: self.once(method, **arguments), retry_for=retry_for)

    def once(self, method: str, **arguments: Any) -> dict[str, Any]:
        """After a 429 no thread makes that call until Slack's `Retry-After` has passed."""
        limit = (method, arguments.get("channel") if method == "chat.postMessage" else None)
        with self._lock:
            if (wait := self._not_before.get(limit, 0) - time.monotonic()) > 0:
                raise SlackUnavailable(wait)
        try:
            response = getattr(self.client, method.replace(".", "_"))(**arguments)
        except SlackApiError as error:
            fault = _explained(error.response)
            if isinstance(fault, SlackUnavailable) and fault.retry_after:
                with self._lock:
                    self._not_before[limit] = time.monotonic() + fault.retry_after
            raise fault from None
        except (OSError, HTTPException, SlackRequestError) as error:
            raise SlackUnavailable(why=network_fault(error)) from error
        return dict(response.data)

    def respond(self, url: str, body: dict[str, Any]) -> None:
        """One post to a `response_url`."""
        hook = WebhookClient(url, timeout=_TIMEOUT, ssl=self._tls, retry_handlers=[])
        try:
            response = hook.send_dict(body)
        except (OSError, HTTPException) as error:
            raise SlackUnavailable from error
        said = response.body or ""
        if response.status_code == 429:
            raise SlackUnavailable(_retry_after(response.headers))
        if response.status_code >= 400 or '"ok":false' in said.replace(" ", ""):
            raise Rejected("response_refused")

    def retry(self, attempt: Callable[[], T], *, retry_for: float = RETRY_SECONDS) -> T:
        deadline, pause = time.monotonic() + retry_for, 0.2
        while True:
            try:
                return attempt()
            except SlackUnavailable as away:
                wait = (away.retry_after or 0) + pause * random.uniform(0.5, 1)
                if time.monotonic() + wait > deadline:
                    raise
                log.info("slack_retry", extra={"rate_limited": away.retry_after is not None})
            if self.closed.wait(wait):
                raise Abandoned
            pause = min(pause * 2, 8)


def network_fault(error: BaseException) -> str | None:
    """What to tell the operator, if a connection failed on a certificate or at a proxy."""
    cause = error.reason if isinstance(error, URLError) else error
    if isinstance(cause, ssl.SSLCertVerificationError):
        return (
            f"Slack's TLS certificate could not be verified ({cause.verify_message}). Behind a "
            "proxy that inspects traffic, set SSL_CERT_FILE to a file with its root certificate. "
            "With python.org's Python on macOS, run its Install Certificates command."
        )
    if isinstance(cause, WebSocketProxyException) or "Tunnel connection failed" in str(cause):
        return (
            "The proxy refused the connection to Slack. Check HTTPS_PROXY, and that the proxy "
            "allows Slack's hosts, WebSockets included."
        )
    return None


def _explained(response: Any) -> MunshiError:
    if isinstance(response, dict):  # the SDK's form for a body that is not JSON
        status, headers, data = response["status"], response["headers"], {}
    else:
        status, headers, data = response.status_code, response.headers, response.data
    code = str(data.get("error")) if isinstance(data, dict) else ""
    if status == 429 or code == "ratelimited":
        return SlackUnavailable(_retry_after(headers))
    if status >= 500 or code in _TEMPORARY_ERRORS:
        return SlackUnavailable()
    return Rejected(code if code.isidentifier() and code != "None" else f"http_{status}")


def _retry_after(headers: dict[str, Any]) -> float:
    given = next((str(v) for k, v in headers.items() if k.lower() == "retry-after"), "")
    return float(given) if given.isdecimal() else 1.0
