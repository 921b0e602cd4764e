"""Which stored judgment a cited case is."""

import re
from collections import defaultdict
from collections.abc import Sequence

from core.law.cases.judgment import Precedent
from core.law.cases.leading import leading_case
from core.law.cases.parties import Title, common_words
from core.law.cases.reports import report_key
from core.law.cases.storage.entry import CaseRecord
from core.law.cases.wording import words

_YEAR = re.compile(r"(?<!\d)(?:19|20)\d\d(?!\d)")
_REPORTING_DELAY = 2
"""A citation carries the year of the report, which can be this long after the judgment."""


class PrecedentResolver:
    def __init__(self, entries: Sequence[CaseRecord]) -> None:
        self._entries = entries
        self._titles = [Title.of(entry.title) for entry in entries]
        self._by_citation: dict[str, list[int]] = defaultdict(list)
        self._by_word: dict[str, list[int]] = defaultdict(list)
        for place, (entry, title) in enumerate(zip(entries, self._titles, strict=True)):
            known = leading_case(entry)
            listed = (known.citation, *known.parallel_citations) if known else ()
            own = filter(None, (entry.citation, *entry.parallel_citations, *listed))
            for key in set(map(report_key, own)):
                self._by_citation[key].append(place)
            for word in {*title.first, *title.second} - common_words():
                self._by_word[word].append(place)

    def places(self, cited: Precedent, citing: CaseRecord) -> list[int]:
        """Empty if it is not loaded, or could be either of two rulings. Several are copies."""
        found = self._by_citation.get(report_key(cited.citation or "")) or self._by_title(cited)
        found = [place for place in found if _could_cite(citing, self._entries[place])]
        return found if len({self._entries[place].date for place in found}) == 1 else []

    def _by_title(self, cited: Precedent) -> list[int]:
        title = Title.of(cited.title)
        year = _YEAR.search(cited.citation or "")
        candidates = {
            p for word in (*title.first, *title.second) for p in self._by_word.get(word, ())
        }
        fits = {
            place: fit
            for place in candidates
            if (
                fit := _fit(
                    title, year and int(year[0]), self._titles[place], self._entries[place].year
                )
            )
        }
        return sorted(place for place, fit in fits.items() if fit == max(fits.values()))


def _fit(cited: Title, reported: int | None, title: Title, year: int | None) -> int:
    """How many words of the title the citation repeats, or 0 if it may mean another case."""
    if not (cited.first and cited.second):
        return 0
    if cited.first[-1] not in title.first or cited.second[0] not in title.second:
        return 0
    if year and reported and not 0 <= reported - year <= _REPORTING_DELAY:
        return 0
    named_states = words("states").intersection(cited.second[:2])
    if named_states - set(title.second) and words("states").intersection(title.second):
        return 0
    evidence, repeated = int(bool(year and reported)), 0
    for side, said in ((set(title.first), cited.first), (set(title.second), cited.second)):
        telling = side - common_words()
        found = len(telling.intersection(said))
        if found < min(2, len(telling)):
            return 0
        evidence += found
        repeated += len(side.intersection(said))
    return repeated if evidence >= 2 else 0


def _could_cite(citing: CaseRecord, cited: CaseRecord) -> bool:
    """None cites itself, or what came later."""
    if citing.date and cited.date:
        return cited.date < citing.date
    return citing.title != cited.title
