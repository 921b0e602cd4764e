"""Why two cases are alike: the pair of sentences, in one role, that share the most telling words.

By meaning alone the nearest pair is nearly always boilerplate, such as "Leave granted."
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from core.law.cases.index import bm25
from core.law.cases.index.view import Mask, View
from core.law.cases.search.matter import Matter
from core.query import Role
from core.retrieval.bm25 import idf
from core.retrieval.postings import story_terms

_MOST_SENTENCES = 300
_REASONING = 0.5
"""Reasoning quotes the same statutes and authorities word for word, which explains little."""
_SMOOTHING = 20
"""Words added to each sentence's length, so that a heading does not win on one rare word."""


@dataclass(frozen=True)
class Pair:
    strength: float
    role: Role
    ours: int
    theirs: int
    """Positions in the matter, and in the other case."""


def best_pairs(view: View, matter: Matter, places: Sequence[int], among: Mask) -> dict[int, Pair]:
    best: dict[int, Pair] = {}
    for role, texts in matter.texts.items():
        positions = list(texts)[:_MOST_SENTENCES]
        each = [np.concatenate(story_terms([texts[position]])) for position in positions]
        terms = np.unique(np.concatenate(each))
        which, numbers = view.occurrences(terms)
        owners = view.owners[numbers]
        holders = bm25.holders(which, owners, len(terms), among)
        weights = idf(holders, int(among.sum()))
        ours = np.zeros((len(positions), len(terms)), dtype=np.float32)
        for row, its_terms in enumerate(each):
            columns = np.searchsorted(terms, its_terms)
            ours[row, columns] = weights[columns] / np.sqrt(len(its_terms) / 2 + _SMOOTHING)
        kept = np.isin(owners, places) & view.in_roles([role])[numbers]
        which, numbers, owners = which[kept], numbers[kept], owners[kept]
        for place in map(int, np.unique(owners)):
            candidates, rows = np.unique(numbers[owners == place], return_inverse=True)
            shared, columns = np.unique(which[owners == place], return_inverse=True)
            theirs = np.zeros((len(candidates), len(shared)), dtype=np.float32)
            theirs[rows, columns] = 1
            lengths = view.sentence_lengths[candidates] + _SMOOTHING
            strengths = ours[:, shared] @ theirs.T / np.sqrt(lengths)
            strengths *= _REASONING if role == "Reasoning" else 1
            row, column = map(int, np.unravel_index(strengths.argmax(), strengths.shape))
            if place not in best or strengths.max() > best[place].strength:
                position = view.locate(candidates[column])[1]
                best[place] = Pair(float(strengths.max()), role, positions[row], position)
    return best
