"""The loan book: loading it, and answering questions about its cohorts."""

import shutil
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from core.answer import Answer
from core.datasets.loadable import DataStatus, LoadReport, Progress, no_progress
from core.errors import UnavailableError
from core.loans.answers.answering import Answerer
from core.loans.model.book import BOOK, GRAPH_FILE, LOANS_FILE, Book, Facts, Provenance
from core.loans.model.examples import examples_for
from core.loans.model.vocabulary import BookVocabulary
from core.loans.settings import LoanSettings
from core.query import CohortQuery
from core.storage.generations import Generation, Live
from core.storage.home import Home

if TYPE_CHECKING:
    import pandas as pd


class Loans:
    def __init__(self, home: Home, settings: LoanSettings | None = None) -> None:
        self._home = home
        self._settings = settings or LoanSettings()
        self._live = Live(home.generations, BOOK, lambda it: Answerer(Book(it, self._settings)))

    def book(self) -> Book | None:
        opened = self._live.get()
        return opened.cohorts.book if opened else None

    def vocabulary(self) -> BookVocabulary | None:
        book = self.book()
        return book.vocabulary if book else None

    def holding(self) -> DataStatus:
        if (book := self.book()) is None:
            return DataStatus()
        return DataStatus(
            origin=book.origin,
            summary=book.source,
            loaded_at=book.loaded_at,
            indexed=book.graph_is_current,
        )

    def examples(self) -> tuple[str, ...]:
        return examples_for(self.book())

    def answer(self, query: CohortQuery) -> Answer:
        return self._loaded().answer(query)

    def turtle(self) -> Iterator[bytes]:
        """The cohort graph, as Turtle documents. It changes when the book's name does."""
        opened = self._live.get()
        return opened.cohorts.graph.documents() if opened else iter(())

    def load_sample(self) -> None:
        from core.loans.ingest.sample import SAMPLE, sample_loans

        self.replace(sample_loans(), SAMPLE)

    def load_pack(self, progress: Progress = no_progress) -> LoadReport:
        paths = self._home.packs.fetch("loans", progress)
        from core.loans.ingest.public import PUBLIC, public_loans

        loans = public_loans(paths, self._home.cache / "loans", progress)
        return self.replace(loans, PUBLIC, progress)

    def load(self, paths: Sequence[Path], progress: Progress = no_progress) -> LoadReport:
        from core.loans.ingest.importing import import_files

        imported = import_files(paths, self._home.path / "mappings", self._settings, progress)
        stored = self.replace(imported.loans, imported.provenance, progress)
        return LoadReport(lines=imported.lines + stored.lines)

    def replace(
        self, loans: "pd.DataFrame", provenance: Provenance, progress: Progress = no_progress
    ) -> LoadReport:
        """Make these loans the book. The old one serves until the new one is whole."""
        from core.loans.ingest.storing import store_loans

        with self._home.generations.build(BOOK) as draft:
            self._finish(
                draft, store_loans(loans, provenance, draft.path, self._settings), progress
            )
        cohorts = self._loaded().cohorts
        total = cohorts.whole_book("default_rate")
        outcome = f"{total.finished_count:,} have finished, and {total.default_count:,} defaulted."
        return LoadReport(lines=(f"The book is now: {cohorts.book.source}", outcome))

    def index(self, progress: Progress = no_progress) -> None:
        """Store the graph anew if other statuses count as defaults than when it was built."""
        with self._home.generations.lock(BOOK.name):
            book = self.book()
            if book is None or book.graph_is_current:
                return
            with self._home.generations.build(BOOK) as draft:
                shutil.copyfile(book.path / LOANS_FILE, draft.path / LOANS_FILE)
                self._finish(draft, book.facts.but(graph_outcomes=book.outcomes), progress)

    def _finish(self, draft: Generation, facts: Facts, progress: Progress) -> None:
        from core.loans.engine.graph_writing import write_graph

        draft.meta.update(facts.model_dump(mode="json"))
        write_graph(Book(draft, self._settings), draft.path / GRAPH_FILE, progress)

    def _loaded(self) -> Answerer:
        if (opened := self._live.get()) is None:
            raise UnavailableError("No loan book is loaded. Run `munshi pull loans`.")
        return opened
