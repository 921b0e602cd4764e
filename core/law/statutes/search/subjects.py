"""Subjects that people ask about and that the loaded Acts do not cover."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from core.law.citations import short_act_name
from core.law.statutes import wording
from core.law.statutes.library.snapshot import StatuteLibrary
from core.law.statutes.search.descriptions import descriptions

_MOST_ASKED = 20


@dataclass(frozen=True)
class UncoveredSubject:
    name: str
    law: str | None
    """Where the answer would be found, if in a law at all."""
    cues: str | None = None
    """A regular expression for the words that name it."""
    phrases: tuple[str, ...] = ()

    def named_in(self, text: str) -> bool:
        return bool(self.cues and re.search(rf"(?i)\b(?:{self.cues})\b", text))


def uncovered_subjects(snapshot: StatuteLibrary) -> list[UncoveredSubject]:
    return [*_listed(snapshot), *_of_absent_acts(snapshot)]


def _listed(snapshot: StatuteLibrary) -> Iterator[UncoveredSubject]:
    titles = [act.name for act in snapshot.acts.values()]
    scheduled = [p.label for p in snapshot.all_provisions() if not p.section[:1].isdigit()]
    loaded = "\n".join([*titles, *scheduled])
    for name, entry in wording.table("subjects")["subjects"].items():
        if not ("covered_by" in entry and re.search(f"(?im){entry['covered_by']}", loaded)):
            yield UncoveredSubject(name, entry.get("law"), entry["cues"], tuple(entry["phrases"]))


def _of_absent_acts(snapshot: StatuteLibrary) -> Iterator[UncoveredSubject]:
    """A described Act that is absent, whole or in part, is known by its most asked provisions."""
    absent = defaultdict(list)
    for description in sorted(descriptions(), key=lambda d: -len(d.phrases)):
        keys = (description.key, *(twin.key for twin in snapshot.equivalents(*description.key)))
        if not any(snapshot.get(*key) for key in keys):
            absent[description.key.act].append(description.phrases[0])
    predecessors = {act.replaced_by for act in snapshot.acts.values() if act.complete}
    for code, phrases in absent.items():
        if (code in snapshot.acts and snapshot.acts[code].complete) or code in predecessors:
            continue
        name = f"{'a part of ' * (code in snapshot.acts)}the {short_act_name(code)}"
        law = "the public Acts, which `munshi pull statutes` gets"
        yield UncoveredSubject(name, law, phrases=tuple(phrases[:_MOST_ASKED]))
