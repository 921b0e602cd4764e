"""What is loaded and what can be asked of it, for help and the Home tab."""

from collections.abc import Callable, Collection
from contextlib import suppress

from core.context import Context
from core.datasets.loadable import DataStatus
from core.errors import MunshiError
from core.query import Area
from core.services.backends import Backends
from core.services.guidance import ABOUT


class Overview:
    about = ABOUT

    def __init__(self, backends: Backends) -> None:
        self._backends = backends

    def examples(self, context: Context) -> dict[str, tuple[str, ...]]:
        """Questions on the loaded data in the asker's areas. A failing backend is left out."""
        backends = self._backends
        sources: list[tuple[str, Area, Callable[[], tuple[str, ...]]]] = [
            ("Loan book", "loans", lambda: backends.loans.examples()),
            ("Credit decisions", "credit", lambda: backends.credit.examples()),
            ("Statutes", "law", lambda: backends.statutes.examples()),
            ("Judgments", "law", lambda: backends.cases.examples(context)),
        ]
        found = {}
        for heading, area, source in sources:
            if area in context.areas:
                with suppress(MunshiError):
                    found[heading] = source()
        return found

    def loaded(self, areas: Collection[Area]) -> dict[str, DataStatus | str]:
        """The status of each backend in these areas, by heading."""
        backends = self._backends
        sources: list[tuple[str, Area, Callable[[], DataStatus | str]]] = [
            ("Loan book", "loans", lambda: backends.loans.holding()),
            ("Credit model", "credit", lambda: backends.credit.health()),
            ("Statutes", "law", lambda: backends.statutes.holding()),
            ("Judgments", "law", lambda: backends.cases.holding()),
        ]
        statuses: dict[str, DataStatus | str] = {}
        for heading, area, source in sources:
            if area in areas:
                try:
                    statuses[heading] = source()
                except MunshiError:
                    statuses[heading] = "Not available just now."
        return statuses
