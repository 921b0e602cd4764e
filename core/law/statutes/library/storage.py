"""The corpus in SQL. It is written whole, in one transaction, so a failed load changes nothing."""

import hashlib
import json
from typing import Any

import sqlalchemy as sa

from core.datasets.loadable import DataStatus
from core.law.statutes.library.snapshot import StatuteLibrary
from core.law.statutes.library.tables import (
    statute_acts,
    statute_corpus,
    statute_links,
    statute_provisions,
)
from core.law.statutes.provision import Act, Key, Link, Provision
from core.storage.database import Database
from core.storage.schema import now

_COLUMNS = {"act", "section", "title", "text"}
_VERSION = sa.select(statute_corpus.c.version)


def stored_version(db: Database) -> str:
    with db.read() as connection:
        return connection.scalar(_VERSION) or ""


def stored_holding(db: Database) -> DataStatus:
    with db.read() as connection:
        row = connection.execute(sa.select(statute_corpus)).first()
    if row is None:
        return DataStatus()
    loaded_at = row.loaded_at.isoformat(timespec="seconds")
    return DataStatus(origin=row.origin, summary=row.summary, loaded_at=loaded_at)


def read_snapshot(db: Database) -> StatuteLibrary:
    while True:
        with db.read() as connection:
            corpus = connection.execute(sa.select(statute_corpus)).first()
            if corpus is None:
                return StatuteLibrary()
            acts, provisions, links = (
                connection.execute(sa.select(table).order_by(table.c.position)).all()
                for table in (statute_acts, statute_provisions, statute_links)
            )
        if stored_version(db) == corpus.version:  # else a load came between the reads
            break
    return StatuteLibrary(
        (Act.model_validate_json(row.details) for row in acts),
        (
            Provision(
                act=row.act,
                section=row.section,
                title=row.title,
                text=row.text,
                **json.loads(row.details),
            )
            for row in provisions
        ),
        (
            Link(
                row.kind,
                Key(row.source_act, row.source_section),
                Key(row.target_act, row.target_section),
                row.source_part,
                row.inferred,
            )
            for row in links
        ),
        origin=corpus.origin,
        version=corpus.version,
    )


def write_snapshot(db: Database, snapshot: StatuteLibrary, summary: str) -> None:
    rows: dict[sa.Table, list[dict[str, Any]]] = {
        statute_acts: [
            {"code": act.code, "details": act.model_dump_json()} for act in snapshot.acts.values()
        ],
        statute_provisions: [
            provision.model_dump(include=_COLUMNS)
            | {"details": provision.model_dump_json(exclude=_COLUMNS, exclude_defaults=True)}
            for provision in snapshot.provisions
        ],
        statute_links: [
            {
                "kind": link.kind,
                "source_act": link.source.act,
                "source_section": link.source.section,
                "source_part": link.source_part,
                "target_act": link.target.act,
                "target_section": link.target.section,
                "inferred": link.inferred,
            }
            for link in snapshot.links
        ],
    }
    version = hashlib.sha256(json.dumps([snapshot.origin, *rows.values()]).encode()).hexdigest()
    corpus = {"version": version[:16], "origin": snapshot.origin, "summary": summary}
    with db.write() as connection:
        connection.execute(sa.delete(statute_corpus))
        connection.execute(sa.insert(statute_corpus).values(**corpus, loaded_at=now()))
        for table, content in rows.items():
            connection.execute(sa.delete(table))
            if content:
                placed = [row | {"position": place} for place, row in enumerate(content)]
                connection.execute(sa.insert(table), placed)
