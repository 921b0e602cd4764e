"""SQLite by default, PostgreSQL for replicas. Opened, and migrated, on first use."""

import shutil
import sqlite3
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import Any

import sqlalchemy as sa
from filelock import FileLock
from sqlalchemy.exc import ArgumentError, InterfaceError, OperationalError

from core.errors import DiskFullError, InputError, MunshiError, UnavailableError

MIGRATIONS = Path(__file__).parent / "migrations"
_BUSY_SECONDS = 30
_FULL_FOR_SECONDS = 30
_LEAST_FREE_BYTES = 16 * 2**20
_POSTGRES_DISK_FULL = "53100"


def known_revisions() -> list[str]:
    """Oldest first. A migration's file is named for its revision, which spares loading Alembic."""
    return sorted(path.stem for path in (MIGRATIONS / "versions").glob("[0-9]*.py"))


class Database:
    def __init__(self, folder: Path, url: str | None = None) -> None:
        self._folder = folder
        self._url = url
        self._engine: sa.Engine | None = None
        self._opening = threading.Lock()
        self._writing = threading.Lock()
        self._disk_full: tuple[float, str] | None = None
        """When a write last failed for lack of space, and what was said."""

    @contextmanager
    def read(self) -> Iterator[sa.Connection]:
        with self._explained(), self._open().connect() as connection:
            yield connection

    @contextmanager
    def write(self) -> Iterator[sa.Connection]:
        """One transaction. Keep it short: SQLite has one writer at a time."""
        with self._explained(), self._turn_to_write(), self._open().begin() as connection:
            if connection.dialect.name == "sqlite":
                # A transaction that reads first could not wait for the write lock later.
                connection.exec_driver_sql("BEGIN IMMEDIATE")
            yield connection

    @contextmanager
    def snapshot(self) -> Iterator[sa.Connection]:
        """Reads that all see one moment, while others go on writing."""
        with self.read() as connection:
            if connection.dialect.name == "sqlite":
                connection.exec_driver_sql("BEGIN")
            else:
                connection.execution_options(isolation_level="REPEATABLE READ")
            yield connection

    @contextmanager
    def rebuilt_at(self, revision: str) -> Iterator[sa.Connection]:
        """An empty database as an earlier release had it, to fill. It is then migrated."""
        with self.write() as connection:
            found = sa.MetaData()
            found.reflect(connection)
            tables = (table for name, table in found.tables.items() if name != "alembic_version")
            if any(connection.execute(sa.select(table).limit(1)).first() for table in tables):
                raise InputError(
                    "This home already holds data. Restore into a new MUNSHI_HOME, "
                    "with an empty database."
                )
            found.drop_all(connection)
            _upgrade(connection, revision)
            yield connection
            _upgrade(connection, "head")

    def check(self) -> None:
        """Raises unless the database answers and there is room to write."""
        with self.read() as connection:
            connection.exec_driver_sql("SELECT 1")
        # A small write can still succeed on a full disk, so a recent failure counts too.
        if self._disk_full and time.monotonic() - self._disk_full[0] < _FULL_FOR_SECONDS:
            raise DiskFullError(self._disk_full[1])
        if shutil.disk_usage(self._folder).free < _LEAST_FREE_BYTES:
            raise DiskFullError

    def clear_log(self) -> None:
        """After an erasure: SQLite's write-ahead log still holds the pages as they were."""
        with self.read() as connection:
            if connection.dialect.name == "sqlite":
                connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)")

    def close(self) -> None:
        if self._engine:
            self._engine.dispose()

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except (OperationalError, InterfaceError) as error:
            if full := _disk_fault(error.orig):
                self._disk_full = (time.monotonic(), str(full))
                raise full from error
            cause = str(error.orig).partition("\n")[0]
            raise UnavailableError(f"The database is not available: {cause}") from error

    @contextmanager
    def _turn_to_write(self) -> Iterator[None]:
        """Threads queue here, because SQLite makes a waiting writer sleep and try again."""
        if self._open().dialect.name != "sqlite":
            yield
            return
        if not self._writing.acquire(timeout=_BUSY_SECONDS):
            raise UnavailableError("The database is not available: it is busy.")
        try:
            yield
        finally:
            self._writing.release()

    def _open(self) -> sa.Engine:
        if self._engine is None:
            with self._opening:
                if self._engine is None:
                    self._folder.mkdir(parents=True, exist_ok=True, mode=0o700)
                    engine = self._create_engine()
                    with FileLock(self._folder / "migrate.lock"):
                        _migrate(engine)
                    self._engine = engine
        return self._engine

    def _create_engine(self) -> sa.Engine:
        default = sa.URL.create("sqlite", database=str(self._folder / "munshi.db"))
        try:
            url = sa.make_url(self._url or default)
        except (ArgumentError, ValueError):
            raise InputError("MUNSHI_DATABASE_URL is not a database URL.") from None
        # Parameters are hidden because errors are logged, and rows hold questions and applicants.
        options: dict[str, Any] = {"hide_parameters": True, "max_overflow": 40}
        if url.get_backend_name() == "sqlite":
            engine = sa.create_engine(url, connect_args={"timeout": _BUSY_SECONDS}, **options)
            sa.event.listen(engine, "connect", _configure_sqlite)
            return engine
        if url.get_backend_name() not in ("postgres", "postgresql"):
            raise InputError("MUNSHI_DATABASE_URL must name PostgreSQL or SQLite.")
        return sa.create_engine(
            url.set(drivername="postgresql+psycopg"),
            pool_pre_ping=True,
            connect_args={"connect_timeout": 3},
            **options,
        )


