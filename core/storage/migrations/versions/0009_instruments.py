"""Statutes are stored one instrument at a time. An Act's Orders and Schedules become their own."""

import hashlib
import json
from collections import defaultdict
from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0009_instruments"
down_revision = "0007_audit_areas"


def upgrade() -> None:
    instruments = op.create_table(
        "statute_instruments",
        sa.Column("code", sa.String, primary_key=True),
        sa.Column("digest", sa.String, nullable=False),
        sa.Column("details", sa.Text, nullable=False),
    )
    op.create_table(
        "statute_references",
        sa.Column("source_act", sa.String, primary_key=True),
        sa.Column("source_section", sa.String, primary_key=True),
        sa.Column("position", sa.Integer, primary_key=True, autoincrement=False),
        sa.Column("instrument", sa.String, nullable=False, index=True),
        sa.Column("target_act", sa.String, nullable=False),
        sa.Column("target_section", sa.String, nullable=False),
        sa.Index("ix_statute_references_target", "target_act", "target_section"),
    )
    op.add_column(
        "statute_provisions", sa.Column("instrument", sa.String, nullable=False, server_default="")
    )
    op.execute(
        "UPDATE statute_provisions SET instrument = act || CASE"
        " WHEN substr(section, 1, 1) BETWEEN '0' AND '9' THEN ''"
        " WHEN substr(section, 1, 6) = 'Order ' THEN '-Orders' ELSE '-Schedule' END"
    )
    op.create_index("ix_statute_provisions_instrument", "statute_provisions", ["instrument"])
    op.execute(
        "INSERT INTO statute_references"
        " (source_act, source_section, position, instrument, target_act, target_section)"
        " SELECT source_act, source_section, l.position, instrument, target_act, target_section"
        " FROM statute_links l JOIN statute_provisions p"
        " ON p.act = source_act AND p.section = source_section WHERE kind = 'refers'"
    )
    op.execute("DELETE FROM statute_links WHERE kind = 'refers'")
    op.bulk_insert(instruments, _instrument_rows(op.get_bind()))
    op.drop_table("statute_acts")


def _instrument_rows(connection: sa.Connection) -> list[dict[str, str]]:
    stored = connection.execute(sa.text("SELECT code, details FROM statute_acts"))
    acts = {code: json.loads(details) for code, details in stored}
    provisions: dict[str, list[Any]] = defaultdict(list, {code: [] for code in acts})
    for row in connection.execute(sa.text("SELECT * FROM statute_provisions ORDER BY position")):
        provisions[row.instrument].append(row)
    rows = []
    for code, own in provisions.items():
        details = acts.get(code) or _part(code, acts[own[0].act], json.loads(own[0].details))
        details = details | {"provisions": len(own)}
        digest = hashlib.sha256(json.dumps([details, [tuple(row) for row in own]]).encode())
        rows.append(
            {"code": code, "digest": digest.hexdigest()[:16], "details": json.dumps(details)}
        )
    return rows


def _part(code: str, act: dict[str, Any], first: dict[str, Any]) -> dict[str, Any]:
    summaries = first.get("summary", False)
    return act | {
        "code": code,
        "kind": code.rpartition("-")[2].lower(),
        "part_of": act["code"],
        "source": first.get("source", act["source"]),
        "as_of": first.get("as_of", act["as_of"]),
        "complete": act["complete"] and not summaries,
        "gaps": [],
    }
