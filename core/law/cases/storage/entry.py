"""A stored judgment without its text."""

import hashlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from core.context import WORKSPACE
from core.law.cases.judgment import ROLES, Disposition, Judgment, Labeller, LenderResult
from core.query import Role
from core.text.prose import counted

CaseOrigin = Literal["sample", "public", "own", "upload"]
Provision = tuple[str | None, str]
"""An Act's code, where it is known, and a section."""

_ORIGINS = {
    "sample": "from the built-in sample, invented and not law",
    "public": "public (BUILD by OpenNyAI, CC BY-SA 4.0, and Supreme Court records)",
    "own": "from your own files",
    "upload": "uploaded",
}
_LEAST_TRUSTED_FIRST: tuple[Labeller, ...] = ("nobody", "weak_model", "model", "sample", "person")


@dataclass(frozen=True)
class CaseRecord:
    case_id: str
    scope: str
    origin: CaseOrigin
    title: str
    petitioner: str | None
    court: str | None
    date: str | None
    citation: str | None
    parallel_citations: Sequence[str]
    disposition: Disposition
    lender_result: LenderResult | None
    findings: int
    roles: str
    """For each sentence, the place of its role in ROLES."""
    labelled_by: Labeller
    """The least trusted source among its sentences' roles."""
    text_digest: str
    file_digest: str
    uploader: str | None
    added_at: datetime
    revision: str

    @property
    def size(self) -> int:
        return len(self.roles)

    @property
    def year(self) -> int | None:
        return int(self.date[:4]) if self.date else None

    @property
    def private(self) -> bool:
        return self.scope != WORKSPACE

    def has(self, role: Role) -> bool:
        return role_digit(role) in self.roles

    def positions(self, role: Role) -> list[int]:
        digit = role_digit(role)
        return [position for position, found in enumerate(self.roles) if found == digit]


def contents(entries: Sequence[CaseRecord]) -> str:
    counts = {about: sum(e.origin == o for e in entries) for o, about in _ORIGINS.items()}
    held = "; ".join(
        f"{'all' if count == len(entries) > 1 else f'{count:,}'} {about}"
        for about, count in counts.items()
        if count
    )
    return f"{counted(len(entries), 'judgment')}: {held}" if entries else "no judgments"


def role_digit(role: Role) -> str:
    return str(ROLES.index(role))


def least_trusted(judgment: Judgment) -> Labeller:
    return min((s.labelled_by for s in judgment.sentences), key=_LEAST_TRUSTED_FIRST.index)


def digest(texts: Iterable[str]) -> str:
    return hashlib.sha256("\n".join(texts).encode(errors="replace")).hexdigest()[:32]


def text_digest(judgment: Judgment) -> str:
    return digest(sentence.text for sentence in judgment.sentences)


def file_digest(judgment: Judgment) -> str:
    """Of all that was read from the file, its own roles included."""
    return digest([judgment.model_dump_json()])
