"""Every change to the stored judgments. Each is one transaction, so it is whole or absent."""

import secrets
from collections.abc import Mapping, Sequence
from typing import Any

import sqlalchemy as sa

from core.context import WORKSPACE, Context
from core.law.cases.judgment import FINDINGS_VERSION, Judgment
from core.law.cases.storage.catalogue import ChangedError
from core.law.cases.storage.corrections import corrected
from core.law.cases.storage.entry import (
    CaseOrigin,
    CaseRecord,
    file_digest,
    least_trusted,
    role_digit,
    text_digest,
)
from core.law.cases.storage.tables import (
    corrections,
    judgments,
    provisions,
    sentences,
    stale_vectors,
    versions,
)
from core.query import Role
from core.storage.database import Database, insert_new, upsert
from core.storage.schema import now


class JudgmentWriter:
    def __init__(self, db: Database) -> None:
        self._db = db

    def store(self, batch: Sequence[Judgment], origin: CaseOrigin) -> None:
        """Add judgments to the workspace, or replace those of the same id. The sample goes."""
        with self._db.write() as connection:
            _touch(connection, WORKSPACE)
            if origin != "sample":
                _remove(connection, judgments.c.origin == "sample")
            for read in batch:
                judgment = corrected(read, _corrections(connection, read.case_id))
                retire_vectors(connection, judgments.c.case_id == read.case_id)
                upsert(connection, judgments, **_row(judgment, read, origin), scope=WORKSPACE)
                _write_parts(connection, judgment)

    def add_upload(self, judgment: Judgment, context: Context) -> bool:
        """False if the conversation already has this text."""
        with self._db.write() as connection:
            _touch(connection, context.conversation)
            added = insert_new(
                connection,
                judgments,
                **_row(judgment, judgment, "upload"),
                scope=context.conversation,
                uploader=context.user,
                upload_key=upload_key(context, text_digest(judgment)),
            )
            if added:
                _write_parts(connection, judgment)
        return added

    def set_roles(
        self, entry: CaseRecord, judgment: Judgment, correcting: Mapping[str, Role] | None = None
    ) -> None:
        """Store new roles for the same text, and any corrections, by sentence key."""
        with self._db.write() as connection:
            _touch(connection, entry.scope)
            for key, role in (correcting or {}).items():
                _change(connection, entry, revision=entry.revision)  # it may have been deleted
                upsert(connection, corrections, case_id=entry.case_id, sentence_key=key, role=role)
            judgment = corrected(judgment, _corrections(connection, entry.case_id))
            _change(connection, entry, **_labels(judgment))
            _write_parts(connection, judgment)

    def set_findings(self, batch: Sequence[tuple[CaseRecord, Judgment]]) -> None:
        """Store what was read anew from the same text and roles. The vectors stay as they are."""
        with self._db.write() as connection:
            _touch(connection, *sorted({entry.scope for entry, _ in batch}))
            for entry, judgment in batch:
                _change(connection, entry, **_findings(judgment))
                _write_parts(connection, judgment)

    def publish(self, entry: CaseRecord) -> str:
        """Its id in the workspace. If that has this text already, the upload stays private."""
        with self._db.write() as connection:
            _touch(connection, WORKSPACE, entry.scope)
            duplicate: str | None = connection.scalar(
                sa.select(sa.func.min(judgments.c.case_id)).where(
                    judgments.c.scope == WORKSPACE, judgments.c.text_digest == entry.text_digest
                )
            )
            if duplicate is None:
                _change(connection, entry, scope=WORKSPACE, **_revised())
        return duplicate or entry.case_id

    def delete(self, entry: CaseRecord) -> None:
        with self._db.write() as connection:
            _touch(connection, entry.scope)
            _change(connection, entry, revision=entry.revision)
            _remove(connection, judgments.c.case_id == entry.case_id)
        self._db.clear_log()


def upload_key(context: Context, digest: str) -> str:
    return f"{context.conversation}:{digest}"


def _touch(connection: sa.Connection, *scopes: str) -> None:
    """Done first, so that on PostgreSQL the writers of a scope queue on its row."""
    for scope in scopes:
        upsert(connection, versions, scope=scope, version=secrets.token_hex(8))


def _change(connection: sa.Connection, entry: CaseRecord, **values: Any) -> None:
    unchanged = (judgments.c.case_id == entry.case_id) & (judgments.c.revision == entry.revision)
    if not connection.execute(judgments.update().where(unchanged).values(values)).rowcount:
        raise ChangedError


def _revised() -> dict[str, Any]:
    return {"revision": secrets.token_hex(8), "store": None}


def _labels(judgment: Judgment) -> dict[str, Any]:
    return (
        _revised()
        | _findings(judgment)
        | {
            "roles": "".join(role_digit(sentence.role) for sentence in judgment.sentences),
            "labelled_by": least_trusted(judgment),
        }
    )


def _findings(judgment: Judgment) -> dict[str, Any]:
    found = {"disposition", "operative", "holdings", "precedents", "lender_side", "lender_result"}
    return judgment.model_dump(mode="json", include=found) | {"findings": FINDINGS_VERSION}


def _row(judgment: Judgment, read: Judgment, origin: CaseOrigin) -> dict[str, Any]:
    heading = {"case_id", "title", "petitioner", "respondent", "court", "date", "citation"}
    return {
        **judgment.model_dump(include=heading | {"category", "parallel_citations"}),
        **_labels(judgment),
        "origin": origin,
        "text_digest": text_digest(read),
        "file_digest": file_digest(read),
        "added_at": now(),
    }


def _write_parts(connection: sa.Connection, judgment: Judgment) -> None:
    for table, parts in ((sentences, judgment.sentences), (provisions, judgment.provisions)):
        connection.execute(table.delete().where(table.c.case_id == judgment.case_id))
        rows = [
            {"case_id": judgment.case_id, "position": position, **part.model_dump()}
            for position, part in enumerate(parts)
        ]
        if rows:
            connection.execute(table.insert(), rows)


def _corrections(connection: sa.Connection, case_id: str) -> dict[str, Role]:
    rows = connection.execute(sa.select(corrections).where(corrections.c.case_id == case_id))
    return {row.sentence_key: row.role for row in rows}


def retire_vectors(connection: sa.Connection, which: sa.ColumnElement[bool]) -> None:
    """Note what the store holds of these, so that it is removed even if the store is now away."""
    found = connection.execute(
        sa.select(
            judgments.c.case_id,
            judgments.c.origin,
            judgments.c.encoder,
            sa.func.length(judgments.c.roles).label("sentences"),
        ).where(which, judgments.c.encoder.is_not(None))
    ).all()
    for row in found:
        note_stale(connection, **row._asdict())


def note_stale(connection: sa.Connection, **vectors: object) -> None:
    connection.execute(stale_vectors.insert().values(id=secrets.token_hex(8), **vectors))


def _remove(connection: sa.Connection, which: sa.ColumnElement[bool]) -> None:
    retire_vectors(connection, which)
    connection.execute(judgments.delete().where(which))
