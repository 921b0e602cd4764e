"""Getting the data ready behind the conversation: loans first, then the legal libraries."""

import logging
import threading
from collections.abc import Callable
from functools import partial

from core.assistant import Assistant
from core.datasets.loadable import PACKS, Pack, Progress
from core.errors import MunshiError

log = logging.getLogger(__name__)
_STOP_SECONDS = 20


class Stopped(BaseException):
    """Raised through a backend's progress report. Indexing resumes at the next start."""


class Startup:
    def __init__(self, assistant: Assistant) -> None:
        self._library = assistant.library
        self._thread = threading.Thread(target=self.prepare, name="startup", daemon=True)
        self.stopping = False

    def begin(self) -> None:
        self._thread.start()

    def stop(self) -> None:
        self.stopping = True
        if self._thread.is_alive():
            self._thread.join(_STOP_SECONDS)

    def prepare(self) -> None:
        """Quick when all is ready, so it is repeated to mend what an outage left undone."""
        # Texts come before vectors, because keyword search already works on them.
        steps: list[tuple[Pack, Callable[[Progress], object]]] = [
            *((pack, partial(self._library.stock, pack)) for pack in PACKS),
            *((pack, partial(self._library.derive, pack)) for pack in PACKS),
            ("statutes", self._library.index_remaining),
        ]
        for pack, step in steps:
            if self.stopping:
                return
            try:
                step(self.check)
            except Stopped:
                return
            except MunshiError as error:
                log.warning("Could not prepare %s. %s", pack, error)
            except Exception:
                log.exception("Could not prepare %s", pack)
        log.info("prepared")

    def check(self, task: str, done: int, total: int) -> None:
        """A Progress that ends the work once the process is stopping."""
        if self.stopping:
            raise Stopped
