"""Immutable folders of built data. A build fills a new one, then switches a pointer in SQL.

A build that fails or is killed never moves the pointer, so the old generation keeps serving.
"""

import json
import os
import secrets
import shutil
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Generic, TypeVar

import sqlalchemy as sa
from filelock import FileLock

from core.errors import MunshiError, UnavailableError
from core.storage.database import Database, upsert
from core.storage.schema import now
from core.storage.tables import pointers

MANIFEST = "manifest.json"
T = TypeVar("T")
_POINTER = sa.select(pointers.c.name).where(pointers.c.kind == sa.bindparam("kind"))


@dataclass(frozen=True)
class GenerationKind:
    name: str
    format: int
    keep: int | None = 2
    """How many of the newest stay on disk, for readers still on the last one. None keeps all."""


@dataclass(frozen=True)
class Generation:
    name: str
    path: Path
    built_at: str
    meta: dict[str, Any]


class Generations:
    def __init__(self, root: Path, db: Database) -> None:
        self.root = root
        self._db = db

    def current_name(self, kind: GenerationKind) -> str | None:
        with self._db.read() as connection:
            name: str | None = connection.scalar(_POINTER, {"kind": kind.name})
        return name

    def current(self, kind: GenerationKind) -> Generation | None:
        name = self.current_name(kind)
        return self.get(kind, name) if name else None

    def get(self, kind: GenerationKind, name: str) -> Generation:
        path = self.root / kind.name / name
        try:
            manifest = json.loads((path / MANIFEST).read_text(encoding="utf-8"))
        except (OSError, ValueError) as error:
            raise UnavailableError(
                f"The stored {kind.name} {name} is missing or damaged. "
                "Load it again, or restore a backup."
            ) from error
        if manifest["format"] > kind.format:
            raise MunshiError(
                f"The stored {kind.name} has format {manifest['format']}, newer than this "
                f"Munshi reads ({kind.format}). Upgrade Munshi. Nothing was changed."
            )
        return Generation(name, path, manifest["built_at"], manifest["meta"])

    def history(self, kind: GenerationKind) -> list[Generation]:
        """Oldest first."""
        return [self.get(kind, path.name) for path in self._finished(kind)]

    def switch(self, kind: GenerationKind, name: str) -> None:
        with self._db.write() as connection:
            upsert(connection, pointers, kind=kind.name, name=name)

    def adopt(self, kind: GenerationKind, built_as: GenerationKind, name: str) -> None:
        """Serve a generation that was built as another kind. Safe to repeat."""
        with self.lock(kind.name):
            if not (path := self.root / kind.name / name).exists():
                path.parent.mkdir(exist_ok=True)
                (self.root / built_as.name / name).rename(path)
            self.switch(kind, name)
            self._prune(kind)

    def discard(self, kind: GenerationKind) -> None:
        """Remove every generation of a kind that is no longer built."""
        if (self.root / kind.name).exists():
            with self._db.write() as connection:
                connection.execute(pointers.delete().where(pointers.c.kind == kind.name))
            shutil.rmtree(self.root / kind.name)

    @contextmanager
    def lock(self, name: str, *, wait: bool = True) -> Iterator[None]:
        """Exclude other threads and processes that share this home. Re-entrant in a thread.

        Without `wait`, raises TimeoutError if it is held.
        """
        self.root.mkdir(parents=True, exist_ok=True)
        with FileLock(self.root / f"{name}.lock", is_singleton=True).acquire(blocking=wait):
            yield

    @contextmanager
    def build(self, kind: GenerationKind, *, switch: bool = True) -> Iterator[Generation]:
        """Yield an empty folder to fill, and a `meta` to describe it."""
        with self.lock(kind.name):
            started = now()
            name = f"{started:%Y%m%d-%H%M%S-%f}-{secrets.token_hex(2)}"
            path = self.root / kind.name / name
            draft = Generation(name, path, started.isoformat(timespec="seconds"), {})
            self._prune(kind)
            path.mkdir(parents=True)
            try:
                yield draft
                _seal(draft, kind)
            except BaseException:
                shutil.rmtree(path, ignore_errors=True)
                raise
            if switch:
                self.switch(kind, name)
            self._prune(kind)

    def _finished(self, kind: GenerationKind) -> list[Path]:
        return sorted(path.parent for path in (self.root / kind.name).glob(f"*/{MANIFEST}"))

    def _prune(self, kind: GenerationKind) -> None:
        """Remove old generations, and what a killed build left."""
        finished = self._finished(kind)
        kept = finished[-kind.keep :] if kind.keep else finished
        current = self.current_name(kind)
        for path in (self.root / kind.name).glob("*"):
            if path not in kept and path.name != current:
                shutil.rmtree(path, ignore_errors=True)


def _seal(draft: Generation, kind: GenerationKind) -> None:
    """The manifest appears last, and only once everything else is on disk."""
    pending = draft.path / f"{MANIFEST}.part"
    manifest = {"format": kind.format, "built_at": draft.built_at, "meta": draft.meta}
    pending.write_text(json.dumps(manifest), encoding="utf-8")
    for path in draft.path.rglob("*"):
        if path.is_file():
            with path.open("rb+") as file:
                os.fsync(file.fileno())
    pending.rename(draft.path / MANIFEST)


class Live(Generic[T]):
    """The current generation, opened. Reopens when any process moves the pointer."""

    def __init__(
        self, generations: Generations, kind: GenerationKind, opener: Callable[[Generation], T]
    ) -> None:
        self._generations = generations
        self._kind = kind
        self._opener = opener
        self._opened: tuple[str, T] | None = None
        self._opening = threading.Lock()

    def get(self) -> T | None:
        try:
            name = self._generations.current_name(self._kind)
        except UnavailableError:
            if self._opened is None:
                raise
            return self._opened[1]  # with the database away, what is open still serves
        if name is None:
            return None
        with self._opening:
            if self._opened is None or self._opened[0] != name:
                self._opened = (name, self._opener(self._generations.get(self._kind, name)))
            return self._opened[1]
