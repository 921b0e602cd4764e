"""Subjects that people ask about and that the loaded Acts do not cover."""

import re
from dataclasses import dataclass
from functools import cache

from core.statutes import wording
from core.statutes.snapshot import Snapshot


@dataclass(frozen=True)
class Subject:
    name: str
    law: str | None
    """Where the answer would be found, if in an Indian law at all."""
    covered_by: str | None
    """Matches the title of an Act, or the label of a provision, that covers the subject."""
    cues: re.Pattern[str] | None
    phrases: tuple[str, ...]

    def named_in(self, text: str) -> bool:
        return bool(self.cues and self.cues.search(text))


@cache
def all_subjects() -> dict[str, Subject]:
    return {
        name: Subject(
            name=name,
            law=entry.get("law"),
            covered_by=entry.get("covered_by"),
            cues=re.compile(rf"(?i)\b(?:{entry['cues']})\b") if "cues" in entry else None,
            phrases=tuple(entry["phrases"]),
        )
        for name, entry in wording.table("subjects")["subjects"].items()
    }


def uncovered_subjects(snapshot: Snapshot) -> list[Subject]:
    loaded = "\n".join(
        [
            *(act.name for act in snapshot.acts.values()),
            *(p.label for p in snapshot.provisions if not (p.section[:1].isdigit() or p.summary)),
        ]
    )
    return [
        subject
        for subject in all_subjects().values()
        if not (subject.covered_by and re.search(subject.covered_by, loaded, re.IGNORECASE))
    ]
