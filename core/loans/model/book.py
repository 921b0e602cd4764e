"""One loaded loan book: a generation's files, read under the present default statuses."""

import hashlib
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from core.datasets.loadable import Origin
from core.errors import InputError
from core.loans.model.vocabulary import BookVocabulary
from core.loans.settings import LoanSettings
from core.query import Scalar
from core.storage.generations import Generation, GenerationKind
from core.text.prose import counted
from core.value import Value

if TYPE_CHECKING:
    import pandas as pd

BOOK = GenerationKind("book", format=1)
LOANS_FILE = "loans.parquet"
GRAPH_FILE = "cohorts.zip"


class Outcomes(Value):
    """Which of a book's statuses end a loan, and how."""

    defaulted: tuple[str, ...]
    repaid: tuple[str, ...]

    @classmethod
    def among(
        cls, statuses: Iterable[Scalar], settings: LoanSettings, aliases: Mapping[str, str]
    ) -> "Outcomes":
        """The settings may name a status as the book does, or as its file did."""
        meant = {said.casefold(): status.casefold() for said, status in aliases.items()}

        def named(names: tuple[str, ...]) -> set[str]:
            return {meant.get(name.casefold(), name.casefold()) for name in names}

        bad = named(settings.default_statuses)
        good = named(settings.repaid_statuses) - bad
        held = sorted(map(str, statuses))
        return cls(
            defaulted=tuple(status for status in held if status.casefold() in bad),
            repaid=tuple(status for status in held if status.casefold() in good),
        )

    @property
    def finished(self) -> tuple[str, ...]:
        return self.defaulted + self.repaid


class Provenance(Value):
    origin: Origin
    title: str
    currency: str | None
    unknown_statuses: tuple[str, ...] = ()
    status_aliases: dict[str, str] = {}
    """What the files called each status."""


class Facts(Provenance):
    """What is known about a book without opening its rows. It is the generation's `meta`."""

    rows: int
    columns: tuple[str, ...]
    numbers: tuple[str, ...]
    dimensions: dict[str, tuple[Scalar, ...]]
    """Each one's values, in their natural order."""
    as_of: str | None
    """The last month in which anything happened, if the book dates its payments or defaults."""
    graph_outcomes: Outcomes
    """What the stored cohort graph counted as finished."""


class Book:
    def __init__(self, generation: Generation, settings: LoanSettings) -> None:
        self.path = generation.path
        self.loaded_at = generation.built_at
        self.facts = Facts.model_validate(generation.meta)
        self.settings = settings
        self.origin = self.facts.origin
        self.currency = self.facts.currency
        self.dimensions = self.facts.dimensions
        self.columns = (*self.facts.columns, "finished", "defaulted")
        statuses = self.dimensions.get("status", ())
        self.outcomes = Outcomes.among(statuses, settings, self.facts.status_aliases)
        # Whatever is derived from a book is keyed by its name, and other outcomes change it all.
        digest = hashlib.sha256(self.outcomes.model_dump_json().encode()).hexdigest()[:6]
        self.name = generation.name if self.graph_is_current else f"{generation.name}-{digest}"

    @property
    def graph_is_current(self) -> bool:
        return self.outcomes == self.facts.graph_outcomes

    @cached_property
    def source(self) -> str:
        parts = [self.facts.title, counted(self.facts.rows, "loan")]
        if years := self.dimensions.get("year"):
            parts[1] += f" issued {years[0]}" + (f"–{years[-1]}" if len(years) > 1 else "")
        if self.facts.as_of:
            parts.append(f"as of {self.facts.as_of}")
        if self.origin == "own":
            parts.append(f"loaded {self.loaded_at[:10]}")
        return " · ".join(parts)

    @cached_property
    def vocabulary(self) -> BookVocabulary:
        return BookVocabulary(
            book=self.name,
            dimensions=self.dimensions,
            numbers=self.facts.numbers,
            currency=self.currency,
        )

    def frame(self, columns: Sequence[str] | None = None) -> "pd.DataFrame":
        """The loans, in the order they were loaded. A missing value is NaN or NaT."""
        import pandas as pd
        import pyarrow.parquet as pq

        wanted = list(self.columns if columns is None else columns)
        if absent := [name for name in wanted if name not in self.columns]:
            raise InputError(f"The loan book has no column {', '.join(absent)}.")
        stored = [name for name in self.facts.columns if name in (*wanted, "loan_status")]
        table = pq.read_table(self.path / LOANS_FILE, columns=stored)
        frame: pd.DataFrame = table.to_pandas(date_as_object=False)
        status = frame.get("loan_status", pd.Series("", index=range(self.facts.rows)))
        frame["finished"] = status.isin(self.outcomes.finished)
        frame["defaulted"] = status.isin(self.outcomes.defaulted)
        return frame[wanted]
