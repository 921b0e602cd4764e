"""TF-IDF over words and pairs of words. Terms are kept as hashes, never as text."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from zlib import crc32

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

Floats = NDArray[np.float32]
Hashes = NDArray[np.uint32]


def term_hashes(sentence: str) -> Hashes:
    """Of a plain sentence. How it opens says much about its role, so those words count twice."""
    words = sentence.split()
    terms = {*words, *map(" ".join, pairwise(["^", *words, "$"]))}
    terms.update(f"^{word}" for word in words[:6])
    terms.add("^" + " ".join(words[:3]))
    return np.array([crc32(term.encode()) for term in terms], dtype=np.uint32)


@dataclass(frozen=True)
class Vocabulary:
    hashes: Hashes
    """Sorted."""
    weights: Floats

    @classmethod
    def of(cls, documents: Sequence[Sequence[Hashes]]) -> "Vocabulary":
        """A term of one or two judgments, such as a name, teaches nothing about others."""
        each = [np.concatenate(document) for document in documents]
        hashes, counts = np.unique(np.concatenate(each), return_counts=True)
        _, spread = np.unique(np.concatenate(list(map(np.unique, each))), return_counts=True)
        kept = spread >= (3 if len(documents) > 50 else 2)
        weights = np.log(sum(map(len, documents)) / counts[kept]) + 1
        return cls(hashes[kept], weights.astype(np.float32))

    def matrix(self, sentences: Sequence[Hashes]) -> csr_array:
        hashes = np.concatenate(sentences)
        rows = np.repeat(np.arange(len(sentences)), [len(terms) for terms in sentences])
        columns = np.searchsorted(self.hashes, hashes).clip(max=len(self.hashes) - 1)
        known = self.hashes[columns] == hashes
        rows, columns = rows[known], columns[known]
        values = self.weights[columns]
        values /= np.sqrt(np.bincount(rows, values**2, len(sentences)))[rows]
        return csr_array((values, (rows, columns)), shape=(len(sentences), len(self.hashes)))
