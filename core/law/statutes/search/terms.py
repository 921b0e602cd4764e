"""What to look for: each word of a question, with the Acts' own wordings for it."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property
from itertools import pairwise

from rapidfuzz import process
from rapidfuzz.distance import OSA

from core.law.statutes import wording
from core.law.statutes.search.descriptions import descriptions
from core.law.statutes.wording.cues import FAINT, PERIOD_FRAME, topic_stems
from core.law.statutes.wording.phrases import WORD, PhraseTable, stem_of
from core.retrieval.keyword_index import idf
from core.retrieval.keywords import stems

Frequencies = Callable[[Sequence[str]], dict[str, int]]
_SHORTEST_MENDED = 6
_SYNONYM = 0.85
_SYNONYM_IN_SEARCH = 0.6
_BACKGROUND = 0.5
_IMPLIED = 0.25
_FAINT = 0.4
_RAREST = 6.0  # a lay word is rare in the Acts, and no more telling for that
_UNKNOWN = 2.0


@dataclass(frozen=True)
class Term:
    stem: str
    synonyms: tuple[frozenset[str], ...]
    emphasis: float
    """1 for a word that asks, and less for one of the background."""
    rarity: float
    known: bool
    """Whether it, or a synonym, occurs in the library."""

    @property
    def weight(self) -> float:
        return self.emphasis * self.rarity

    def met_by(self, found: frozenset[str]) -> float:
        """From 0 to 1. A part of a longer wording counts for little."""
        if self.stem in found:
            return 1.0
        shares = (len(synonym & found) / len(synonym) for synonym in self.synonyms)
        return _SYNONYM * max(shares, default=0.0) ** 2


@dataclass(frozen=True)
class SearchTerms:
    text: str
    """The question as the models read it, with its abbreviations spelled out."""
    terms: tuple[Term, ...]

    @cached_property
    def weights(self) -> dict[str, float]:
        """Every stem to search for."""
        weights: dict[str, float] = {}
        for term in self.terms:
            for synonym in term.synonyms:
                share = (
                    term.emphasis * _SYNONYM_IN_SEARCH / (len(synonym) * len(term.synonyms)) ** 0.3
                )
                weights |= {stem: max(share, weights.get(stem, 0)) for stem in synonym}
        return weights | {term.stem: term.emphasis for term in self.terms}

    @cached_property
    def stems(self) -> frozenset[str]:
        return frozenset(self.weights)

    @cached_property
    def pairs(self) -> frozenset[tuple[str, str]]:
        return frozenset(pairwise(stems(self.text)))

    @cached_property
    def total(self) -> float:
        return sum(term.weight for term in self.terms) or 1.0

    @property
    def unknown_share(self) -> float:
        return sum(not term.known for term in self.terms) / max(len(self.terms), 1)

    def coverage(self, *found: frozenset[str]) -> float:
        """The share of the question, by weight, that these stems meet."""
        met = frozenset().union(*(self.stems & each for each in found))
        if met not in self._coverages:
            self._coverages[met] = sum(t.weight * t.met_by(met) for t in self.terms) / self.total
        return self._coverages[met]

    def most_missed(self, *found: frozenset[str]) -> float:
        """The weight of the weightiest term that these stems leave unmet, from 0 to 1."""
        met = frozenset().union(*(self.stems & each for each in found))
        return max((t.weight * (1 - t.met_by(met)) for t in self.terms), default=0.0) / _RAREST

    def asking(self) -> "SearchTerms":
        """Without the background."""
        return SearchTerms(self.text, tuple(t for t in self.terms if t.emphasis > _BACKGROUND))

    def among(self, stems: frozenset[str]) -> "SearchTerms":
        return SearchTerms(self.text, tuple(term for term in self.terms if term.stem in stems))

    def telling_apart(self, rivals: Sequence[frozenset[str]]) -> "SearchTerms":
        """Weighed by their rarity among these texts: every rival may speak of cheques."""
        met = Counter(self.stems & rival for rival in rivals)
        terms = []
        for term in self.terms:
            count = sum(n for found, n in met.items() if term.met_by(found) > _SYNONYM / 2)
            terms.append(replace(term, rarity=term.rarity * idf(count + 1, len(rivals) + 1)))
        return SearchTerms(self.text, tuple(terms))

    @cached_property
    def _coverages(self) -> dict[frozenset[str], float]:
        return {}


def search_terms(
    asking: str, background: str, implied: str, frequencies: Frequencies, size: int, *, timed: bool
) -> SearchTerms:
    """`implied` are words that were not typed, and that the models do not read.

    `frequencies` counts the passages, of `size` in all, that have each stem. `timed` says that a
    period is asked for.
    """
    asking, background = (_mended(text, frequencies) for text in (asking, background))
    emphases: dict[str, float] = {}
    synonyms: dict[str, set[frozenset[str]]] = defaultdict(set)
    for text, emphasis in ((implied, _IMPLIED), (background, _BACKGROUND), (asking, 1.0)):
        for stem, wordings in _with_synonyms(PERIOD_FRAME.sub(" ", text) if timed else text):
            emphases[stem] = emphasis * (_FAINT if stem in FAINT else 1)
            synonyms[stem] |= wordings
    every = {*emphases, *(stem for found in synonyms.values() for each in found for stem in each)}
    counts = frequencies(sorted(every))
    terms = []
    for stem, emphasis in emphases.items():
        # A wording is about as common as its rarest word.
        of_synonyms = [min(counts[each] for each in synonym) for synonym in synonyms[stem]]
        count = max([counts[stem], *sorted(of_synonyms)[: len(of_synonyms) // 2 + 1]])
        rarity = min(idf(count, size), _RAREST) if count else _UNKNOWN
        terms.append(Term(stem, tuple(synonyms[stem]), emphasis, rarity, bool(count)))
    return SearchTerms(_spelled_out(f"{background} {asking}".strip()), tuple(terms))


def _with_synonyms(text: str) -> Iterator[tuple[str, set[frozenset[str]]]]:
    words = WORD.findall(text)
    wordings: list[set[frozenset[str]]] = [set() for _ in words]
    for places, meanings in _glossary().find(words):
        for place in places:
            wordings[place].update(meanings)
    for word, found in zip(words, wordings, strict=True):
        is_content = topic_stems(word) or stem_of(word) in FAINT or (found and stems(word))
        if is_content and not word[0].isdigit():
            yield stem_of(word), found


def _spelled_out(text: str) -> str:
    abbreviations = wording.table("glossary")["abbreviations"]

    def with_meaning(word: re.Match[str]) -> str:
        short = word[0].lower()
        full = abbreviations.get(short) or (
            word[0][:-1].isupper() and abbreviations.get(short[:-1])
        )
        return f"{word[0]} ({full})" if full else word[0]

    return WORD.sub(with_meaning, text)


def _mended(text: str, frequencies: Frequencies) -> str:
    """A word that nothing knows is taken for a slip of one letter."""

    def mended(match: re.Match[str]) -> str:
        word = match[0].lower()
        if len(word) < _SHORTEST_MENDED or word in _vocabulary():
            return match[0]
        if all(frequencies(topic_stems(word)).values()):
            return match[0]
        near = process.extractOne(word, _vocabulary(), scorer=OSA.distance, score_cutoff=1)
        return near[2] if near and near[2][0] == word[0] else match[0]

    return WORD.sub(mended, text)


@cache
def _glossary() -> PhraseTable[frozenset[str]]:
    table = wording.table("glossary")
    entries = [(full, short) for short, full in table["abbreviations"].items()]
    for wordings, phrases in table["synonyms"].items():
        entries += [(each, phrases) for each in wordings.split("; ")]
    return PhraseTable((frozenset(stems(legal)), lay) for legal, lay in entries if stems(legal))


@cache
def _vocabulary() -> dict[str, str]:
    phrases = [each.phrase for found in descriptions().values() for each in found]
    words = re.findall(r"[a-z]{5,}", f"{phrases} {wording.table('glossary')}".lower())
    return {word: word for word in sorted(set(words))}
