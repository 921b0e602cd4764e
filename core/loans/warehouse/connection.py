"""Read-only statements against the lender's database, each within a time limit.

A server's own message may quote a row or a password, so none is passed on.
"""

import re
import threading
import weakref
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future
from decimal import Decimal
from math import ceil
from typing import Any, TypeVar

import sqlalchemy as sa

from core.errors import InputError, UnavailableError
from core.loans.warehouse.address import dialect_of
from core.loans.warehouse.translation import Statement

T = TypeVar("T")
Row = tuple[Any, ...]

UNREAD = "munshi_unread_"
"""A value that the load never saw is made to fail a cast, with this and its column's name."""
_PRODUCTS = {"postgres": "PostgreSQL", "trino": "Trino"}
_CONNECT_SECONDS = 5
_GRACE_SECONDS = 2
_BATCH = 10_000
_LIMITS = "SELECT set_config('statement_timeout', %s, true), set_config('jit', 'off', true)"
"""For one transaction. Compiling a statement of a hundred sums takes longer than running it."""
_CAUSES = {
    "slow": r"57014|55P03|EXCEEDED_TIME_LIMIT|TimeoutError",
    "shape": r"42P01|42703|42804|42883|3F000|NoSuchTableError|TYPE_MISMATCH"
    r"|(TABLE|COLUMN|SCHEMA|CATALOG)_NOT_FOUND|MISSING_(SCHEMA|CATALOG)_NAME",
    "denied": r"42501|PERMISSION_DENIED",
    "writes": r"25006",
    "large": r"22003|NUMERIC_VALUE_OUT_OF_RANGE",
    "value": r"22...|INVALID_CAST_ARGUMENT|INVALID_FUNCTION_ARGUMENT",
    "resources": r"53...|EXCEEDED_\w+|QUERY_QUEUE_FULL",
    "away": r"08...|57P0.|(Operational|Interface|TrinoConnection|Http\w*)Error|SERVER_STARTING_UP",
}
_REFUSED_LOGIN = re.compile(r"password|authentication|role .* does not|pg_hba|error 40[13]")


class ChangedShape(UnavailableError):
    """The table is no longer the one that was loaded."""

    def __init__(self, what: str) -> None:
        super().__init__(
            f"The loan book's table has changed: {what}. An operator must load it again, with "
            "`munshi load loans --database URL --table NAME`."
        )


class NeedsRefresh(UnavailableError):
    """The table holds something new, which reading it again will take in."""

    def __init__(self, what: str) -> None:
        super().__init__(
            f"The loan book's table has {what}, so a figure could be wrong. Ask again after the "
            "next refresh, which `munshi index loans` runs at once."
        )


