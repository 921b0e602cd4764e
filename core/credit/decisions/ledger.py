"""The record of the model's decisions, and of people's acceptances and overrides."""

import hashlib
import json
import secrets
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any, Literal

import sqlalchemy as sa
from pydantic_core import to_json

from core.context import Context, RequestKey
from core.credit.cut_offs import CutOffs, Verdict
from core.credit.policy.file import PolicyFile
from core.credit.tables import decision_reviews, decisions, policies
from core.errors import InputError
from core.query import Scalar
from core.storage.database import Database, insert_missing, insert_new
from core.storage.schema import now

Kind = Literal["single", "what_if", "file"]
ERASED = "erased"
MAX_REASON_CHARS = 1000
_PAGE = 500


@dataclass(frozen=True)
class DecisionEntries:
    """Decisions to record, as columns."""

    inputs: Mapping[str, Sequence[Scalar | None]]
    """The valid fields, those outside the training data included."""
    probabilities: Sequence[float]
    verdicts: Sequence[Verdict]
    reasons: Sequence[Sequence[str]]

    def inputs_as_json(self) -> Iterator[str]:
        names = sorted(self.inputs)
        for row in zip(*(self.inputs[name] for name in names), strict=True):
            given = dict(zip(names, row, strict=False))
            if "null" in (text := to_json(given).decode()):
                text = to_json({n: it for n, it in given.items() if it is not None}).decode()
            yield text


@dataclass(frozen=True)
class Review:
    at: datetime
    user: str
    decision: Verdict
    reason: str


@dataclass(frozen=True)
class DecisionRecord:
    id: str
    at: datetime
    user: str
    conversation: str
    kind: Kind
    inputs: dict[str, Scalar]
    probability: float
    decision: Verdict
    reasons: tuple[str, ...]
    model: str
    cut_offs: CutOffs
    policy: str | None
    """The version of the rules. A decision from before there were rules has none."""
    reviews: tuple[Review, ...]
    """Oldest first. The last one is the final decision."""


