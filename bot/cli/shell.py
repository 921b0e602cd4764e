"""What commands share. Results go to standard output; progress goes to standard error."""

import json
import sys
from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from core.assistant import Assistant


class ProgressLine:
    """Redraws one line on a terminal. In a log it prints a line for each tenth."""

    def __init__(self) -> None:
        self._last: tuple[str, int] | None = None

    def __call__(self, task: str, done: int, total: int) -> None:
        line = f"{task}: {done:,} of {total:,}" if total else f"{task}: {done:,}"
        if sys.stderr.isatty():
            end = "\n" if done >= total > 0 else ""
            print(f"\r\x1b[K{line}", end=end, file=sys.stderr, flush=True)
        elif (step := (task, 10 * done // total if total else done)) != self._last:
            self._last = step
            print(line, file=sys.stderr, flush=True)


@contextmanager
def opened() -> Iterator["Assistant"]:
    from core.assistant import Assistant
    from core.home import Home

    with closing(Home()) as home:
        yield Assistant(home, progress=ProgressLine())


def print_json(value: object) -> None:
    print(json.dumps(value, allow_nan=False), flush=True)
