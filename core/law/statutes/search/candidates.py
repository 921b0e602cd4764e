"""The provisions worth a close look: those that keywords or vectors find, and those cited."""

from collections import defaultdict
from collections.abc import Iterable, Sequence, Set
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Literal

from core.law.statutes.library.snapshot import StatuteLibrary
from core.law.statutes.provision import Key, Provision
from core.law.statutes.search.records import RecordHit, section_id

Group = Literal["shelf", "named", "pointed_at", "subordinate", "other", "vectors"]
_TAKEN: dict[Group, int] = {
    "shelf": 10,
    "named": 6,
    "pointed_at": 10,
    "subordinate": 4,
    "other": 3,
    "vectors": 12,
}
_WHOLE = -1


@dataclass
class Candidate:
    """A provision, and the scores of its records by their places."""

    provision: Provision
    keywords: dict[int, float] = field(default_factory=dict)
    cosines: dict[int, float] = field(default_factory=dict)


class CandidatePool:
    def __init__(self, library: StatuteLibrary, named: Sequence[str], numbers: Set[str]) -> None:
        """`named` are the Acts that the question names, and `numbers` its sections of no Act."""
        self._library = library
        self._named = named
        self._numbers = numbers
        self._keywords: dict[Key, dict[int, float]] = defaultdict(dict)
        self._cosines: dict[Key, dict[int, float]] = defaultdict(dict)
        self._chosen: dict[Key, None] = {}

    def add(self, hits: Iterable[RecordHit], group: Group) -> None:
        """The hits come best first. All are scored, and the best few become candidates."""
        scores = self._cosines if group == "vectors" else self._keywords
        best: dict[Key, None] = {}
        for hit in hits:
            for key, place in self._places(hit):
                scores[key][place] = max(hit.score, scores[key].get(place, 0))
                best[key] = None
        self._chosen |= dict.fromkeys(list(best)[: _TAKEN[group]])

    def candidates(self, cited: Sequence[Key], *, only: bool) -> list[Candidate]:
        found = self._library.get_many(cited if only else [*cited, *self._chosen])
        return [Candidate(p, self._keywords[key], self._cosines[key]) for key, p in found.items()]

    def _places(self, hit: RecordHit) -> list[tuple[Key, int]]:
        """The law in force stands for what it replaced, unless only the old code is cited."""
        instrument = self._library.instruments.get(hit.instrument)
        section = instrument and _sections(self._library, instrument.act).get(hit.section_id)
        if not instrument or not section:
            return []  # removed since it was indexed
        own = Key(instrument.act, section)
        other = instrument.replaced_by or instrument.replaces
        if other not in self._library.acts:
            return [(own, hit.place)]
        old, new = (own.act, other) if instrument.replaced_by else (other, own.act)
        equivalents = self._library.equivalents(*own)[:2]
        keys = (own, *(each.key for each in equivalents))
        by_number = any(k.act == old and k.section in self._numbers for k in keys)
        wanted = old if (by_number or old in self._named) and new not in self._named else new
        if own.act == wanted:
            return [(own, hit.place)]
        return [(each.key, _WHOLE) for each in equivalents] or [(own, hit.place)]


@lru_cache(maxsize=1024)
def _sections(library: StatuteLibrary, act: str) -> dict[int, str]:
    return {section_id(section): section for section in library.sections_of(act)}