class Warehouse:
    def __init__(self, url: sa.URL, seconds: float) -> None:
        self.dialect = dialect_of(url)
        self.product = _PRODUCTS[self.dialect]
        self._seconds = seconds
        try:
            self._engine = sa.create_engine(
                url,
                connect_args=self._options(),
                pool_pre_ping=self.dialect == "postgres",
                pool_size=2,
                pool_timeout=seconds,
                hide_parameters=True,
            )
        except sa.exc.NoSuchModuleError:
            raise InputError("Trino needs its driver: pip install 'munshi[trino]'") from None
        except (sa.exc.ArgumentError, ValueError):
            raise InputError(f"That URL does not name a database of {self.product}.") from None
        weakref.finalize(self, self._engine.dispose)

    def locate(self, name: str) -> tuple[str | None, str] | None:
        """The schema and the table or view, as the database spells them."""
        schema, _, table = name.rpartition(".")
        tried = ((None, name), (schema, table), (schema.lower(), table.lower()))

        def find(connection: sa.Connection) -> tuple[str | None, str] | None:
            catalogue = sa.inspect(connection)
            for within, named in tried[2 * (self.dialect == "trino") :]:
                within = within or catalogue.default_schema_name
                if within and catalogue.has_table(named, within):
                    return within, named
            return None

        return self._within_limit(find)

    def columns(self, schema: str | None, table: str) -> dict[str, sa.types.TypeEngine[Any]]:
        """From the catalogue, so that no column is selected to find out what it is."""
        found = self._within_limit(lambda it: sa.inspect(it).get_columns(table, schema))
        return {column["name"]: column["type"] for column in found}

    def rows(self, statement: Statement) -> list[Row]:
        return self._within_limit(lambda it: _plain(it.exec_driver_sql(*statement).fetchall()))

    def stream(self, statement: Statement, take: Callable[[Iterator[list[Row]]], T]) -> T:
        """For more rows than should be in memory at once."""

        def read(connection: sa.Connection) -> T:
            result = connection.execution_options(yield_per=_BATCH).exec_driver_sql(*statement)
            return take(map(_plain, result.partitions(_BATCH)))

        return self._within_limit(read)

    def _options(self) -> dict[str, object]:
        if self.dialect == "postgres":
            # Prepared statements do not survive a pooler such as PgBouncer.
            return {
                "application_name": "munshi",
                "connect_timeout": _CONNECT_SECONDS,
                "prepare_threshold": None,
            }
        return {
            "source": "munshi",
            "session_properties": {"query_max_run_time": f"{ceil(self._seconds * 1000)}ms"},
            "request_timeout": (_CONNECT_SECONDS, self._seconds + _GRACE_SECONDS),
            "max_attempts": 2,
        }

    def _within_limit(self, work: Callable[[sa.Connection], T]) -> T:
        """The server enforces the limit, unless it has hung. So a thread does the waiting."""
        outcome: Future[T] = Future()

        def attempt() -> None:
            try:
                with self._engine.connect() as connection:
                    if self.dialect == "postgres":
                        connection.execution_options(postgresql_readonly=True)
                        connection.exec_driver_sql(_LIMITS, (str(ceil(self._seconds * 1000)),))
                    result = work(connection)
                outcome.set_result(result)
            except Exception as error:
                outcome.set_exception(error)

        threading.Thread(target=attempt, name="warehouse", daemon=True).start()
        try:
            return outcome.result(self._seconds + _GRACE_SECONDS)
        except Exception as error:
            raise self._explained(getattr(error, "orig", None) or error) from None

    def _explained(self, error: BaseException) -> BaseException:
        code = getattr(error, "sqlstate", None) or getattr(error, "error_name", None)
        code = code or type(error).__name__.replace("ConnectionTimeout", "OperationalError")
        cause = next((it for it, codes in _CAUSES.items() if re.fullmatch(codes, code)), None)
        if cause == "value" and (column := re.search(rf"{UNREAD}(\w+)", str(error))):
            return NeedsRefresh(f"a {column[1]} that it did not have when it was last read")
        if cause == "value":
            return NeedsRefresh("a value that I cannot read as a number or a date")
        if cause == "shape":
            return ChangedShape("it or one of its columns is gone, or is of another type")
        if cause == "away" and _REFUSED_LOGIN.search(str(error)):
            cause = "login"
        elif cause == "away" and re.search(r'database ".*" does not exist', str(error)):
            cause = "absent"
        said = {
            "slow": f"did not answer within {self._seconds:g} seconds. Narrow the question, or "
            "try again later",
            "denied": "does not let Munshi's user read that table, or one of its columns",
            "writes": "would have to write to answer from that view, and Munshi only reads",
            "large": "found those figures too large to work with",
            "resources": "lacks the memory or the capacity to answer now. Try again later",
            "login": "refused Munshi's user or password. An operator can set MUNSHI_BOOK_PASSWORD",
            "absent": "is not on that server. Check its name in the URL",
            "away": "cannot be reached. Try again later",
        }.get(cause or "")
        if said is None and not type(error).__module__.startswith(("psycopg", "trino")):
            return error
        said = said or f"could not run the query (error {code})"
        return UnavailableError(f"The loan database ({self.product}) {said}.")


def _plain(rows: Sequence[Sequence[Any]]) -> list[Row]:
    """PostgreSQL sums and averages whole numbers as decimals."""
    return [tuple(_number(it) if type(it) is Decimal else it for it in row) for row in rows]


def _number(value: Decimal) -> int | float:
    return int(value) if value.as_tuple().exponent == 0 else float(value)
