"""The loan book: loading it, and answering questions about its cohorts."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from core.answer import Answer
from core.datasets.loadable import DataStatus, LoadReport, Progress, no_progress
from core.errors import UnavailableError
from core.loans.answers.answering import Answerer
from core.loans.engine.inquiry import Inquiry
from core.loans.language.book import ReadableBook
from core.loans.language.examples import contents, examples_for
from core.loans.language.lexicon import lexicon_of
from core.loans.model.book import BOOK, SOURCE_FILE, Book, Provenance
from core.loans.settings import LoanSettings
from core.query import CohortQuery
from core.storage.generations import Generation, Live
from core.storage.home import Home
from core.storage.scratch import ScratchFolders

if TYPE_CHECKING:
    import pandas as pd

    from core.loans.ingest.loader import BookLoader
    from core.loans.warehouse.loading import TableLoader


class Loans:
    def __init__(self, home: Home, settings: LoanSettings | None = None) -> None:
        self._home = home
        self._settings = settings or LoanSettings()
        self._live = Live(home.generations, BOOK, self._opened)

    def book(self) -> Book | None:
        opened = self._live.get()
        return opened.book if opened else None

    @contextmanager
    def training_book(self) -> Iterator[Book]:
        """One whose rows can be read: of a book in a database, a bounded sample."""
        book = self.answerer().book
        with book.with_rows(ScratchFolders(self._home.path / "scratch")) as local:
            yield local

    def readable(self) -> ReadableBook | None:
        if (book := self.book()) is None:
            return None
        return ReadableBook(f"{book.path}:{book.name}", book.model, book.facts.title, book.values)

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
        return examples_for(lexicon_of(self.readable()))

    def contents(self) -> tuple[str, ...]:
        """What can be asked of this book, a line for each kind of thing."""
        book = self.readable()
        return contents(lexicon_of(book)) if book else ()

    def answer(self, query: CohortQuery) -> Answer:
        return self.answerer().answer(query)

    def inquire(self, query: CohortQuery) -> Inquiry:
        """The query held against the book, for whoever wants its figures and not an answer."""
        return self.answerer().inquire(query)

    def turtle(self) -> Iterator[bytes]:
        """The cohort graph, as Turtle documents. It changes when the book's name does."""
        opened = self._live.get()
        return opened.graph.documents() if opened else iter(())

    def load_sample(self, *, chosen: bool = False) -> None:
        from core.loans.ingest.sample import HEADINGS, SAMPLE, sample_book

        self.loader().store(sample_book(), SAMPLE.but(chosen=chosen), HEADINGS)

    def load_pack(self, progress: Progress = no_progress) -> LoadReport:
        paths = self._home.packs.fetch("loans", progress)
        from core.loans.ingest.public import PUBLIC, public_loans

        loans = public_loans(paths, self._home.cache / "loans", progress)
        return self.replace(loans, PUBLIC, progress)

    def load(
        self, paths: Sequence[Path], progress: Progress = no_progress, *, add: bool = False
    ) -> LoadReport:
        """With `add`, the files are further snapshots of the book."""
        return self._loaded_report(self.loader(progress).load(paths, add=add))

    def load_table(
        self, url: str, table: str, paths: Sequence[Path] = (), progress: Progress = no_progress
    ) -> LoadReport:
        """The book stays in that database. `paths` may hold a mapping file."""
        return self._loaded_report(self._table_loader(progress).load(url, table, paths))

    def refresh(self, progress: Progress = no_progress) -> None:
        """Read a book in a database again, for its values and its graph."""
        with self._home.generations.lock(BOOK.name):
            if (book := self.book()) and book.in_database:
                self._table_loader(progress).refresh(book)

    def check(self) -> None:
        """Raises what a question would, if the rows cannot be reached."""
        self.answerer().inquire(CohortQuery())

    def replace(
        self, loans: "pd.DataFrame", provenance: Provenance, progress: Progress = no_progress
    ) -> LoadReport:
        """Make these loans the book. The old one serves until the new one is whole."""
        self.loader(progress).store(loans, provenance)
        return self._loaded_report(())

    def index(self, progress: Progress = no_progress) -> None:
        """Store the graph anew if other statuses count as defaults than when it was built."""
        with self._home.generations.lock(BOOK.name):
            if (book := self.book()) and not book.graph_is_current:
                if book.in_database:
                    self.refresh(progress)
                else:
                    self.loader(progress).reindex(book)

    def loader(self, progress: Progress = no_progress) -> "BookLoader":
        from core.loans.engine.graph_writing import write_graph
        from core.loans.ingest.loader import BookLoader

        return BookLoader(self._home, self._settings, write_graph, progress)

    def _table_loader(self, progress: Progress) -> "TableLoader":
        from core.loans.warehouse.loading import TableLoader

        return TableLoader(self._home, self._settings, progress)

    def _opened(self, generation: Generation) -> Answerer:
        if not (generation.path / SOURCE_FILE).exists():
            return Answerer(Book(generation, self._settings))
        from core.loans.warehouse.answering import DatabaseAnswerer
        from core.loans.warehouse.book import DatabaseBook

        return DatabaseAnswerer(DatabaseBook(generation, self._settings))

    def _loaded_report(self, lines: tuple[str, ...]) -> LoadReport:
        return LoadReport(lines=(*lines, f"The book is now: {self.holding().summary}"))

    def answerer(self) -> Answerer:
        if (opened := self._live.get()) is None:
            raise UnavailableError("No loan book is loaded. Run `munshi pull loans`.")
        return opened
