"""Loading the book from Slack: reading the files, asking what is open, switching, going back."""

from collections.abc import Sequence
from pathlib import Path

from core.loans.ingest.offers import BookOffers
from core.loans.ingest.source.files import holds_live_book
from core.loans.model.offer import BookOffer, sweep_offers
from core.services.backends import Backends
from core.services.data_loader import DataLoader


class BookLoads:
    def __init__(self, backends: Backends, library: DataLoader) -> None:
        self._backends = backends
        self._library = library
        self._loader = backends.loans.loader()
        self._offers = BookOffers(self._loader)

    def is_live_book(self, path: Path) -> bool:
        return holds_live_book(path)

    def offer(self, paths: Sequence[Path], user: str) -> BookOffer:
        sweep_offers(self._backends.home)
        return self._offers.open(paths, user)

    def answer(self, id: str, round: int, question: int, option: int) -> BookOffer:
        return self._offers.answer(id, round, question, option)

    def redo(self, id: str, *, add: bool) -> BookOffer:
        return self._offers.redo(id, add=add)

    def cancel(self, id: str) -> None:
        self._offers.drop(id)

    def switch(self, id: str, round: int) -> BookOffer | None:
        """None once the offered book serves. Otherwise, what is now on offer instead."""
        return self._offers.take(id, round)

    def put_back(self, serving: str) -> None:
        self._loader.put_back(serving)

    def derive(self) -> tuple[str, ...]:
        """Bring the graph and the credit model up to the book that now serves."""
        return self._library.derive("loans")

    def serving(self) -> tuple[str, str | None]:
        """The book's source, and its generation if the one before it can be put back."""
        book = self._backends.loans.book()
        if book is None:
            return "nothing loaded", None
        return book.source, book.path.name if self._loader.previous() else None
