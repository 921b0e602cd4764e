"""Any slice of a book: DuckDB, in memory, over its Parquet file."""

import threading
from collections.abc import Iterable, Mapping

import duckdb

from core.errors import UnavailableError
from core.loans.engine.results import Figures
from core.loans.engine.selection import Selection, Unanswerable
from core.loans.model.book import LOANS_FILE, Book
from core.loans.model.fixed_measures import AVERAGED, Measures
from core.query import Scalar

MAX_COHORTS = 50_000
_COMMON_RANGES = (*AVERAGED.values(), "fico", "revol_util")
_COMMON_FILTERS = ("state", "grade", "purpose")
"""Sorted by these, most of the table can be passed over when a question filters on them."""
_TAIL = 0.025


class Slices:
    """The first question is answered from the file, so that a one-off command stays quick.

    The second copies the much-used columns into memory, with dimensions as one-byte codes.
    """

    def __init__(self, book: Book, measures: Measures) -> None:
        self._book = book
        self._measures = measures
        self._db = duckdb.connect(
            config={"autoinstall_known_extensions": False, "temp_directory": ""}
        )
        self._run("SET enable_progress_bar = false", "SET GLOBAL perfect_ht_threshold = 16")
        self._run(f"CREATE VIEW loans AS {self._view()}")
        self._ranged = [name for name in _COMMON_RANGES if name in book.facts.numbers]
        self._asked = False
        self._resident = False
        self._copying = threading.Lock()

    def aggregate(
        self,
        selection: Selection,
        figures: Mapping[str, str],
        *,
        also_by: Mapping[str, str] | None = None,
    ) -> tuple[list[Figures], str]:
        """A row for each cohort that has loans, and the SQL. `also_by` groups by expressions."""
        keys = {name: _name(name) for name in selection.group_by} | dict(also_by or {})
        columns = [
            sql if sql == _name(name) else f"{sql} AS {name}"
            for name, sql in (keys | dict(figures)).items()
        ]
        table = "loans" if also_by else self._table_for(selection)
        lines = ["SELECT " + ",\n       ".join(columns), f"FROM {table}"]
        if conditions := _conditions(selection):
            lines.append("WHERE " + "\n  AND ".join(conditions))
        lines.append(f"GROUP BY {', '.join(keys.values())}" if keys else "HAVING count(*) > 0")
        statement = "\n".join(lines)
        most = MAX_COHORTS * (10 if also_by else 1)
        rows = self._run(f"{statement} LIMIT {most + 1}")
        if len(rows) > most:
            reason = f"That makes over {MAX_COHORTS:,} cohorts. Add a filter or drop a dimension."
            raise Unanswerable("unsupported", reason)
        names = [*keys, *figures]
        return [dict(zip(names, row, strict=True)) for row in rows], statement

    def _table_for(self, selection: Selection) -> str:
        first, self._asked = not self._asked, True
        held = (*self._ranged, *self._book.dimensions)
        if first or any(bound.column not in held for bound in selection.bounds):
            return "loans"
        with self._copying:
            if not self._resident:
                self._run(f"CREATE TABLE loans_in_memory AS {self._compact()}")
                self._resident = True
        return "loans_in_memory"

    def _view(self) -> str:
        outcomes = self._book.outcomes
        flags = [
            f"coalesce(status IN ({_literals(statuses)}), false)::INTEGER AS {name}"
            if statuses
            else f"0 AS {name}"
            for name, statuses in (
                ("finished", outcomes.finished),
                ("defaulted", outcomes.defaulted),
            )
        ]
        path = _literals([str(self._book.path / LOANS_FILE)])
        stored = (
            f"SELECT *, {', '.join(flags)} FROM read_parquet({path}, hive_partitioning = false)"
        )
        terms = [f"{sql} AS {name}" for name, sql in self._measures.per_loan().items()]
        return f"SELECT {', '.join(['*', *terms])} FROM ({stored})"

    def _compact(self) -> str:
        coded = [
            _name(name)
            if isinstance(values[0], int)
            else f"{_name(name)}::ENUM({_literals(values)}) AS {_name(name)}"
            for name, values in self._book.dimensions.items()
        ]
        terms = self._measures.per_loan()
        columns = ", ".join([*coded, *self._ranged, "finished", "defaulted", *terms])
        clustered = [
            *self._in_a_tail(),
            *(n for n in _COMMON_FILTERS if n in self._book.dimensions),
        ]
        order = f" ORDER BY {', '.join(clustered)}" if clustered else ""
        return f"SELECT * FROM (SELECT {columns} FROM loans){order}"

    def _in_a_tail(self) -> list[str]:
        """Sorts extreme loans apart, so that a range such as "income over 200k" skips the rest."""
        if not self._ranged:
            return []
        quantiles = (f"approx_quantile({name}, [{_TAIL}, {1 - _TAIL}])" for name in self._ranged)
        (ends,) = self._run(f"SELECT {', '.join(quantiles)} FROM loans")
        outside = [
            f"{name} NOT BETWEEN {pair[0]!r} AND {pair[1]!r}"
            for name, pair in zip(self._ranged, ends, strict=True)
            if isinstance(pair, list)
        ]
        return [f"coalesce({' OR '.join(outside)}, false)"] if outside else []

    def _run(self, *statements: str) -> list[tuple[object, ...]]:
        try:
            with self._db.cursor() as cursor:  # one each, as threads cannot share a connection
                for statement in statements:
                    cursor.execute(statement)
                return cursor.fetchall()
        except (duckdb.IOException, duckdb.InvalidInputException) as error:
            raise UnavailableError(
                "The stored loan book cannot be read. Load it again, or restore a backup."
            ) from error


def _conditions(selection: Selection) -> list[str]:
    filters = [f"{_name(name)} IN ({_literals(held)})" for name, held in selection.filters.items()]
    return filters + [f"{_name(b.column)} {b.operator} {b.value!r}" for b in selection.bounds]


def _name(column: str) -> str:
    return '"' + column.replace('"', '""') + '"'


def _literals(values: Iterable[Scalar]) -> str:
    return ", ".join(
        "'" + value.replace("'", "''") + "'" if isinstance(value, str) else repr(value)
        for value in values
    )
