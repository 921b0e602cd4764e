"""Builds a book from files or a frame, in a new generation. The old book serves meanwhile."""

import shlex
import shutil
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from core.datasets.loadable import Progress
from core.errors import InputError
from core.loans.ingest.columns.statuses import status_doubts
from core.loans.ingest.frames import frame_part
from core.loans.ingest.importing import Importer
from core.loans.ingest.source.mapping import (
    SUFFIXES,
    Ambiguous,
    Mapping,
    OpenQuestion,
    draft_mapping,
    read_mapping,
)
from core.loans.ingest.source.report import summarised
from core.loans.ingest.storing.completing import completed
from core.loans.ingest.storing.parts import Sql, rows_of, workbench
from core.loans.ingest.storing.reconciling import reconciliation, totals_in_words
from core.loans.ingest.storing.snapshots import link
from core.loans.ingest.storing.store import BookWriter
from core.loans.model.book import BOOK, GRAPH_FILE, LOANS_FILE, Book, Facts, Provenance
from core.loans.model.offer import Totals
from core.loans.settings import LoanSettings
from core.storage.generations import MANIFEST, Generation, GenerationKind
from core.storage.home import Home
from core.text.prose import listed

WriteGraph = Callable[[Book, Path, Progress], object]


class Unsettled(InputError):
    """The files leave something open."""

    def __init__(self, name: str, doubts: tuple[OpenQuestion, ...], header: list[str]) -> None:
        questions = "; ".join(dict.fromkeys(doubt.question for doubt in doubts))
        super().__init__(f"{name} was not loaded: {questions}.")
        self.doubts, self.header = doubts, header


@dataclass(frozen=True)
class BuiltBook:
    generation: Generation
    reading: tuple[str, ...]
    """How the files were understood."""
    totals: Totals
    header: tuple[str, ...]


