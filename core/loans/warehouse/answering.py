"""Answers about a book in a database: wholly from the graph, with its age, or else current."""

import io
import re
from collections.abc import Collection
from datetime import date
from functools import cached_property
from typing import Any

from babel.dates import format_timedelta

from core.answer import Answer
from core.loans.answers.answering import Answerer
from core.loans.engine.graph_reading import CohortGraph
from core.loans.engine.graph_writing import write_graph
from core.loans.engine.inquiry import Inquiry
from core.loans.engine.results import CohortData
from core.loans.warehouse.book import DatabaseBook
from core.loans.warehouse.connection import NeedsRefresh, Warehouse
from core.loans.warehouse.store import (
    DatabaseStore,
    reporting_dates,
    require_one_row_a_loan,
    require_same_shape,
    run_plain,
)
from core.query import CohortQuery
from core.storage.schema import now

_MOST_DATES = 400
_QUANTILES = re.compile(r"\b(?:MEDIAN|QUANTILE_CONT)\(")
_APPROXIMATE = "Medians and percentiles are approximate: the book is too large for exact ones."
_ROW_NUMBERS = "The table has no loan id, so a row's number holds for this answer only."


class _NeedsRows(Exception):
    """The graph does not hold all that the question needs."""


class _NoRows:
    name = "the graph"

    def table(self, snapshot: date | None, columns: Collection[str]) -> str:
        raise _NeedsRows

    def run(self, statement: str) -> list[tuple[Any, ...]]:
        raise _NeedsRows


class _SqlAnswerer(Answerer):
    """For one question. No figure is from the graph, so that all are of the same moment."""

    store: DatabaseStore

    def __init__(self, book: DatabaseBook, store: DatabaseStore) -> None:
        super().__init__(book, store)
        self._inquiries: list[Inquiry] = []

    def inquire(self, query: CohortQuery) -> Inquiry:
        self._inquiries.append(Inquiry(self.book, self.store, None, query))
        return self._inquiries[-1]

    def answer(self, query: CohortQuery) -> Answer:
        answer, model = super().answer(query), self.book.model
        ran = [sql for inquiry in self._inquiries for sql in inquiry.fetcher.statements]
        if self.store.translator.approximate and any(map(_QUANTILES.search, ran)):
            answer = answer.but(notes=(_APPROXIMATE, *answer.notes))
        if isinstance(data := answer.data, CohortData):
            if data.rows and query.listing and "row" in data.rows[0].key:
                answer = answer.but(notes=(*answer.notes, _ROW_NUMBERS), items=())
            if data.statement:
                shown = ";\n\n".join(map(self.store.shown, data.statement.split(";\n\n")))
                answer = answer.but(detail=shown, data=data.but(statement=shown))
        dated = [f"latest reporting date {day}" for day in model.snapshots[-1:]]
        source = " · ".join([self.book.facts.title, *dated, f"queried {now():%Y-%m-%d %H:%M} UTC"])
        return answer.but(
            source=source, sequel=tuple(it.but(source=source) for it in answer.sequel)
        )


class DatabaseAnswerer(Answerer):
    book: DatabaseBook

    def __init__(self, book: DatabaseBook) -> None:
        super().__init__(book, _NoRows())
        self._dated = book
        """With the reporting dates that the table was last seen to hold."""

    @cached_property
    def graph(self) -> CohortGraph:
        if self.book.graph_is_current:
            return CohortGraph(self.book)
        warehouse = self.book.connect(self.book.limits.book_load_seconds)
        write_graph(self.book, built := io.BytesIO(), store=self._store(self.book, warehouse))
        return CohortGraph(self.book, built)

    def answer(self, query: CohortQuery) -> Answer:
        return self._from_graph(query) or self._current().answer(query)

    def inquire(self, query: CohortQuery) -> Inquiry:
        return self._current().inquire(query)

    @cached_property
    def _precomputed(self) -> Answerer:
        return Answerer(self.book, _NoRows())

    @cached_property
    def _warehouse(self) -> Warehouse:
        return self.book.connect(self.book.limits.book_query_seconds)

    def _from_graph(self, query: CohortQuery) -> Answer | None:
        try:
            answer = self._precomputed.answer(query)
        except _NeedsRows:
            return None
        if answer.status != "answered":
            return None  # the table may have gained what the graph lacks
        age = format_timedelta(now() - self.book.read_at, granularity="minute", locale="en")
        note = (
            f"From the cohort graph, which is {age} old: it was refreshed from the database on "
            f"{self.book.read_at:%Y-%m-%d at %H:%M} UTC."
        )
        return answer.but(notes=(note, *answer.notes))

    def _current(self) -> _SqlAnswerer:
        require_same_shape(self._warehouse, self.book.table)
        if self.book.model.snapshots:
            self._dated = self._with_new_dates(self._dated)
        return _SqlAnswerer(self._dated, self._store(self._dated, self._warehouse))

    def _with_new_dates(self, book: DatabaseBook) -> DatabaseBook:
        """A month that has just arrived is the latest at once, and does not wait for a refresh."""
        table, known = book.table, book.model.snapshots
        ends = f"SELECT MIN(as_of), MAX(as_of) FROM ({table.typed(['as_of'])}) AS book"
        if run_plain(self._warehouse, ends) == [(known[0], known[-1])]:
            return book
        dates = list(filter(None, reporting_dates(self._warehouse, table, _MOST_DATES)))
        if not 0 < len(dates) <= (_MOST_DATES if table.last_seen else 1):
            raise NeedsRefresh("other reporting dates than when it was last read")
        if (added := [day for day in dates if day not in known]) and book.model.has("loan_id"):
            require_one_row_a_loan(self._warehouse, table, added)
        return book.on_dates(dates)

    def _store(self, book: DatabaseBook, warehouse: Warehouse) -> DatabaseStore:
        return DatabaseStore(warehouse, book.table, book.model, book.limits.book_exact_loans)
