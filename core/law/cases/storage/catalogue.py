"""Reading the stored judgments. Whatever takes `scopes` returns nothing from outside them."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Sequence
from contextlib import suppress
from dataclasses import fields
from typing import TypeVar

import sqlalchemy as sa

from core.errors import InputError, UnavailableError
from core.law.cases.judgment import CitedProvision, Judgment, Precedent, Sentence
from core.law.cases.storage.entry import CaseRecord, Provision
from core.law.cases.storage.tables import judgments, provisions, sentences, versions
from core.storage.database import Database

T = TypeVar("T")
_ATTEMPTS = 5
_ENTRIES = sa.select(*(judgments.c[field.name] for field in fields(CaseRecord)))
_SENTENCE = tuple(sentences.c[name] for name in Sentence.model_fields)
_HEADING = (
    "case_id",
    "title",
    "petitioner",
    "respondent",
    "court",
    "date",
    "citation",
    "category",
    "disposition",
    "operative",
    "parallel_citations",
    "precedents",
    "holdings",
    "lender_side",
    "lender_result",
)


class ChangedError(Exception):
    """Another thread or process replaced or deleted a judgment between two reads. Start again."""


def retrying(work: Callable[[], T]) -> T:
    for _ in range(_ATTEMPTS):
        with suppress(ChangedError):
            return work()
    raise UnavailableError("The judgments are being changed. Try again in a moment.")


class CaseCatalogue:
    def __init__(self, db: Database) -> None:
        self._db = db

    def versions(self, scopes: Collection[str]) -> dict[str, str]:
        """Scopes that were never written to are left out."""
        with self._db.read() as connection:
            rows = connection.execute(sa.select(versions).where(versions.c.scope.in_(scopes)))
            return {row.scope: row.version for row in rows}

    def entries(self, *conditions: sa.ColumnElement[bool]) -> list[CaseRecord]:
        with self._db.read() as connection:
            found = [CaseRecord(*row) for row in connection.execute(_ENTRIES.where(*conditions))]
        return sorted(found, key=lambda entry: entry.case_id)

    def digests(self, *conditions: sa.ColumnElement[bool]) -> dict[str, str]:
        """Each judgment's text digest, by its id."""
        wanted = sa.select(judgments.c.case_id, judgments.c.text_digest).where(*conditions)
        with self._db.read() as connection:
            return {row.case_id: row.text_digest for row in connection.execute(wanted)}

    def visible(self, scopes: Collection[str]) -> list[CaseRecord]:
        return self.entries(judgments.c.scope.in_(scopes))

    def require(self, case_id: str, scopes: Collection[str]) -> CaseRecord:
        found = self.entries(judgments.c.case_id == case_id, judgments.c.scope.in_(scopes))
        if not found:
            raise InputError(
                f"There is no judgment {case_id[:200]} here. It may have been deleted."
            )
        return found[0]

    def judgment(self, entry: CaseRecord) -> Judgment:
        """The judgment as it was when `entry` was read."""
        with self._db.read() as connection:
            lines = connection.execute(
                sa.select(*_SENTENCE)
                .where(sentences.c.case_id == entry.case_id)
                .order_by(sentences.c.position)
            ).all()
            cited = connection.execute(
                sa.select(provisions.c.act, provisions.c.section, provisions.c.mentions)
                .where(provisions.c.case_id == entry.case_id)
                .order_by(provisions.c.position)
            ).all()
            # Read last: if the revision still stands, the rows above belong to it.
            heading = connection.execute(
                sa.select(*(judgments.c[name] for name in _HEADING)).where(
                    judgments.c.case_id == entry.case_id, judgments.c.revision == entry.revision
                )
            ).first()
        if heading is None:
            raise ChangedError
        return Judgment(
            **heading._asdict(),
            invented=entry.origin == "sample",
            provisions=tuple(CitedProvision(**row._asdict()) for row in cited),
            sentences=tuple(Sentence(**row._asdict()) for row in lines),
        )

    def texts(self, entry: CaseRecord) -> list[str]:
        with self._db.read() as connection:
            found = connection.scalars(
                sa.select(sentences.c.text)
                .where(sentences.c.case_id == entry.case_id)
                .order_by(sentences.c.position)
            ).all()
            stored = connection.scalar(
                sa.select(judgments.c.text_digest).where(judgments.c.case_id == entry.case_id)
            )
        if stored != entry.text_digest:
            raise ChangedError
        return list(found)

    def sentences(self, entry: CaseRecord, positions: Iterable[int]) -> dict[int, Sentence]:
        """Positions that lie outside the judgment are left out."""
        wanted = {position for position in positions if 0 <= position < entry.size}
        with self._db.read() as connection:
            rows = connection.execute(
                sa.select(sentences.c.position, *_SENTENCE).where(
                    sentences.c.case_id == entry.case_id, sentences.c.position.in_(wanted)
                )
            ).all()
        if len(rows) != len(wanted):
            raise ChangedError
        return {
            row[0]: Sentence(**dict(zip(Sentence.model_fields, row[1:], strict=True)))
            for row in rows
        }

    def provisions(self, scopes: Collection[str]) -> dict[str, dict[Provision, int]]:
        """For each case, how often it mentions each provision."""
        cited: dict[str, dict[Provision, int]] = defaultdict(dict)
        with self._db.read() as connection:
            for row in connection.execute(
                sa.select(provisions)
                .join(judgments)
                .where(judgments.c.scope.in_(scopes))
                .order_by(provisions.c.case_id, provisions.c.position)
            ):
                cited[row.case_id][row.act, row.section] = row.mentions
        return dict(cited)

    def precedents(self, scopes: Collection[str]) -> dict[str, list[Precedent]]:
        """For each case, those that it cites."""
        wanted = sa.select(judgments.c.case_id, judgments.c.precedents)
        with self._db.read() as connection:
            rows = connection.execute(wanted.where(judgments.c.scope.in_(scopes))).all()
        return {case_id: [Precedent(**each) for each in cited] for case_id, cited in rows}

    def texts_at(self, wanted: Collection[tuple[str, int]]) -> dict[tuple[str, int], str]:
        """Sentences by case and position."""
        key = sa.tuple_(sentences.c.case_id, sentences.c.position)
        cases = sentences.c.case_id.in_({case_id for case_id, _ in wanted})
        rows = sa.select(sentences.c.case_id, sentences.c.position, sentences.c.text)
        rows = rows.where(cases, key.in_(wanted))
        with self._db.read() as connection:
            found = {(case_id, at): text for case_id, at, text in connection.execute(rows)}
        if len(found) != len(wanted):
            raise ChangedError
        return found

    def citing(self, wanted: Sequence[Provision], scopes: Collection[str]) -> dict[str, int]:
        """The cases that cite any of these, with how often. No Act stands for every Act."""
        matches = [
            sa.and_(provisions.c.section == section, provisions.c.act == act if act else sa.true())
            for act, section in wanted
        ]
        with self._db.read() as connection:
            rows = connection.execute(
                sa.select(provisions.c.case_id, sa.func.sum(provisions.c.mentions))
                .join(judgments)
                .where(judgments.c.scope.in_(scopes), sa.or_(*matches))
                .group_by(provisions.c.case_id)
            )
            return {case_id: int(mentions) for case_id, mentions in rows}
