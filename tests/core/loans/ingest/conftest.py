import shutil
from contextlib import closing
from dataclasses import dataclass
from functools import cached_property

import pandas as pd
import pytest

from core.datasets.loadable import no_progress
from core.loans.ingest.loader import BookLoader
from core.loans.model.book import BOOK, Book
from core.loans.settings import LoanSettings
from core.settings import HomeSettings
from core.storage.home import Home


@dataclass
class Loaded:
    book: Book
    lines: tuple

    def __post_init__(self):
        self.model = self.book.model
        self.report = "\n".join(self.lines)
        self.loans = pd.read_parquet(self.book.loans_file)

    def values(self, name):
        """Plain values, with None for a blank and a date as ISO text."""
        held = self.loans[name].astype(object).where(self.loans[name].notna(), None)
        return [it.isoformat() if hasattr(it, "isoformat") else it for it in held]

    @property
    def meanings(self):
        return [self.book.facts.status_aliases.get(it, it) for it in self.values("status")]

    @cached_property
    def panel(self):
        return pd.concat(map(pd.read_parquet, self.book.snapshot_files.values()), ignore_index=True)


@pytest.fixture(scope="session")
def loader(tmp_path_factory):
    """It writes no cohort graph, which these tests do not read."""
    with closing(Home(HomeSettings(home=tmp_path_factory.mktemp("ingest")))) as home:
        yield BookLoader(home, LoanSettings(), lambda *_: None, no_progress)


@pytest.fixture
def drafts(loader):
    shutil.rmtree(folder := loader.home.path / "mappings", ignore_errors=True)
    return folder


@pytest.fixture
def read(loader, drafts, tmp_path):
    """Load paths, text or bytes, or a dict of those by file name. `mapping` is a file's text."""

    def read(*files, mapping=None, add=False):
        paths = []
        for number, file in enumerate(files):
            named = file if isinstance(file, dict) else {f"book{number}.csv": file}
            for name, content in named.items():
                paths.append(content)
                if isinstance(content, str | bytes):
                    paths[-1] = tmp_path / name
                    paths[-1].write_bytes(content.encode() if isinstance(content, str) else content)
        if mapping is not None:
            paths.append(tmp_path / "mapping.yml")
            paths[-1].write_text(mapping)
        lines = loader.load(paths, add=add)
        return Loaded(Book(loader.home.generations.current(BOOK), loader.settings), lines)

    return read


@pytest.fixture
def column(read):
    """The values that one column's cells are read as, in a book of loans."""

    def column(heading, cells, name, *, mapping=None):
        rows = [f'"{heading}",loan_status', *(f'"{cell}",Paid' for cell in cells)]
        return read("\n".join(rows), mapping=mapping).values(name)

    return column
