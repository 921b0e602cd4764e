"""Reading the library from SQL."""

import json
from collections.abc import Collection
from typing import Any

import sqlalchemy as sa

from core.datasets.loadable import DataStatus, Origin
from core.law.statutes.library.tables import (
    statute_corpus,
    statute_instruments,
    statute_links,
    statute_provisions,
    statute_references,
)
from core.law.statutes.provision import Instrument, Key, Link, Provision
from core.storage.database import Database

_PROVISION = statute_provisions.c
_REFERENCE = statute_references.c
_VERSION = sa.select(statute_corpus.c.version)
_BY_KEY = sa.select(statute_provisions).where(
    _PROVISION.act == sa.bindparam("act"),
    _PROVISION.section.in_(sa.bindparam("sections", expanding=True)),
)
_LOADED_REFERENCES = sa.select(
    _REFERENCE.source_act,
    _REFERENCE.source_section,
    _REFERENCE.target_act,
    _REFERENCE.target_section,
).join(
    statute_provisions,
    (_PROVISION.act == _REFERENCE.target_act) & (_PROVISION.section == _REFERENCE.target_section),
)


class LibraryReader:
    def __init__(self, db: Database) -> None:
        self._db = db

    def version(self) -> str:
        with self._db.read() as connection:
            return connection.scalar(_VERSION) or ""

    def status(self) -> DataStatus:
        for row in self._rows(sa.select(statute_corpus)):
            loaded_at = row.loaded_at.isoformat(timespec="seconds")
            return DataStatus(origin=row.origin, summary=row.summary, loaded_at=loaded_at)
        return DataStatus()

    def contents(self) -> tuple[str, Origin, list[Instrument]]:
        """The version, the origin and the instruments, all as of one moment."""
        with self._db.snapshot() as connection:
            corpus = connection.execute(sa.select(statute_corpus)).first()
            rows = connection.execute(sa.select(statute_instruments)).all()
        instruments = [Instrument(**json.loads(row.details), digest=row.digest) for row in rows]
        return (corpus.version, corpus.origin, instruments) if corpus else ("", "empty", [])

    def provisions(self, keys: Collection[Key]) -> list[Provision]:
        found: list[Provision] = []
        with self._db.read() as connection:
            for act in {key.act for key in keys}:
                sections = [key.section for key in keys if key.act == act]
                rows = connection.execute(_BY_KEY, {"act": act, "sections": sections})
                found += map(_provision, rows)
        return found

    def provisions_of(self, instrument: str) -> list[Provision]:
        query = sa.select(statute_provisions).where(_PROVISION.instrument == instrument)
        return [_provision(row) for row in self._rows(query.order_by(_PROVISION.position))]

    def sections_of(self, act: str) -> list[str]:
        query = sa.select(_PROVISION.section).where(_PROVISION.act == act)
        query = query.order_by(_PROVISION.instrument, _PROVISION.position)
        return [row.section for row in self._rows(query)]

    def references(
        self, *, source: Key | None = None, target: Key | None = None
    ) -> list[tuple[Key, Key]]:
        """The references between loaded provisions: all, or those with the given end."""
        query = _LOADED_REFERENCES
        if source:
            query = query.where(
                _REFERENCE.source_act == source.act, _REFERENCE.source_section == source.section
            )
        if target:
            query = query.where(
                _REFERENCE.target_act == target.act, _REFERENCE.target_section == target.section
            )
        rows = self._rows(query.order_by(_REFERENCE.position))
        return [
            (Key(row.source_act, row.source_section), Key(row.target_act, row.target_section))
            for row in rows
        ]

    def links(self) -> list[Link]:
        return [
            Link(
                row.kind,
                Key(row.source_act, row.source_section),
                Key(row.target_act, row.target_section),
                row.source_part,
                row.inferred,
            )
            for row in self._rows(sa.select(statute_links).order_by(statute_links.c.position))
        ]

    def _rows(self, query: sa.Select[Any]) -> list[sa.Row[Any]]:
        with self._db.read() as connection:
            return list(connection.execute(query))


def _provision(row: sa.Row[Any]) -> Provision:
    return Provision(
        act=row.act, section=row.section, title=row.title, text=row.text, **json.loads(row.details)
    )