@dataclass(frozen=True)
class BookLoader:
    home: Home
    settings: LoanSettings
    write_graph: WriteGraph
    progress: Progress

    def load(self, paths: Sequence[Path], *, add: bool = False) -> tuple[str, ...]:
        """What is ambiguous is refused, with a mapping file drafted to settle it."""
        data, mapping = split_paths(paths)

        def way_to_settle(doubts: tuple[OpenQuestion, ...], header: Sequence[str]) -> str:
            stem = data[0].resolve().name.partition(".")[0] or "loans"
            draft = draft_mapping(self.home.path / "mappings", stem, mapping, doubts, list(header))
            words = ["munshi", "load", "loans", *["--add"] * add, *map(str, data), str(draft)]
            return f"Fill in the mapping file {draft} and run: {shlex.join(words)}"

        try:
            built = self.build(data, mapping, add=add)
        except Unsettled as unsure:
            raise InputError(f"{unsure} {way_to_settle(unsure.doubts, unsure.header)}") from None
        lines = (*built.reading, *totals_in_words(built.totals))
        if unknown := built.generation.meta["unknown_statuses"]:
            advice = way_to_settle(status_doubts(unknown), built.header)
            return (*lines, f"Default rates leave those loans out. {advice}")
        return lines

    def build(
        self, paths: Sequence[Path], mapping: Mapping, *, add: bool, kind: GenerationKind = BOOK
    ) -> BuiltBook:
        """A book of any other kind than BOOK is built, and does not serve."""
        with self.home.generations.lock(kind.name), self.home.generations.lock(BOOK.name):
            base = self.base() if add else None
            if add and base is None:
                raise InputError(
                    "There is no book of your files with a reporting date to add to. Load the "
                    "first month without --add."
                )
            if base:
                mapping = mapping.over(Mapping.model_validate(base.facts.mapping))
            with self._draft(kind) as (draft, db, work):
                importer = Importer(db, work, mapping, self.settings, self.progress, base)
                try:
                    parts, provenance = importer.read(paths)
                    writer = BookWriter(
                        db, draft.path, provenance, self.settings, self.progress, base
                    )
                    facts = writer.write(parts)
                except Ambiguous as unsure:
                    raise Unsettled(importer.reading, unsure.doubts, importer.header) from None
                book = self._finish(draft, facts)
                lines = [*summarised(importer.reports), *importer.lines, *writer.lines]
                if facts.model.has("status"):
                    counts = db.execute(
                        f"SELECT status, count(*) FROM ({rows_of(draft.path / LOANS_FILE)}) "
                        "WHERE status IS NOT NULL GROUP BY ALL ORDER BY 2 DESC, 1"
                    ).fetchall()
                    lines += importer.statuses.described(dict(counts), facts.unknown_statuses)
                dates = {date for part in parts for date in part.dates}
                if again := sorted(dates.intersection(base.model.snapshots if base else ())):
                    lines.append(f"It replaces the snapshot of {listed([*map(str, again)])}.")
                totals = reconciliation(db, book, dates)
        return BuiltBook(draft, tuple(lines), totals, tuple(importer.header))

    def store(
        self, loans: pd.DataFrame, provenance: Provenance, headings: dict[str, str] | None = None
    ) -> None:
        """Make the book of loans that are already typed."""
        with self._draft() as (draft, db, work):
            part = completed(db, frame_part(loans, work / "frame.parquet", headings or {}))
            writer = BookWriter(db, draft.path, provenance, self.settings, self.progress)
            self._finish(draft, writer.write([part]))

    def reindex(self, book: Book) -> None:
        """The same rows, with a graph of the outcomes that the settings now give."""
        with self.home.generations.build(BOOK) as draft:
            for path in book.path.rglob("*"):
                if path.is_file() and path.name not in (MANIFEST, GRAPH_FILE):
                    link(path, draft.path / path.relative_to(book.path))
            self._finish(draft, book.facts.but(graph_outcomes=book.outcomes, lineage=book.lineage))

    def can_add(self) -> bool:
        return self.base() is not None

    def previous(self) -> str | None:
        """The book that the serving one replaced, if it is still kept."""
        generations = self.home.generations
        name = current.meta.get("replaces") if (current := generations.current(BOOK)) else None
        return name if name in [it.name for it in generations.history(BOOK)] else None

    def put_back(self, serving: str | None = None) -> None:
        """With `serving`, only if that book still serves, so that a second click does nothing."""
        with self.home.generations.lock(BOOK.name):
            if serving and serving != self.home.generations.current_name(BOOK):
                raise InputError("The book has changed since. /munshi book shows what serves.")
            if (previous := self.previous()) is None:
                raise InputError("No earlier book is kept. Load it again, or restore a backup.")
            self.home.generations.switch(BOOK, previous)

    def base(self) -> Book | None:
        """The serving book, if a month can be added to it."""
        current = self.home.generations.current(BOOK)
        book = Book(current, self.settings) if current else None
        own = book and book.origin == "own" and not book.in_database
        return book if book and own and book.model.snapshots else None

    @contextmanager
    def _draft(self, kind: GenerationKind = BOOK) -> Iterator[tuple[Generation, Sql, Path]]:
        with self.home.generations.build(kind, switch=kind == BOOK) as draft:
            (work := draft.path / "work").mkdir()
            with workbench(work) as db:
                yield draft, db, work
            shutil.rmtree(work)

    def _finish(self, draft: Generation, facts: Facts) -> Book:
        facts = facts.but(replaces=facts.replaces or self.home.generations.current_name(BOOK))
        draft.meta.update(facts.model_dump(mode="json"))
        book = Book(draft, self.settings)
        self.write_graph(book, draft.path / GRAPH_FILE, self.progress)
        return book


def split_paths(paths: Sequence[Path]) -> tuple[list[Path], Mapping]:
    """The files of rows, and the mapping among them."""
    mappings = [path for path in paths if path.suffix.lower() in SUFFIXES]
    data = [path for path in paths if path not in mappings]
    if len(mappings) > 1 or not data:
        raise InputError("Give one or more loan files or folders, and at most one mapping file.")
    return data, read_mapping(mappings[0]) if mappings else Mapping()
