"""Logs go to standard error, and hold no tokens, questions or applicant data."""

import json
import logging
import re
import sys
import traceback
from datetime import UTC, datetime
from pathlib import Path
from typing import Literal

from core.settings import Settings

_OWN = ("bot", "handlers", "blocks", "core")
_STANDARD = {*logging.makeLogRecord({}).__dict__, "message", "asctime"}
_SECRET = re.compile(r"\b(xox[a-z]|xapp|pcsk)[-_][\w.-]+|(?<=://)[^/\s@]+(?=@)")


class LogSettings(Settings):
    log_level: Literal["DEBUG", "INFO", "WARNING", "ERROR"] | None = None


class SafeFormatter(logging.Formatter):
    """Whatever is passed as `extra` becomes a field."""

    def __init__(self, *, structured: bool) -> None:
        super().__init__()
        self._structured = structured

    def format(self, record: logging.LogRecord) -> str:
        entry: dict[str, object] = {}
        if record.name.partition(".")[0] in _OWN:
            message = record.getMessage()
            entry |= {k: v for k, v in record.__dict__.items() if k not in _STANDARD}
        else:
            # Libraries put request bodies into their messages, so only the place is kept.
            message = f"{record.name} reported a fault at {record.filename}:{record.lineno}"
        if record.exc_info and record.exc_info[1]:
            entry |= _without_message(record.exc_info[1])
        if self._structured:
            at = datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds")
            head = {"at": at, "level": record.levelname, "logger": record.name, "event": message}
            line = json.dumps(head | entry, default=str)
        else:
            line = " ".join([message, *(f"{key}={value}" for key, value in entry.items())])
        return _SECRET.sub("[hidden]", line)


def _without_message(error: BaseException) -> dict[str, object]:
    """An exception's own words may quote the input that caused it."""
    frames = traceback.extract_tb(error.__traceback__)
    stack = [f"{'/'.join(Path(f.filename).parts[-2:])}:{f.lineno} {f.name}" for f in frames]
    cause = {"cause": type(error.__cause__).__name__} if error.__cause__ else {}
    return {"error": type(error).__name__, "stack": stack, **cause}


def configure(*, structured: bool = False) -> None:
    """A server logs JSON lines from INFO up; a command logs plain warnings."""
    handler = logging.StreamHandler(sys.stderr)
    handler.setFormatter(SafeFormatter(structured=structured))
    handler.addFilter(lambda r: r.levelno >= logging.ERROR or r.name.partition(".")[0] in _OWN)
    logging.basicConfig(handlers=[handler], level=logging.ERROR, force=True)
    level = LogSettings().log_level or ("INFO" if structured else "WARNING")
    for package in _OWN:
        logging.getLogger(package).setLevel(level)
