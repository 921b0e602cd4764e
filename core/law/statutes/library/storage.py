"""Writing the library to SQL, one instrument at a time."""

import hashlib
import json
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import sqlalchemy as sa

from core.datasets.loadable import Origin
from core.law.statutes.library.tables import (
    statute_corpus,
    statute_instruments,
    statute_links,
    statute_provisions,
    statute_references,
)
from core.law.statutes.provision import Instrument, Key, Link, Provision
from core.storage.schema import now

_COLUMNS = {"act", "section", "title", "text"}


class LibraryWriter:
    """Changes within one transaction. Call `finish` last, so that readers notice them."""

    def __init__(self, connection: sa.Connection) -> None:
        self._connection = connection

    def put(
        self,
        instrument: Instrument,
        provisions: Sequence[Provision],
        references: Mapping[Key, Sequence[Key]],
    ) -> None:
        """Store an instrument, in place of any that has its code."""
        code = instrument.code
        details = instrument.but(provisions=len(provisions)).model_dump_json(exclude={"digest"})
        rows = [_row(provision, code, place) for place, provision in enumerate(provisions)]
        digest = _digest([details, rows])
        self.remove([code])
        self._insert(statute_instruments, [{"code": code, "digest": digest, "details": details}])
        self._insert(statute_provisions, rows)
        self._insert(
            statute_references,
            [
                _ends(source, target) | {"instrument": code, "position": place}
                for source, targets in references.items()
                for place, target in enumerate(targets)
            ],
        )

    def remove(self, codes: Iterable[str]) -> None:
        columns = (
            statute_instruments.c.code,
            statute_provisions.c.instrument,
            statute_references.c.instrument,
        )
        for code in codes:
            for column in columns:
                self._connection.execute(sa.delete(column.table).where(column == code))

    def put_links(self, links: Sequence[Link]) -> None:
        self._connection.execute(sa.delete(statute_links))
        self._insert(
            statute_links,
            [
                _ends(link.source, link.target)
                | {"position": place, "kind": link.kind}
                | {"source_part": link.source_part, "inferred": link.inferred}
                for place, link in enumerate(links)
            ],
        )

    def finish(self, *, sample: bool = False) -> str:
        """Record the library's new version, and return a summary of what it holds."""
        rows = self._connection.execute(sa.select(statute_instruments)).all()
        instruments = [Instrument.model_validate_json(row.details) for row in rows]
        self._connection.execute(sa.delete(statute_corpus))
        if not rows:
            return "nothing"
        own = all(instrument.own for instrument in instruments)
        origin: Origin = "sample" if sample else "own" if own else "public"
        version = _digest([origin, sorted(row.digest for row in rows)])
        summary = _summary(instruments, "sample summaries" if sample else "provisions")
        corpus = {"version": version, "origin": origin, "summary": summary, "loaded_at": now()}
        self._insert(statute_corpus, [corpus])
        return summary

    def _insert(self, table: sa.Table, rows: list[dict[str, Any]]) -> None:
        if rows:
            self._connection.execute(sa.insert(table), rows)


def _row(provision: Provision, instrument: str, position: int) -> dict[str, Any]:
    details = provision.model_dump_json(exclude=_COLUMNS, exclude_defaults=True)
    placed = {"instrument": instrument, "position": position, "details": details}
    return provision.model_dump(include=_COLUMNS) | placed


def _ends(source: Key, target: Key) -> dict[str, Any]:
    return {
        "source_act": source.act,
        "source_section": source.section,
        "target_act": target.act,
        "target_section": target.section,
    }


def _digest(content: object) -> str:
    return hashlib.sha256(json.dumps(content, sort_keys=True).encode()).hexdigest()[:16]


def _summary(instruments: Sequence[Instrument], what: str) -> str:
    acts = sum(instrument.kind == "act" for instrument in instruments)
    others = sum(each.kind != "act" and not each.part_of for each in instruments)
    held = [f"{acts:,} Act{'s' * (acts != 1)}"] if acts or not others else []
    if others:
        held.append(f"{others:,} set{'s' * (others != 1)} of rules, regulations or directions")
    return f"{sum(each.provisions for each in instruments):,} {what} of {' and '.join(held)}"
