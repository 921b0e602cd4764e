"""Why two cases are alike: the pair of sentences, in one role, that share the most telling words.

By meaning alone the nearest pair is nearly always boilerplate, such as "Leave granted."
"""

import math
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from core.law.cases.index.terms import story_terms
from core.law.cases.index.view import View
from core.law.cases.search.dispute import Dispute
from core.query import Role

_MOST_SENTENCES = 300
_REASONING = 0.5
"""Reasoning quotes the same statutes and authorities word for word, which explains little."""
_SMOOTHING = 20
"""Words added to each sentence's length, so that a heading does not win on one rare word."""
_COMMON = 0.7
"""A term with a lower IDF is in half of all cases."""

Weighted = Mapping[str, Sequence[tuple[int, float]]]
"""For each term, the matter's sentences that have it, and its weight in each."""


@dataclass(frozen=True)
class Pair:
    strength: float
    role: Role
    ours: int
    theirs: int
    """Positions in the matter, and in the other case."""


def best_pairs(view: View, matter: Dispute, places: Sequence[int]) -> dict[int, Pair]:
    ours = {role: _weighted(view, texts) for role, texts in matter.texts.items()}
    found = {
        place: max(_pairs(view, place, ours), key=lambda pair: pair.strength, default=None)
        for place in places
    }
    return {place: pair for place, pair in found.items() if pair}


def _weighted(view: View, texts: Mapping[int, str]) -> Weighted:
    each = {position: story_terms([texts[position]]) for position in list(texts)[:_MOST_SENTENCES]}
    rarity = view.keywords.rarities("words", list({t for w, _ in each.values() for t in w}))
    rarity |= view.keywords.rarities("pairs", list({t for _, p in each.values() for t in p}))
    least = _COMMON if len(view.entries) > _SMOOTHING else 0
    weighted = defaultdict(list)
    for position, (words, pairs) in each.items():
        for term in {*words, *pairs}:
            if rarity[term] > least:
                weighted[term].append((position, rarity[term] / math.sqrt(len(words) + _SMOOTHING)))
    return weighted


def _pairs(view: View, place: int, ours: Mapping[Role, Weighted]) -> Iterator[Pair]:
    entry = view.entries[place]
    texts = view.catalogue.texts(entry)
    for role, weighted in ours.items():
        for theirs in entry.positions(role)[:_MOST_SENTENCES]:
            words, pairs = story_terms([texts[theirs]])
            shared: dict[int, float] = defaultdict(float)
            for term in sorted(weighted.keys() & {*words, *pairs}):
                for position, weight in weighted[term]:
                    shared[position] += weight
            if shared:
                position, strength = max(shared.items(), key=lambda item: item[1])
                scale = _REASONING if role == "Reasoning" else 1
                yield Pair(
                    scale * strength / math.sqrt(len(words) + _SMOOTHING), role, position, theirs
                )
