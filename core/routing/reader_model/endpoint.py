"""One request to an OpenAI-compatible endpoint, for JSON under a schema."""

import json
import threading
import time
from typing import Any

import httpx

from core.errors import UnavailableError
from core.routing.reader_model.settings import ReaderSettings

_MOST_TOKENS = 300
_MOST_BYTES = 100_000
_AT_ONCE = 2
"""Fewer than the threads that read messages, so that a slow model holds up no other question."""


class ChatEndpoint:
    def __init__(self, settings: ReaderSettings) -> None:
        self._settings = settings
        self._places = threading.Semaphore(_AT_ONCE)

    def complete(self, messages: list[dict[str, str]], schema: dict[str, Any]) -> str:
        """No error quotes the reply, which may repeat the message or the key."""
        if not self._places.acquire(blocking=False):
            raise UnavailableError("The reader model is busy.")
        request = {
            "model": self._settings.reader_model,
            "messages": messages,
            "temperature": 0,
            "max_tokens": _MOST_TOKENS,
            "response_format": {
                "type": "json_schema",
                "json_schema": {"name": "query", "strict": True, "schema": schema},
            },
        }
        try:
            content = json.loads(self._post(request))["choices"][0]["message"]["content"]
        except httpx.TimeoutException:
            seconds = self._settings.reader_seconds
            raise UnavailableError(f"The reader model took over {seconds:g} seconds.") from None
        except httpx.HTTPError:
            raise UnavailableError("The reader model cannot be reached.") from None
        except (ValueError, LookupError, TypeError, RecursionError):
            content = None
        finally:
            self._places.release()
        if not isinstance(content, str):
            raise UnavailableError("The reader model's reply is not a chat completion.")
        return content

    def _post(self, request: dict[str, Any]) -> bytes:
        settings, body = self._settings, b""
        key, deadline = settings.reader_key, time.monotonic() + settings.reader_seconds
        with httpx.stream(
            "POST",
            f"{str(settings.reader_url).rstrip('/')}/chat/completions",
            json=request,
            headers={"Authorization": f"Bearer {key.get_secret_value()}"} if key else None,
            timeout=settings.reader_seconds,
        ) as response:
            if response.status_code != httpx.codes.OK:
                raise UnavailableError(f"The reader model answered HTTP {response.status_code}.")
            for chunk in response.iter_bytes():
                if len(body := body + chunk) > _MOST_BYTES:
                    raise UnavailableError("The reader model's reply is too long.")
                if time.monotonic() > deadline:  # httpx's limit is for each chunk
                    raise httpx.ReadTimeout("")
        return body
