"""TF-IDF over words and pairs of words. Terms are kept as hashes, never as text."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_matrix
from sklearn.feature_extraction import FeatureHasher
from sklearn.feature_extraction.text import TfidfTransformer

Floats = NDArray[np.float32]
_HASHER = FeatureHasher(2**22, input_type="string", alternate_sign=False, dtype=np.float32)


def _terms(sentence: str) -> set[str]:
    """How a sentence opens says much about its role, so those words count twice."""
    words = sentence.split()
    pairs = map(" ".join, pairwise(["^", *words, "$"]))
    return {*words, *pairs, *(f"^{word}" for word in words[:6]), "^" + " ".join(words[:3])}


def _counts(sentences: Sequence[str]) -> csr_matrix:
    return _HASHER.transform(map(_terms, sentences))


@dataclass(frozen=True)
class TermWeights:
    hashes: NDArray[np.intp]
    idf: Floats

    @classmethod
    def fit(cls, judgments: Sequence[Sequence[str]]) -> "TermWeights":
        """A term of one or two judgments, such as a name, teaches nothing about others."""
        each = [np.unique(_counts(sentences).indices) for sentences in judgments]
        spread = np.bincount(np.concatenate(each))
        hashes = np.flatnonzero(spread >= (3 if len(judgments) > 50 else 2))
        counts = _counts([sentence for sentences in judgments for sentence in sentences])
        return cls(hashes, TfidfTransformer().fit(counts[:, hashes]).idf_)

    def matrix(self, sentences: Sequence[str]) -> csr_matrix:
        tfidf = TfidfTransformer()
        tfidf.idf_ = self.idf
        return tfidf.transform(_counts(sentences)[:, self.hashes])
