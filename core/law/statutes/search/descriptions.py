"""Plain-language descriptions of provisions. Only the most used Acts have any."""

import re
from collections import defaultdict
from dataclasses import dataclass
from functools import cache, cached_property

from core.law.statutes import wording
from core.law.statutes.provision import Key
from core.law.statutes.wording.cues import headwords
from core.retrieval.keywords import stems

_PLACE = re.compile(r"(?P<section>[^(/]+)/?(?P<part>.*)")


@dataclass(frozen=True)
class Description:
    part: str
    """A sub-section in its brackets, a term that the provision defines, or nothing."""
    phrase: str

    @cached_property
    def stems(self) -> frozenset[str]:
        return frozenset(stems(self.phrase))

    @cached_property
    def headwords(self) -> set[str]:
        return headwords(self.phrase)


@cache
def descriptions() -> dict[Key, list[Description]]:
    found: dict[Key, list[Description]] = defaultdict(list)
    for path in sorted(wording.FOLDER.glob("plain/*.toml")):
        for place, phrases in wording.table(f"plain/{path.stem}")["provisions"].items():
            if parts := _PLACE.fullmatch(place):
                key = Key(path.stem, parts["section"])
                found[key] += [Description(parts["part"], phrase) for phrase in phrases]
    return dict(found)
