"""One zip of everything that cannot be rebuilt: every table, the book and every model.

Rows are JSON Lines, so a backup of SQLite restores into PostgreSQL and back.
"""

import base64
import io
import json
import os
import shutil
import tempfile
import zipfile
import zlib
from collections.abc import Iterator
from datetime import date, datetime
from itertools import islice
from pathlib import Path
from typing import Any

import sqlalchemy as sa

from core.errors import InputError, UnavailableError
from core.storage.database import known_revisions
from core.storage.generations import MANIFEST
from core.storage.home import Home

FORMAT = 1
_INDEX = "backup.json"
_WHOLE_HISTORY = ("model",)  # stored decisions replay on the model that made them
_OF_A_RUNNING_BOT = ("leases", "inbox", "workers")


def back_up(home: Home, target: Path) -> int:
    """Safe beside a running bot. Returns the number of rows."""
    if target.exists():
        raise InputError(f"{target} exists. Name a new file.")
    with tempfile.TemporaryDirectory(dir=target.parent) as folder:
        draft = Path(folder) / "backup.zip"
        draft.touch(mode=0o600)
        with zipfile.ZipFile(draft, "w", zipfile.ZIP_DEFLATED) as archive:
            rows = _write(home, archive)
        with draft.open("rb+") as file:
            os.fsync(file.fileno())
        draft.rename(target)
    return rows


def restore(home: Home, source: Path) -> int:
    """Only into a home that holds nothing, and all or nothing. Returns the number of rows."""
    try:
        with zipfile.ZipFile(source) as archive:
            return _read(home, archive)
    except (zipfile.BadZipFile, zlib.error, EOFError, KeyError, TypeError, ValueError) as error:
        raise InputError(f"{source} is not a whole Munshi backup. Nothing changed.") from error


def _write(home: Home, archive: zipfile.ZipFile) -> int:
    count = 0
    with home.db.snapshot() as connection:
        tables = _tables(connection)
        for table in tables.values():
            with archive.open(f"tables/{table.name}.jsonl", "w", force_zip64=True) as member:
                for row in connection.execute(sa.select(table).execution_options(yield_per=1000)):
                    member.write(json.dumps(row._asdict(), default=_encode).encode() + b"\n")
                    count += 1
        current = [Path(p.kind, p.name) for p in connection.execute(sa.select(tables["pointers"]))]
    root = home.generations.root
    older = (m.parent for kind in _WHOLE_HISTORY for m in (root / kind).glob(f"*/{MANIFEST}"))
    for folder in sorted({*(root / path for path in current), *older}):
        if not (folder / MANIFEST).exists():
            raise UnavailableError(f"{folder} is missing. If a load replaced it, try again.")
        for file in filter(Path.is_file, folder.rglob("*")):
            archive.write(file, f"generations/{file.relative_to(root).as_posix()}")
    archive.writestr(_INDEX, json.dumps({"format": FORMAT, "revision": known_revisions()[-1]}))
    return count


def _read(home: Home, archive: zipfile.ZipFile) -> int:
    with archive.open(_INDEX) as member:
        index = json.loads(member.read(1000))
    if index["format"] > FORMAT or index["revision"] not in known_revisions():
        raise InputError("That backup is newer than this Munshi reads. Upgrade Munshi.")
    count = 0
    with home.db.rebuilt_at(index["revision"]) as connection:
        if sum(m.file_size for m in archive.infolist()) > shutil.disk_usage(home.path).free:
            raise InputError("That backup unpacks to more than the free disk space.")
        for table in _tables(connection).values():
            rows = _rows(archive, table)
            while batch := list(islice(rows, 1000)):
                connection.execute(table.insert(), batch)
                count += len(batch)
            _continue_numbering(connection, table)
        for name in archive.namelist():
            if name.startswith("generations/") and ".." not in Path(name).parts:
                archive.extract(name, home.path)
    return count


def _tables(connection: sa.Connection) -> dict[str, sa.Table]:
    """As the database has them, parents before children."""
    found = sa.MetaData()
    found.reflect(connection)
    left_out = ("alembic_version", *_OF_A_RUNNING_BOT)
    return {table.name: table for table in found.sorted_tables if table.name not in left_out}


def _encode(value: date | bytes) -> str:
    return value.isoformat() if isinstance(value, date) else base64.b64encode(value).decode()


def _rows(archive: zipfile.ZipFile, table: sa.Table) -> Iterator[dict[str, Any]]:
    readers: dict[type, Any] = {
        datetime: datetime.fromisoformat,
        date: date.fromisoformat,
        bytes: base64.b64decode,
    }
    read = {c.name: readers[c.type.python_type] for c in table.c if c.type.python_type in readers}
    with archive.open(f"tables/{table.name}.jsonl") as member:
        for line in io.TextIOWrapper(member, encoding="utf-8"):
            row = json.loads(line)
            yield row | {name: read[name](row[name]) for name in read if row[name] is not None}


def _continue_numbering(connection: sa.Connection, table: sa.Table) -> None:
    """PostgreSQL's sequences do not notice rows that bring their own ids."""
    column = table.autoincrement_column
    if connection.dialect.name == "postgresql" and column is not None:
        sequence = sa.func.pg_get_serial_sequence(table.name, column.name)
        connection.execute(sa.select(sa.func.setval(sequence, sa.func.max(column))))
