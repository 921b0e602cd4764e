"""What commands share. Results go to standard output; progress goes to standard error."""

import json
import sys
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import TYPE_CHECKING

from core.errors import DiskFullError, MunshiError, is_disk_full

if TYPE_CHECKING:
    from core.assistant import Assistant

_SECONDS_BETWEEN_LINES = 5


class ProgressLine:
    """Redraws one line on a terminal. In a log it prints a line every few seconds."""

    def __init__(self) -> None:
        self._printed_at = 0.0

    def __call__(self, task: str, done: int, total: int) -> None:
        line = f"{task}: {done:,} of {total:,}" if total else f"{task}: {done:,}"
        finished = done >= total > 0
        if sys.stderr.isatty():
            print(f"\r\x1b[K{line}", end="\n" if finished else "", file=sys.stderr, flush=True)
        elif finished or time.monotonic() - self._printed_at > _SECONDS_BETWEEN_LINES:
            self._printed_at = time.monotonic()
            print(line, file=sys.stderr, flush=True)


@contextmanager
def opened() -> Iterator["Assistant"]:
    from core.assistant import Assistant
    from core.storage.home import Home

    with closing(Home()) as home:
        yield Assistant(home, progress=ProgressLine())


def explained(error: Exception) -> str:
    """Why one question failed, for commands that go on to the next."""
    if is_disk_full(error):
        return str(DiskFullError())
    if isinstance(error, MunshiError):
        return str(error)
    return f"Something went wrong in Munshi ({type(error).__name__})."


def print_json(value: object) -> None:
    print(json.dumps(value, allow_nan=False), flush=True)
