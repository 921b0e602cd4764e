"""Where a book's rows live. The engine knows only `RowStore`, and writes one dialect of SQL."""

import threading
from collections.abc import Collection
from datetime import date
from typing import TYPE_CHECKING, Any, Protocol

from core.errors import UnavailableError
from core.loans.engine.refusals import Unanswerable
from core.loans.model.book import Book
from core.loans.model.measures import catalogue
from core.loans.model.sql import ROW_NUMBER, literal, names_in, quoted

if TYPE_CHECKING:
    import duckdb

COPIED_FROM_ROWS = 100_000
"""A smaller book is read from its file as quickly as from memory."""
_MOST_COPIED_DIMENSIONS = 32
_COPIED_SNAPSHOTS = 2
_MOST_COPIES = 7
_MUCH_USED = {
    *("issue_d", "fico", "revol_util", "outstanding", "overdue", "provision", "dpd"),
    *("demand", "collection", "live", "npa", "ntc", "dpd_bucket", "next_bucket"),
}
_SORTED_BY = ("state", "grade", "purpose")
_RANGED = ("annual_inc", "loan_amnt", "dti", "int_rate")
_TAIL = 0.025


class RowStore(Protocol):
    name: str
    """As in "This SQL ran in DuckDB"."""

    def table(self, snapshot: date | None, columns: Collection[str]) -> str:
        """A relation with these columns: a snapshot's rows, or with None each loan once."""

    def run(self, statement: str) -> list[tuple[Any, ...]]:
        """The statement is in DuckDB's dialect."""


