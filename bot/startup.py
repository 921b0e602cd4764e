"""The first run: loans at once, and the legal libraries behind the conversation."""

import logging
import threading
from collections.abc import Callable
from itertools import product

from core.assistant import Assistant
from core.backend import PACKS, Pack, Progress, no_progress
from core.errors import MunshiError

log = logging.getLogger(__name__)


class _Stopped(BaseException):
    """Raised through a backend's progress report. Indexing resumes at the next start."""


class Startup:
    def __init__(self, assistant: Assistant) -> None:
        self._library = assistant.library
        self._stopping = threading.Event()
        self._thread = threading.Thread(target=self._prepare, name="startup", daemon=True)

    def stock_loans(self, progress: Progress = no_progress) -> None:
        self._library.stock("loans", progress)

    def continue_in_background(self) -> None:
        self._thread.start()

    def stop(self) -> None:
        self._stopping.set()
        if self._thread.is_alive():
            self._thread.join(timeout=20)

    def _prepare(self) -> None:
        # Texts come before vectors, because keyword search already works on them.
        steps: list[Callable[[Pack, Progress], object]] = [
            self._library.stock,
            self._library.derive,
        ]
        for step, pack in product(steps, PACKS):
            try:
                self._check("", 0, 0)
                step(pack, self._check)
            except _Stopped:
                return
            except MunshiError as error:
                log.warning("Could not prepare %s. %s", pack, error)
            except Exception:
                log.exception("Could not prepare %s", pack)
        log.info("All data is loaded")

    def _check(self, task: str, done: int, total: int) -> None:
        if self._stopping.is_set():
            raise _Stopped