def insert_new(connection: sa.Connection, table: sa.Table, **row: Any) -> bool:
    """Insert a row unless its key is taken, atomically. True if it was inserted."""
    statement = _insert(connection.dialect.name, table, overwrite=())
    return connection.execute(statement, row).first() is not None


def insert_missing(
    connection: sa.Connection, table: sa.Table, shared: dict[str, Any], **columns: Sequence[Any]
) -> None:
    """Insert the rows whose keys are not taken. `columns` hold text and numbers, a value a row.

    It goes straight to the driver, because SQLAlchemy's work on each row would treble the time.
    """
    dialect, count = connection.dialect, len(next(iter(columns.values())))
    for name, value in shared.items():
        process = table.c[name].type.dialect_impl(dialect).bind_processor(dialect)
        columns[name] = [process(value) if process else value] * count
    names = ", ".join(map(dialect.identifier_preparer.quote, columns))
    marks = ", ".join(["?" if dialect.name == "sqlite" else "%s"] * len(columns))
    statement = f"INSERT INTO {table.name} ({names}) VALUES ({marks}) ON CONFLICT DO NOTHING"
    connection.exec_driver_sql(statement, list(zip(*columns.values(), strict=True)))


def upsert(connection: sa.Connection, table: sa.Table, **row: Any) -> None:
    """Insert a row, or overwrite the given columns of the one with the same primary key."""
    upsert_many(connection, table, [row])


def upsert_many(connection: sa.Connection, table: sa.Table, rows: list[dict[str, Any]]) -> None:
    if rows:
        connection.execute(_insert(connection.dialect.name, table, overwrite=tuple(rows[0])), rows)


@cache
def _insert(dialect: str, table: sa.Table, *, overwrite: tuple[str, ...]) -> Any:
    """Cached, because building one of these costs more than running it."""
    statement = import_module(f"sqlalchemy.dialects.{dialect}").insert(table)
    if not overwrite:
        return statement.on_conflict_do_nothing().returning(*table.primary_key)
    values = {name: statement.excluded[name] for name in overwrite}
    return statement.on_conflict_do_update(index_elements=list(table.primary_key), set_=values)


def _configure_sqlite(connection: sqlite3.Connection, _record: object) -> None:
    # secure_delete, because erasing a user or an upload must not leave the text in free pages.
    for pragma in ("journal_mode=WAL", "foreign_keys=ON", "secure_delete=ON"):
        connection.execute(f"PRAGMA {pragma}")


def _migrate(engine: sa.Engine) -> None:
    with engine.begin() as connection:
        found = None
        if sa.inspect(connection).has_table("alembic_version"):
            found = connection.scalar(sa.text("SELECT version_num FROM alembic_version"))
        known = known_revisions()
        if found == known[-1]:
            return
        if found is not None and found not in known:
            raise MunshiError(
                f"The database is at format {found}, newer than this Munshi reads "
                f"({known[-1]}). Upgrade Munshi. Nothing was changed."
            )
        if connection.dialect.name == "sqlite":
            # The driver would commit each CREATE on its own, and a kill would leave half a schema.
            connection.exec_driver_sql("BEGIN IMMEDIATE")
        _upgrade(connection, "head")


def _upgrade(connection: sa.Connection, revision: str) -> None:
    from alembic import command
    from alembic.config import Config

    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
    command.upgrade(config, revision)


def _disk_fault(error: BaseException | None) -> DiskFullError | None:
    code = getattr(error, "sqlite_errorcode", None)
    if code == sqlite3.SQLITE_FULL:
        return DiskFullError()
    if code in (sqlite3.SQLITE_IOERR_WRITE, sqlite3.SQLITE_IOERR_SHMSIZE):  # a quota, as a rule
        return DiskFullError("The disk is full or failing, so nothing can be stored.")
    if getattr(error, "sqlstate", None) == _POSTGRES_DISK_FULL:
        return DiskFullError("The database server's disk is full.")
    return None