class ParquetStore:
    """DuckDB over the book's files.

    A file's first question is answered from it, so that a one-off command stays quick. The second
    copies its much-used columns into memory, with dimensions as one-byte codes. Of the older
    snapshots, only a few are copied: those read twice running, which a trend's are not.
    """

    name = "DuckDB"

    def __init__(self, book: Book, *, copied_from: int = COPIED_FROM_ROWS) -> None:
        self._book = book
        self._model = model = book.model
        self._db: duckdb.DuckDBPyConnection | None = None
        self._lock = threading.RLock()
        self._relations: set[str] = set()
        self._kept = {None, *model.snapshots[-_COPIED_SNAPSHOTS:]}
        self._last_read: date | None = None
        self._copied = self._much_used() if model.rows >= copied_from else set()
        segments = catalogue(model).segments
        outcomes = (name for name in ("finished", "defaulted") if name in segments)
        self._flags = {f"_{name}": segments[name].where for name in outcomes}
        self._in_default = segments.get("in_default") if self._copied else None
        self._copied_in_default: set[str] = set()

    def table(self, snapshot: date | None, columns: Collection[str]) -> str:
        view = f"snapshot_{snapshot:%Y_%m_%d}" if snapshot else "loans"
        copy = f"{view}_in_memory"
        if snapshot == self._last_read and len(self._kept) < _MOST_COPIES:
            self._kept.add(snapshot)
        self._last_read = snapshot
        fits = bool(self._copied) and snapshot in self._kept and self._copied.issuperset(columns)
        if fits and copy in self._relations:
            return copy
        with self._lock:
            if view not in self._relations:
                self._create("VIEW", view, self._file(snapshot))
                return view
            if fits and copy not in self._relations:
                self._create("TABLE", copy, self._compact(view, clustered=snapshot is None))
        return copy if fits else view

    def run(self, statement: str) -> list[tuple[Any, ...]]:
        if "FROM loans_in_memory" in statement and " JOIN " not in statement:
            for flag, condition in self._flags.items():
                statement = statement.replace(condition, flag)
        return self._execute(self._over_defaults(statement))

    def _over_defaults(self, statement: str) -> str:
        """The loans in default are few, so recovery's questions read a copy of those alone."""
        where = self._in_default.where if self._in_default else ""
        head, source, rest = statement.partition("\nFROM loans\nWHERE ")
        conditions = (line.removeprefix("  AND ") for line in rest.split("\n"))
        if not (where and source) or statement.count("SELECT") > 1 or where not in conditions:
            return statement
        with self._lock:
            names = self._copied_in_default | names_in(statement)
            if names != self._copied_in_default:
                picked = ", ".join(map(quoted, sorted(names)))
                rows = f"SELECT {picked} FROM loans WHERE {where}"
                self._create("OR REPLACE TABLE", "loans_in_default", rows)
                self._copied_in_default = names
        return f"{head}\nFROM loans_in_default\nWHERE {rest}"

    def _execute(self, statement: str) -> list[tuple[Any, ...]]:
        import duckdb  # an answer from the graph does without it

        try:
            with self._connection().cursor() as cursor:  # threads cannot share a connection
                return cursor.execute(statement).fetchall()
        except duckdb.OutOfRangeException as error:
            raise Unanswerable("Those figures are too large to work with.") from error
        except (duckdb.IOException, duckdb.InvalidInputException) as error:
            raise UnavailableError(
                "The stored loan book cannot be read. Load it again, or restore a backup."
            ) from error

    def _connection(self) -> "duckdb.DuckDBPyConnection":
        if self._db is None:
            import duckdb

            with self._lock:
                if self._db is None:
                    db = duckdb.connect(
                        config={"autoinstall_known_extensions": False, "temp_directory": ""}
                    )
                    db.execute("SET enable_progress_bar = false")
                    db.execute("SET GLOBAL perfect_ht_threshold = 16")
                    self._db = db
        return self._db

    def _create(self, kind: str, name: str, rows: str) -> None:
        self._execute(f"CREATE {kind} {name} AS {rows}")
        self._relations.add(name)

    def _file(self, snapshot: date | None) -> str:
        path = self._book.snapshot_files[snapshot] if snapshot else self._book.loans_file
        rows = f"read_parquet({literal(str(path))}, hive_partitioning = false)"
        return f"SELECT *, file_row_number + 1 AS {ROW_NUMBER} FROM {rows}"

    def _much_used(self) -> set[str]:
        columns = self._model.columns
        measures = (it for it in catalogue(self._model).measures.values() if it.graph)
        measured = names_in(" ".join(it.sum + it.mean + it.over + it.where for it in measures))
        listed = sorted((it for it in columns if it.values), key=lambda it: it.role is None)
        dimensions = {it.name for it in listed[:_MOST_COPIED_DIMENSIONS]}
        return (measured | dimensions | _MUCH_USED) & self._model.by_name.keys()

    def _compact(self, view: str, *, clustered: bool) -> str:
        """Sorted, most of the table can be passed over when a question filters on those columns."""
        picked = [f"{condition} AS {flag}" for flag, condition in self._flags.items()]
        for name in map(quoted, sorted(self._copied)):
            column = self._model.by_name[name[1:-1]]
            if column.values and isinstance(column.values[0], str):
                # An earlier snapshot may hold values that the model does not list.
                found = self._execute(f"SELECT DISTINCT {name} FROM {view} WHERE {name} NOT NULL")
                values = ", ".join(map(literal, sorted({*column.values, *(it for (it,) in found)})))
                picked.append(f"{name}::ENUM({values}) AS {name}")
            else:
                picked.append(name)
        order = [*self._in_a_tail(view), *self._held(_SORTED_BY)] if clustered else []
        order = order or self._held(("live",))  # a snapshot's balances are of its live loans
        rows = f"SELECT {', '.join(picked)} FROM {view}"
        return f"SELECT * FROM ({rows}) ORDER BY {', '.join(order)}" if order else rows

    def _in_a_tail(self, view: str) -> list[str]:
        """Sorts extreme loans apart, so that a range such as "income over 200k" skips the rest."""
        outside = []
        for name in self._held(_RANGED):
            quantiles = f"approx_quantile({name}, [{_TAIL}, {1 - _TAIL}])"
            ((ends,),) = self._execute(f"SELECT {quantiles} FROM {view}")
            outside += [f"{name} NOT BETWEEN {ends[0]!r} AND {ends[1]!r}"] if ends else []
        return [f"coalesce({' OR '.join(outside)}, false)"] if outside else []

    def _held(self, roles: Collection[str]) -> list[str]:
        return [quoted(name) for name in roles if name in self._copied and self._model.has(name)]