class Ledger:
    def __init__(self, db: Database) -> None:
        self._db = db

    def add(
        self,
        entries: DecisionEntries,
        *,
        model: str,
        cut_offs: CutOffs,
        policy: PolicyFile,
        context: Context,
        kind: Kind,
        first_row: int = 0,
    ) -> list[str]:
        """`first_row` tells apart the decisions of one request that are added in several calls."""
        shared = cut_offs.model_dump() | {
            "at": now(),
            "user_id": context.user,
            "conversation": context.conversation,
            "kind": kind,
            "model": model,
            "policy": policy.version,
        }
        # Ids sort by time, and within a file by row. A request that is run again gets the same
        # ones, unless the model or the policy has changed and so the decision is a new one.
        key = context.request or RequestKey(id=secrets.token_hex(8), at=now())
        digest = hashlib.sha256(f"{key.id} {model} {cut_offs} {policy.version}".encode())
        stem = f"{round(key.at.timestamp() * 1e6):013x}{digest.hexdigest()[:8]}"
        ids = [f"{stem}{first_row + number:05x}" for number in range(len(entries.verdicts))]
        if not ids:
            return ids
        columns: dict[str, Sequence[Any]] = {
            "id": ids,
            "inputs": list(entries.inputs_as_json()),
            "probability": entries.probabilities,
            "decision": entries.verdicts,
            "reasons": [to_json(reasons).decode() for reasons in entries.reasons],
        }
        rules = {"version": policy.version, "first_used": now(), "rules": policy.stored}
        with self._db.write() as connection:
            insert_new(connection, policies, **rules)
            insert_missing(connection, decisions, shared, **columns)
        return ids

    def rules(self, version: str | None) -> str:
        """A policy that some decision was made under, as JSON."""
        stored = sa.select(policies.c.rules).where(policies.c.version == version)
        with self._db.read() as connection:
            return connection.scalar(stored) or "{}"

    def get(self, decision_id: str) -> DecisionRecord:
        found = self._select(sa.select(decisions).where(decisions.c.id == decision_id))
        if not found:
            raise InputError("That decision is not on record. It may have expired or been erased.")
        return found[0]

    def pages(self, since: datetime | None = None) -> Iterator[list[DecisionRecord]]:
        """All records, oldest first, a few hundred at a time."""
        query = sa.select(decisions).order_by(decisions.c.id).limit(_PAGE)
        query = query.where(decisions.c.at >= since) if since else query
        last = ""
        while page := self._select(query.where(decisions.c.id > last)):
            yield page
            last = page[-1].id

    def latest_of(self, user: str, limit: int) -> list[DecisionRecord]:
        mine = sa.select(decisions).where(decisions.c.user_id == user, decisions.c.kind != "file")
        return self._select(mine.order_by(decisions.c.id.desc()).limit(limit))

    def applications(self, since: datetime, limit: int) -> list[dict[str, Scalar]]:
        """The latest distinct applications. Repeats and what-ifs are not counted."""
        query = (
            sa.select(decisions.c.kind, decisions.c.inputs)
            .where(decisions.c.at >= since, decisions.c.kind != "what_if")
            .order_by(decisions.c.id.desc())
            .limit(limit)
        )
        with self._db.read() as connection:
            rows = connection.execute(query).all()
        typed = {row.inputs for row in rows if row.kind == "single"}
        return [
            json.loads(each) for each in (*typed, *(r.inputs for r in rows if r.kind == "file"))
        ]

    def review(
        self, decision_id: str, user: str, decision: Verdict | None, reason: str
    ) -> DecisionRecord:
        """Record a person's decision. None accepts the recommendation; any other needs a reason."""
        record, reason = self.get(decision_id), reason.strip().replace("\0", "")
        if decision and not reason:
            raise InputError("An override needs a reason.")
        if len(reason) > MAX_REASON_CHARS:
            raise InputError(f"A reason can have up to {MAX_REASON_CHARS:,} characters.")
        if decision == record.decision:
            raise InputError("That is what the model recommends. Use Accept.")
        row = {"user_id": user, "decision": decision or record.decision, "reason": reason}
        latest = (
            sa.select(*(decision_reviews.c[name] for name in row))
            .where(decision_reviews.c.decision_id == decision_id)
            .order_by(decision_reviews.c.id.desc())
        )
        with self._db.write() as connection:
            last = connection.execute(latest).first()
            if last is None or last._asdict() != row:  # a double click counts once
                insert = decision_reviews.insert().values(decision_id=decision_id, at=now(), **row)
                connection.execute(insert)
        return self.get(decision_id)

    def purge(self, before: datetime) -> int:
        with self._db.write() as connection:
            return connection.execute(decisions.delete().where(decisions.c.at < before)).rowcount

    def erase_user(self, user: str) -> int:
        """Delete a user's decisions, and remove their name and reason from their reviews."""
        theirs = decision_reviews.update().where(decision_reviews.c.user_id == user)
        with self._db.write() as connection:
            gone = connection.execute(decisions.delete().where(decisions.c.user_id == user))
            blanked = connection.execute(theirs.values(user_id=ERASED, reason=""))
            return gone.rowcount + blanked.rowcount

    def _select(self, query: "sa.Select[Any]") -> list[DecisionRecord]:
        with self._db.read() as connection:
            rows = connection.execute(query).all()
            reviews: dict[str, list[Review]] = {row.id: [] for row in rows}
            theirs = sa.select(decision_reviews).where(decision_reviews.c.decision_id.in_(reviews))
            for each in connection.execute(theirs.order_by(decision_reviews.c.id)):
                review = Review(each.at, each.user_id, each.decision, each.reason)
                reviews[each.decision_id].append(review)
        return [
            DecisionRecord(
                id=row.id,
                at=row.at,
                user=row.user_id,
                conversation=row.conversation,
                kind=row.kind,
                inputs=json.loads(row.inputs),
                model=row.model,
                cut_offs=CutOffs(approve_below=row.approve_below, decline_from=row.decline_from),
                policy=row.policy,
                probability=row.probability,
                decision=row.decision,
                reasons=tuple(json.loads(row.reasons)),
                reviews=tuple(reviews[row.id]),
            )
            for row in rows
        ]
