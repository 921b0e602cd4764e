"""A loaded book whose rows are in a database. Opening it asks the database nothing."""

import copy
import hashlib
import json
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import date, datetime
from functools import cached_property
from pathlib import Path

import sqlalchemy as sa

from core.errors import UnavailableError
from core.loans.model.book import LOANS_FILE, SOURCE_FILE, Book, snapshot_file
from core.loans.model.semantic import Cell
from core.loans.settings import LoanSettings
from core.loans.warehouse.address import with_secrets
from core.loans.warehouse.connection import Warehouse
from core.loans.warehouse.settings import WarehouseSettings
from core.loans.warehouse.source import TableSource
from core.storage.generations import Generation
from core.storage.scratch import ScratchFolders

VALUES_FILE = "values.json"
_MOST_SAMPLED_MONTHS = 12
"""A sample of a longer history has fewer loans, so that its rows are bounded too."""


class DatabaseBook(Book):
    def __init__(self, generation: Generation, settings: LoanSettings) -> None:
        super().__init__(generation, settings)
        self.limits = WarehouseSettings()
        self.read_at = datetime.fromisoformat(self.loaded_at)
        try:
            self.table = TableSource.model_validate_json((self.path / SOURCE_FILE).read_bytes())
            self._values = json.loads((self.path / VALUES_FILE).read_bytes())
        except (OSError, ValueError) as error:
            raise UnavailableError(
                "The stored loan book is damaged, or of a newer Munshi. Load it again."
            ) from error
        # A credit model is trained for each name: so once a month, and not at every refresh.
        digest = hashlib.sha256(self.outcomes.model_dump_json().encode()).hexdigest()[:6]
        self.name = f"{self.lineage}-{self.model.latest or date.min:%Y%m}-{digest}"

    @cached_property
    def source(self) -> str:
        described = super().source.rpartition(" · ")[0]
        return f"{described} · read {self.read_at:%Y-%m-%d %H:%M} UTC"

    def values(self, name: str) -> tuple[Cell, ...]:
        """Ids stay in the database."""
        return self.dimensions.get(name) or tuple(self._values.get(name, ()))

    def connect(self, seconds: float) -> Warehouse:
        return Warehouse(with_secrets(sa.make_url(self.table.url), self.limits), seconds)

    def on_dates(self, dates: Sequence[date]) -> "DatabaseBook":
        """The same book, now that the table holds these reporting dates."""
        moved = copy.copy(self)
        moved.model = self.model.but(snapshots=tuple(dates), latest=dates[-1])
        return moved

    @contextmanager
    def with_rows(self, scratch: ScratchFolders) -> Iterator[Book]:
        """Some of the loans, with their histories. They are deleted afterwards."""
        with scratch.folder() as folder:
            yield self._sample(folder)

    def _sample(self, folder: Path) -> Book:
        import pyarrow.compute as pc
        import pyarrow.parquet as pq

        from core.loans.warehouse.sampling import write_loans

        warehouse, model = self.connect(self.limits.book_load_seconds), self.model
        months = max(len(model.snapshots), _MOST_SAMPLED_MONTHS)
        most = self.limits.book_sample * _MOST_SAMPLED_MONTHS // months
        rows = write_loans(warehouse, self.table, model, folder / LOANS_FILE, most=most)
        history = folder / ("history" if self.table.last_seen else LOANS_FILE)
        if self.table.last_seen:
            write_loans(warehouse, self.table, model, history, most=most, months=True)
        for day in model.snapshots:
            (path := snapshot_file(folder, day)).parent.mkdir(exist_ok=True)
            pq.write_table(pq.read_table(history, filters=pc.field("as_of") == day), path)
        facts = self.facts.but(model=self.facts.model.but(rows=rows))
        if model.rows > most:
            facts = facts.but(title=f"{facts.title}, a sample of its {model.rows:,} {model.noun}s")
        meta = facts.model_dump(mode="json")
        book = Book(Generation(self.name, folder, self.loaded_at, meta), self.settings)
        book.name = self.name
        return book
