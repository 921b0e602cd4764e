"""TF-IDF over words and pairs of words. Terms are kept as hashes, never as text."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, pairwise
from zlib import crc32

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_matrix
from sklearn.feature_extraction.text import TfidfVectorizer

Floats = NDArray[np.float32]


def _terms(sentence: str) -> list[int]:
    """How a sentence opens says much about its role, so those words count twice."""
    words = sentence.split()
    pairs = map(" ".join, pairwise(["^", *words, "$"]))
    terms = {*words, *pairs, *(f"^{word}" for word in words[:6]), "^" + " ".join(words[:3])}
    return [crc32(term.encode()) for term in terms]


def _tfidf(hashes: NDArray[np.uint32]) -> TfidfVectorizer:
    return TfidfVectorizer(
        analyzer=_terms,
        lowercase=False,
        smooth_idf=False,
        vocabulary=hashes.tolist(),
        dtype=np.float32,
    )


@dataclass(frozen=True)
class TermWeights:
    hashes: NDArray[np.uint32]
    idf: Floats

    @classmethod
    def fit(cls, judgments: Sequence[Sequence[str]]) -> "TermWeights":
        """A term of one or two judgments, such as a name, teaches nothing about others."""
        spread = Counter(term for own in judgments for term in set(chain(*map(_terms, own))))
        least = 3 if len(judgments) > 50 else 2
        hashes = np.array(sorted(t for t, count in spread.items() if count >= least), np.uint32)
        return cls(hashes, _tfidf(hashes).fit(chain(*judgments)).idf_)

    def matrix(self, sentences: Sequence[str]) -> csr_matrix:
        return self._vectoriser.transform(sentences)

    @cached_property
    def _vectoriser(self) -> TfidfVectorizer:
        vectoriser = _tfidf(self.hashes)
        vectoriser.idf_ = self.idf
        return vectoriser
