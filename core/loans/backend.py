"""The loan book: loading it, and answering questions about its cohorts."""

from typing import TYPE_CHECKING

from core.backend import Holding, LoadReport, Progress, no_progress
from core.home import Home
from core.loans.book import BOOK, Book, Provenance
from core.loans.settings import LoanSettings
from core.state.generations import Live
from core.vocabulary import BookVocabulary

if TYPE_CHECKING:
    import pandas as pd


class Loans:
    def __init__(self, home: Home, settings: LoanSettings | None = None) -> None:
        self._home = home
        self._settings = settings or LoanSettings()
        self._live = Live(home.generations, BOOK, lambda found: Book(found, self._settings))

    def book(self) -> Book | None:
        return self._live.get()

    def vocabulary(self) -> BookVocabulary | None:
        book = self.book()
        return book.vocabulary if book else None

    def holding(self) -> Holding:
        if (book := self.book()) is None:
            return Holding()
        return Holding(origin=book.origin, summary=book.source, loaded_at=book.loaded_at)

    def examples(self) -> tuple[str, ...]:
        return ("Default rate by grade",)

    def load_sample(self) -> None:
        from core.loans.sample import SAMPLE, sample_loans

        self.replace(sample_loans(), SAMPLE)

    def load_pack(self, progress: Progress = no_progress) -> LoadReport:
        paths = self._home.packs.fetch("loans", progress)
        from core.loans.public import PUBLIC, public_loans

        return self.replace(public_loans(paths, progress), PUBLIC)

    def index(self, progress: Progress = no_progress) -> None:
        pass

    def replace(self, loans: "pd.DataFrame", provenance: Provenance) -> LoadReport:
        from core.loans.storing import store_loans

        with self._home.generations.build(BOOK) as draft:
            facts = store_loans(loans, provenance, draft.path, self._settings)
            draft.meta.update(facts.model_dump(mode="json"))
        return LoadReport(lines=(f"Loaded {facts.rows:,} loans.",))
