"""BM25 over stemmed words."""

import re
import threading
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Self

import bm25s
import numpy as np
import Stemmer
from bm25s.stopwords import STOPWORDS_EN_PLUS
from numpy.typing import NDArray

_WORD = re.compile(r"[^\W_]+")
_STOPWORDS = frozenset(STOPWORDS_EN_PLUS)
_local = threading.local()  # a stemmer must not be shared between threads


def stems(text: str) -> list[str]:
    if not hasattr(_local, "stemmer"):
        _local.stemmer = Stemmer.Stemmer("english")
    words = [word for word in _WORD.findall(text.lower()) if word not in _STOPWORDS]
    return list(_local.stemmer.stemWords(words))


class KeywordIndex:
    def __init__(self, index: bm25s.BM25) -> None:
        self._index = index

    @classmethod
    def build(cls, texts: Iterable[str], *, k1: float = 1.2, b: float = 0.75) -> Self:
        """There must be at least one text."""
        index = bm25s.BM25(k1=k1, b=b)
        index.index([stems(text) or ["_"] for text in texts], show_progress=False)
        return cls(index)

    @classmethod
    def open(cls, folder: Path) -> Self:
        return cls(bm25s.BM25.load(folder, show_progress=False))

    def save(self, folder: Path) -> None:
        self._index.save(folder, show_progress=False)

    def knows(self, stem: str) -> bool:
        return stem in self._index.vocab_dict

    def scores(self, terms: Sequence[str]) -> NDArray[np.float32]:
        """A score for every text, in the order they were given. `terms` come from `stems`."""
        known = [term for term in terms if self.knows(term)]
        if not known:
            return np.zeros(self._index.scores["num_docs"], dtype=np.float32)
        return np.asarray(self._index.get_scores(known), dtype=np.float32)
