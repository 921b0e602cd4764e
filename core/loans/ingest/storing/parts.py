"""A typed table on its way into a book, and the SQL that joins several."""

import datetime as dt
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import duckdb

from core.errors import InputError
from core.loans.model.roles import LIVE_ROLES
from core.loans.model.semantic import Column

_MEMORY = "1500MB"
_THREADS = 2
"""Each holds a row group of every column while it writes, so more would cost memory."""

Sql = duckdb.DuckDBPyConnection


@dataclass(frozen=True)
class Part:
    name: str
    query: str
    """Selects its rows."""
    columns: dict[str, Column]
    dates: tuple[dt.date, ...] = ()
    """The values of its `as_of` column."""
    dated_by_name: bool = False

    def without(self, name: str) -> "Part":
        if name not in self.columns:
            return self
        columns = {key: column for key, column in self.columns.items() if key != name}
        query = f"SELECT * EXCLUDE ({quoted(name)}) FROM ({self.query})"
        return Part(self.name, query, columns, () if name == "as_of" else self.dates)

    def has(self, role: str) -> bool:
        return role in self.columns and self.columns[role].role == role

    @property
    def is_live(self) -> bool:
        return any(map(self.has, LIVE_ROLES))


@contextmanager
def workbench(folder: Path) -> Iterator[Sql]:
    """A database that spills into `folder`, so that a load's memory does not grow with the book."""
    config: dict[str, str | bool | int | float | list[str]] = {
        "memory_limit": _MEMORY,
        "threads": _THREADS,
        "temp_directory": str(folder / "spill"),
        "autoinstall_known_extensions": False,
    }
    with duckdb.connect(config=config) as db:
        db.execute("SET enable_progress_bar = false")
        try:
            yield db
        except (duckdb.IOException, duckdb.OutOfMemoryException) as error:
            cause = str(error).partition("\n")[0]
            raise InputError(f"The book could not be written: {cause}") from None


def quoted(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def literal(value: object) -> str:
    return "'" + str(value).replace("'", "''") + "'"


def among(name: str, values: Iterable[object]) -> str:
    """A condition that is false, and not null, for a blank."""
    listed = ", ".join(map(literal, values))
    return f"coalesce({quoted(name)} IN ({listed}), false)" if listed else "false"


def rows_of(path: Path) -> str:
    return f"SELECT * FROM read_parquet({literal(path)}, hive_partitioning = false)"


def union(queries: Iterable[str]) -> str:
    return " UNION ALL BY NAME ".join(f"({query})" for query in queries)


def write(db: Sql, query: str, path: Path) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    db.execute(f"COPY ({query}) TO {literal(path)} (FORMAT parquet)")


def count(db: Sql, query: str) -> int:
    return int(db.execute(f"SELECT count(*) FROM ({query})").fetchall()[0][0])


def types_of(db: Sql, query: str) -> dict[str, str]:
    return {row[0]: row[1] for row in db.execute(f"DESCRIBE {query}").fetchall()}


def merged_columns(parts: Sequence[Part]) -> dict[str, Column]:
    """Each column as the first part describes it. One whose type differs becomes a category."""
    merged: dict[str, Column] = {}
    for column in (column for part in parts for column in part.columns.values()):
        if (first := merged.setdefault(column.name, column)) is column:
            continue
        merged[column.name] = first.but(
            type=first.type if first.type in (column.type, "id") else "category",
            words=tuple(dict.fromkeys(first.words + column.words)),
            spellings=column.spellings | first.spellings,
            codes=dict(Counter(first.codes) + Counter(column.codes)),
        )
    return merged
