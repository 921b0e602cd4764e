"""One loaded book: a generation's files, read under the present settings."""

import datetime as dt
import hashlib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from core.datasets.loadable import Origin
from core.errors import InputError
from core.loans.model.format1 import upgraded
from core.loans.model.roles import roles
from core.loans.model.semantic import Cell, Outcomes, SemanticModel
from core.loans.settings import LoanSettings
from core.storage.generations import Generation, GenerationKind
from core.storage.scratch import ScratchFolders
from core.text.prose import counted
from core.value import Value

if TYPE_CHECKING:
    import pandas as pd

BOOK = GenerationKind("book", format=2, keep=3)
LOANS_FILE = "loans.parquet"
GRAPH_FILE = "cohorts.zip"
MASTER_FILE = "master.parquet"
"""The loans' own facts, where they came in a file apart. A month that is added needs them."""
SOURCE_FILE = "table.json"
"""Only in a book whose rows stay in a database."""


def snapshot_file(folder: Path, date: dt.date) -> Path:
    return folder / "snapshots" / f"{date}.parquet"


def outcomes_among(
    statuses: Iterable[Cell], settings: LoanSettings, aliases: Mapping[str, str]
) -> Outcomes:
    """The settings may name a status as the file does, or by what it means."""
    meanings = {said.casefold(): meant.casefold() for said, meant in aliases.items()}

    def meaning(status: str) -> str:
        return meanings.get(status.casefold(), status.casefold())

    bad = set(map(meaning, settings.default_statuses))
    good = set(map(meaning, settings.repaid_statuses)) - bad
    held = sorted(map(str, statuses))
    return Outcomes(
        defaulted=tuple(status for status in held if meaning(status) in bad),
        repaid=tuple(status for status in held if meaning(status) in good),
    )


class Provenance(Value):
    origin: Origin
    title: str
    currency: str | None
    chosen: bool = False
    """Of the sample: somebody asked for it, so the public pack does not take its place."""
    unknown_statuses: tuple[str, ...] = ()
    status_aliases: dict[str, str] = {}
    """What each of the files' statuses means: "Charged Off" for "CHGOFF"."""
    mapping: dict[str, Any] = {}
    """The mapping file's entries, which also apply to the months that are added."""


class Facts(Provenance):
    """What is known about a book without opening its rows. It is the generation's `meta`."""

    model: SemanticModel
    graph_outcomes: Outcomes
    """What the stored cohort graph counted as finished."""
    lineage: str = ""
    """Shared by a book and those made from it by adding months or indexing it again."""
    replaces: str | None = None
    """The generation that served before."""

    @classmethod
    def of(cls, generation: Generation) -> "Facts":
        meta = generation.meta
        if "model" in meta:
            return cls.model_validate(meta)
        kept = {name: value for name, value in meta.items() if name in cls.model_fields}
        return cls(**kept, model=upgraded(meta, generation.path / LOANS_FILE))

    @property
    def rows(self) -> int:
        return self.model.rows

    @property
    def as_of(self) -> str | None:
        """The last month in which anything happened, if the book dates more than its issues."""
        model = self.model
        dated = model.snapshots or model.has("last_pymnt_d") or model.has("default_d")
        return f"{model.latest:%Y-%m}" if dated and model.latest else None


