"""Downloads the files attached to a message, and passes each to the handler for its kind."""

import re
import time
from functools import partial
from pathlib import Path
from urllib.parse import urljoin, urlsplit

import requests

from core.errors import InputError
from handlers.access import Refused
from handlers.delivery.client import SlackUnavailable
from handlers.intake.payloads import shared_file
from handlers.registry import HandlerRegistry, Upload
from handlers.request import SharedFile
from handlers.turn import Turn

MAX_FILES = 10
FILE_HOSTS = ("files.slack.com", "files.slack-gov.com")
REDIRECT_ORIGIN = "https://slack-files.com"
"""Slack redirects some downloads here, with a signed address. It is sent no token."""
_MAX_REDIRECTS = 3
_MAX_SECONDS = 120
_WEB_PAGE = re.compile(rb"\s*<(!doctype html|html)", re.IGNORECASE)


def receive(turn: Turn, registry: HandlerRegistry) -> None:
    turn.action = "file"
    if len(turn.request.files) > MAX_FILES:
        raise InputError(f"Please send at most {MAX_FILES} files in one message.")
    turn.then("files", partial(_read_all, registry=registry))


def _read_all(turn: Turn, registry: HandlerRegistry) -> None:
    if any(claim(turn) for claim in registry.file_claims):
        return
    for file in turn.request.files:
        turn.key = turn.key.but(id=f"{turn.request.id} {file.id}")
        try:
            _read(turn, file, registry)
        except (InputError, Refused) as error:
            if len(turn.request.files) == 1:
                raise
            turn.record(error.outcome if isinstance(error, Refused) else "bad_input")
            turn.reply(str(error))
    _answer_caption(turn)


def _answer_caption(turn: Turn) -> None:
    """Words sent with a file are answered if they ask about it, as "what was the issue?" does."""
    text, context = turn.request.text, turn.context.but(addressed=False)
    memory = turn.assistant.conversations.recall(context) if text else None
    if memory is None or (reading := turn.assistant.read(text, context)) is None:
        return
    case_id = getattr(reading.query, "case_id", None)
    about_it = case_id and case_id == getattr(memory.query, "case_id", None)
    if about_it and reading.query != memory.query:
        turn.answer(reading)


def described(turn: Turn, file: SharedFile) -> SharedFile:
    """In a shared channel the event gives only the id."""
    if file.url and file.name:
        return file
    return shared_file(turn.services.web.call("files.info", retry_for=30, file=file.id)["file"])


def download(turn: Turn, file: SharedFile, folder: Path, max_bytes: int) -> Path:
    """A copy under a safe form of its name."""
    path = folder / _safe_name(file.name)
    while path.exists():
        path = path.with_name(f"_{path.name}")
    turn.services.web.retry(lambda: _fetch(turn, file, path, max_bytes), retry_for=20)
    return path


def _read(turn: Turn, file: SharedFile, registry: HandlerRegistry) -> None:
    file = described(turn, file)
    handlers = registry.file_handlers
    allowed = [handler for handler in handlers.values() if turn.may(handler.area)]
    if not allowed:
        turn.require(handlers["other"].area)
    limit = max(handler.max_bytes for handler in allowed)
    with turn.assistant.records.incoming.folder() as folder:
        path = download(turn, file, folder, limit)
        document = turn.assistant.documents.read(path, file.name)
        handler = handlers[document.kind]
        turn.require(handler.area)
        if handler.direct_only and not turn.request.in_direct_message:
            raise InputError(
                f"Please send {file.name} to me in a direct message, to keep it private."
            )
        if path.stat().st_size > handler.max_bytes:
            raise _too_large(file, handler.max_bytes)
        handler.work(turn, Upload(file.name, path, document))


def _safe_name(name: str) -> str:
    stem, dot, extension = name.rpartition(".")
    if not (dot and re.fullmatch(r"[A-Za-z0-9]{1,8}", extension)):
        stem, dot, extension = name, "", ""
    return (re.sub(r"[^\w ()-]+", "_", stem)[:60].strip() or "file") + dot + extension.lower()


def _too_large(file: SharedFile, max_bytes: int) -> InputError:
    return InputError(f"{file.name} is too large. The limit is {max_bytes / 2**20:.3g} MB.")


def is_slack_file(url: str, api_url: str) -> bool:
    """Whether the bot's token may be sent to this address."""
    if not re.fullmatch(r"[!-\[\]-~]+", url):  # parsers disagree on spaces and backslashes
        return False
    try:
        parts, api = urlsplit(url), urlsplit(api_url)
    except ValueError:
        return False
    allowed = {("https", host) for host in FILE_HOSTS} | {(api.scheme, api.netloc)}
    return (parts.scheme, parts.netloc) in allowed


def _fetch(turn: Turn, file: SharedFile, path: Path, max_bytes: int) -> None:
    too_large = _too_large(file, max_bytes)
    if file.size > max_bytes:
        raise too_large
    deadline = time.monotonic() + _MAX_SECONDS
    try:
        with _open(turn, file) as response, path.open("wb") as copy:
            for chunk in response.iter_content(65_536):
                if not copy.tell() and _WEB_PAGE.match(chunk):
                    raise InputError(
                        f"Slack sent a web page in place of {file.name}. If that is its sign-in "
                        "page, the app lacks the files:read scope and must be reinstalled."
                    )
                if copy.tell() + len(chunk) > max_bytes:
                    raise too_large
                if time.monotonic() > deadline:
                    raise SlackUnavailable
                copy.write(chunk)
    except requests.RequestException as error:
        raise SlackUnavailable from error


def _open(turn: Turn, file: SharedFile) -> requests.Response:
    url = requests.utils.requote_uri(file.url)
    token = {"Authorization": f"Bearer {turn.services.web.client.token}"}
    for redirects in range(_MAX_REDIRECTS + 1):
        trusted = is_slack_file(url, turn.services.settings.slack_api_url)
        if not trusted and not (redirects and url.startswith(f"{REDIRECT_ORIGIN}/")):
            break
        response = requests.get(
            url, headers=token if trusted else {}, timeout=15, stream=True, allow_redirects=False
        )
        if response.status_code == 200:
            return response
        response.close()
        if response.status_code == 429 or response.status_code >= 500:
            raise SlackUnavailable
        if not response.is_redirect:
            raise InputError(f"Slack would not give me {file.name}. It may have been deleted.")
        url = urljoin(url, response.headers["Location"])
    raise InputError(f"{file.name} is not stored in Slack, so I did not fetch it. Upload it here.")
