"""A watched folder: what appears in its loans/, statutes/ and cases/ is loaded."""

import hashlib
import logging
from collections.abc import Iterator
from pathlib import Path

import sqlalchemy as sa

from core.datasets.loadable import Pack, Progress, no_progress
from core.errors import InputError, MunshiError
from core.schedules.tables import watched
from core.services.data_loader import DataLoader
from core.storage.database import Database, upsert

log = logging.getLogger(__name__)
_UNFINISHED = (".part", ".tmp", ".crdownload")


class WatchedFolder:
    def __init__(self, folder: Path, library: DataLoader, db: Database) -> None:
        self._folder = folder
        self._library = library
        self._db = db
        self._last_look: dict[str, str] = {}

    def refresh(self, progress: Progress = no_progress) -> None:
        """A file is loaded once two looks find it the same, so never while it is being copied."""
        with self._db.read() as connection:
            loaded = {row.path: row.signature for row in connection.execute(sa.select(watched))}
        last_look, self._last_look = self._last_look, {}
        ready = []
        for pack, name, files in self._units():
            signature = self._last_look[name] = _signature(files)
            if signature == last_look.get(name) != loaded.get(name):
                ready.append((pack, name, files))
        for pack, name, files in ready:
            self._load(pack, name, files, progress)
        if gone := [name for name in loaded if name not in self._last_look]:
            with self._db.write() as connection:
                refused = watched.c.problem.is_not(None)
                connection.execute(watched.delete().where(watched.c.path.in_(gone), refused))

    def _units(self) -> Iterator[tuple[Pack, str, list[Path]]]:
        """A book or an Act may span files, so those load together. Judgments load one by one."""
        together: tuple[Pack, ...] = ("loans", "statutes")
        for pack in together:
            if files := self._files(pack):
                yield pack, pack, files
        for file in self._files("cases"):
            yield "cases", file.relative_to(self._folder).as_posix(), [file]

    def _files(self, pack: Pack) -> list[Path]:
        return sorted(
            path
            for path in (self._folder / pack).rglob("*")
            if path.is_file()
            and path.suffix not in _UNFINISHED
            and not any(p.startswith((".", "~")) for p in path.relative_to(self._folder).parts)
        )

    def _load(self, pack: Pack, name: str, files: list[Path], progress: Progress) -> None:
        problem = None
        try:
            self._library.load(pack, files, progress)
            log.info("Loaded from the watched folder", extra={"pack": pack})
        except InputError as error:
            problem = str(error)  # it may quote the file, so it is stored and not logged
            log.warning("A watched file was refused; see munshi doctor", extra={"pack": pack})
        except (MunshiError, OSError):
            raise  # not the file's fault, so it is tried again
        except Exception as error:
            problem = f"Munshi failed on it ({type(error).__name__})."
            log.exception("A watched file could not be loaded", extra={"pack": pack})
        with self._db.write() as connection:
            upsert(connection, watched, path=name, signature=self._last_look[name], problem=problem)


def refusals(db: Database) -> dict[str, str]:
    with db.read() as connection:
        rows = connection.execute(sa.select(watched).where(watched.c.problem.is_not(None)))
        return {row.path: row.problem for row in rows}


def _signature(files: list[Path]) -> str:
    stats = [(file.name, file.stat().st_size, file.stat().st_mtime_ns) for file in files]
    return hashlib.sha256(repr(stats).encode()).hexdigest()
