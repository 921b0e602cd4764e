"""Which stored judgments cite which, found from "A v. B" in their text."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cache
from typing import NamedTuple

from core.law.cases.storage.entry import CaseRecord
from core.law.cases.wording import words

_VERSUS = re.compile(r"\s(?:[vV]/?[sS]?\.?|[vV]ersus|VERSUS)\s")
_YEAR = re.compile(r"(?<!\d)(?:19|20)\d\d(?!\d)")
_REPORTING_DELAY = 2
"""A citation carries the year of the report, which can be this long after the judgment."""
_SIDE_WORDS = 7
_SIDE_CHARS = 110


class Mention(NamedTuple):
    before: Sequence[str]
    after: Sequence[str]
    years: Sequence[int]


def mentions(texts: Iterable[str]) -> list[Mention]:
    text = " ".join(texts)
    found = []
    for match in _VERSUS.finditer(text):
        before = text[max(0, match.start() - _SIDE_CHARS) : match.start()]
        after = _VERSUS.split(text[match.end() : match.end() + _SIDE_CHARS], maxsplit=1)[0]
        years = [int(year) for year in _YEAR.findall(after)]
        named = _YEAR.split(after, maxsplit=1)[0]
        found.append(Mention(names(before)[-_SIDE_WORDS:], names(named)[:_SIDE_WORDS], years))
    return [mention for mention in found if mention.before and mention.after]


def names(text: str) -> list[str]:
    """The words of a party's name, without initials, honorifics and "and others"."""
    idle = words("party_filler")
    return [word for word in re.findall(r"[^\W\d_]{3,}", text.lower()) if word not in idle]


class _Parties(NamedTuple):
    first: frozenset[str]
    second: frozenset[str]


def links(
    entries: Sequence[CaseRecord], said: Sequence[Sequence[Mention]]
) -> list[tuple[int, int]]:
    """Pairs of places in `entries`: the citing case, and the one it cites."""
    parties: dict[int, _Parties] = {}
    by_word = defaultdict(set)
    for place, entry in enumerate(entries):
        sides = _VERSUS.split(entry.title, maxsplit=1)
        if len(sides) == 2:
            parties[place] = _Parties(*(frozenset(names(side)[:_SIDE_WORDS]) for side in sides))
            for word in (parties[place].first | parties[place].second) - _common():
                by_word[word].add(place)

    found = set()
    for citing, its_mentions in enumerate(said):
        for mention in its_mentions:
            candidates = {
                place
                for word in (*mention.before, *mention.after)
                for place in by_word.get(word, ())
            }
            fits = {
                place: fit
                for place in candidates
                if (fit := _fit(mention, parties[place], entries[place].year))
            }
            best = max(fits.values(), default=0)
            found |= {
                (citing, cited)
                for cited, fit in fits.items()
                if fit == best and _could_cite(entries[citing], entries[cited])
            }
    return sorted(found)


def _fit(mention: Mention, parties: _Parties, year: int | None) -> int:
    """How many words of the title the mention repeats, or 0 if it may mean another case."""
    if mention.before[-1] not in parties.first or mention.after[0] not in parties.second:
        return 0
    dated = year is not None and bool(mention.years)
    if year and dated and not any(0 <= y - year <= _REPORTING_DELAY for y in mention.years):
        return 0
    named_states = words("states").intersection(mention.after[:2])
    if named_states - parties.second and parties.second & words("states"):
        return 0
    evidence, repeated = int(dated), 0
    for side, said in ((parties.first, mention.before), (parties.second, mention.after)):
        telling = side - _common()
        found = len(telling.intersection(said))
        if found < min(2, len(telling)):
            return 0
        evidence += found
        repeated += len(side.intersection(said))
    return repeated if evidence >= 2 else 0


@cache
def _common() -> frozenset[str]:
    return words("common_parties") | words("states")


def _could_cite(citing: CaseRecord, cited: CaseRecord) -> bool:
    """A judgment's own heading names it, and none cites what came later."""
    earlier = not (citing.date and cited.date) or cited.date < citing.date
    return earlier and citing.title != cited.title