class Book:
    def __init__(self, generation: Generation, settings: LoanSettings) -> None:
        self.path = generation.path
        self.loaded_at = generation.built_at
        self.facts = Facts.of(generation)
        self.settings = settings
        self.origin = self.facts.origin
        self.currency = self.facts.currency
        self.lineage = self.facts.lineage or generation.name
        stored = self.facts.model
        statuses = stored.by_name["status"].values if stored.has("status") else ()
        self.outcomes = outcomes_among(statuses, settings, self.facts.status_aliases)
        self.model = stored.but(
            outcomes=self.outcomes, fiscal_start=settings.fiscal_year_start, lender=settings.lender
        )
        self.loans_file = self.path / LOANS_FILE
        self.snapshot_files = {date: snapshot_file(self.path, date) for date in stored.snapshots}
        # Whatever is derived from a book is keyed by its name, and other outcomes change it all.
        digest = hashlib.sha256(self.outcomes.model_dump_json().encode()).hexdigest()[:6]
        self.name = generation.name if self.graph_is_current else f"{generation.name}-{digest}"
        self._looked_up: dict[str, tuple[Cell, ...]] = {}

    @property
    def in_database(self) -> bool:
        return (self.path / SOURCE_FILE).exists()

    @property
    def graph_is_current(self) -> bool:
        return self.outcomes == self.facts.graph_outcomes

    @cached_property
    def dimensions(self) -> dict[str, tuple[Cell, ...]]:
        """What has few enough values to list, with those values."""
        listed = {it.name: it.values for it in self.model.columns if it.values and not it.internal}
        return listed | {it.name: it.values for it in self.model.derived}

    @cached_property
    def menu(self) -> tuple[str, ...]:
        """The dimensions that are worth offering, those with a role first."""
        columns = [it for it in self.model.columns if it.type != "number" or it.role == "term"]
        known = [it.name for it in columns if it.role]
        derived = [it.name for it in self.model.derived if self.model.has(it.column) or it.grain]
        names = dict.fromkeys((*known, *derived, *(it.name for it in columns)))
        return tuple(name for name in names if len(self.dimensions.get(name, ())) > 1)

    @cached_property
    def source(self) -> str:
        model = self.model
        parts = [self.facts.title, counted(model.rows, model.noun)]
        if (model.has("issue_d") or model.has("year")) and (years := self.dimensions.get("year")):
            parts[1] += f" issued {years[0]}" + (f"–{years[-1]}" if len(years) > 1 else "")
        if len(model.snapshots) > 1:
            parts.append(f"{len(model.snapshots)} snapshots to {model.snapshots[-1]}")
        elif self.facts.as_of:
            parts.append(f"as of {model.snapshots[0] if model.snapshots else self.facts.as_of}")
        if self.origin == "own":
            parts.append(f"loaded {self.loaded_at[:10]}")
        return " · ".join(parts)

    def values(self, name: str) -> tuple[Cell, ...]:
        """All of a column's values, even where they are too many for the model to list."""
        if name in self.dimensions:
            return self.dimensions[name]
        if name not in self._looked_up:
            import pyarrow.parquet as pq

            column = pq.read_table(self.loans_file, columns=[name])[name]
            self._looked_up[name] = tuple(column.unique().drop_null().to_pylist())
        return self._looked_up[name]

    @cached_property
    def _frame_names(self) -> dict[str, str]:
        """A credit model knows some roles by their aliases, and nothing else by a role's name."""
        with_roles = [column.name for column in self.model.columns if column.role]
        taken = {name for role in roles().values() for name in (role.name, role.alias)}
        others = [column.name for column in self.model.columns if column.name not in taken]
        return {roles()[name].alias or name: name for name in with_roles} | {n: n for n in others}

    @property
    def columns(self) -> tuple[str, ...]:
        """The names that `frame` takes."""
        return (*self._frame_names, "finished", "defaulted")

    @contextmanager
    def with_rows(self, scratch: ScratchFolders) -> Iterator["Book"]:
        """A book whose files and `frame` can be read, as this one's can."""
        yield self

    def frame(self, columns: Sequence[str] | None = None) -> "pd.DataFrame":
        """Each loan once, as it was last seen. A missing value is NaN or NaT."""
        import pandas as pd
        import pyarrow.parquet as pq

        wanted = list(self.columns if columns is None else columns)
        if absent := [name for name in wanted if name not in self.columns]:
            raise InputError(f"The loan book has no column {', '.join(absent)}.")
        names = {
            new: old for new, old in self._frame_names.items() if new in (*wanted, "loan_status")
        }
        table = pq.read_table(self.loans_file, columns=list(names.values()))
        frame: pd.DataFrame = table.to_pandas(date_as_object=False).set_axis(list(names), axis=1)
        status = frame.get("loan_status", pd.Series("", index=range(self.model.rows)))
        outcomes = {
            "finished": status.isin(self.outcomes.finished),
            "defaulted": status.isin(self.outcomes.defaulted),
        }
        return pd.concat([frame, pd.DataFrame(outcomes)], axis=1)[wanted]
