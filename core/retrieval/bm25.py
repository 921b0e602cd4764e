"""BM25, computed from postings when a question is asked."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Self

import numpy as np
from numpy.typing import NDArray

from core.retrieval.postings import Numbers, Postings, hashed

K1 = 1.2
B = 0.75
Scores = NDArray[np.float64]


def idf(frequencies: Numbers, total: int) -> Scores:
    return np.log((total + 1) / (frequencies + 0.5))


def bm25(
    which: Numbers,
    texts: Numbers,
    weights: Scores,
    lengths: Scores,
    among: NDArray[np.bool_],
    b: float = B,
) -> tuple[Scores, Scores]:
    """Each text's score, and each term's weight times its IDF.

    `which` and `texts` give the term and the text of each occurrence. Only the texts in `among`
    are scored, and only they count towards the statistics.
    """
    kept = among[texts]
    which, texts = which[kept], texts[kept]
    if not len(which):
        return np.zeros(len(among)), weights
    runs = np.flatnonzero(np.diff(which * len(among) + texts, prepend=-1))
    counts = np.diff(runs, append=len(which))
    which, texts = which[runs], texts[runs]
    weights = weights * idf(np.bincount(which, minlength=len(weights)), int(among.sum()))
    damping = K1 * (1 - b + b * lengths[texts] / lengths[among].mean())
    gains = weights[which] * counts / (counts + damping)
    return np.bincount(texts, gains, len(among)).astype(np.float64), weights


class Bm25Texts:
    """A fixed list of texts, scored by BM25."""

    def __init__(self, postings: Postings, b: float = B) -> None:
        self._postings = postings
        self._b = b
        self._lengths = np.maximum(postings.lengths, 1).astype(np.float64)

    @classmethod
    def build(cls, texts: Iterable[str]) -> Self:
        return cls(Postings.build(texts))

    @classmethod
    def open(cls, folder: Path, b: float = B) -> Self:
        return cls(Postings.open(folder), b)

    def save(self, folder: Path) -> None:
        folder.mkdir()
        self._postings.save(folder)

    def knows(self, stem: str) -> bool:
        return bool(len(self._postings.occurrences(hashed([stem]))[0]))

    def scores(self, terms: Sequence[str]) -> NDArray[np.float32]:
        """A score for every text, in the order they were given. `terms` come from `stems`."""
        which, texts = self._postings.occurrences(hashed(terms))
        every = np.ones(len(self._lengths), dtype=bool)
        scores, _ = bm25(which, texts, np.ones(len(terms)), self._lengths, every, self._b)
        return scores.astype(np.float32)
