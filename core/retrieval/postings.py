"""An inverted index from words and pairs of neighbouring words to sentences.

It stores occurrences, not scores. Statistics are counted when a question is asked, over just the
cases that the asker may see, which a ready-made BM25 index cannot do.
"""

import re
import zlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Self

import numpy as np
from numpy.typing import NDArray

from core.retrieval.keywords import stems

Terms = NDArray[np.uint64]
"""A word is its stem's CRC-32. A pair is two of those, side by side in 64 bits."""
Numbers = NDArray[np.int64]
_TELLING = re.compile(r"[^\W\d]{2,}|[1-9](?!00)\d\d[a-z]?")
"""A word, or a number that looks like a section's: 138, 498a."""


def words_of(text: str) -> Terms:
    return hashed(stems(text))


def pairs_of(words: Terms) -> Terms:
    return (words[:-1] << np.uint64(32)) | words[1:]


def story_terms(texts: Iterable[str]) -> tuple[Terms, Terms]:
    """The words and pairs of a narrative. Its dates, amounts and initials match only by chance."""
    words, pairs = [hashed([])], [hashed([])]
    for text in texts:
        found = stems(text)
        telling = np.array([bool(_TELLING.fullmatch(stem)) for stem in found], dtype=bool)
        terms = hashed(found)
        words.append(terms[telling])
        pairs.append(pairs_of(terms)[telling[:-1] & telling[1:]])
    return np.concatenate(words), np.concatenate(pairs)


def hashed(found: Sequence[str]) -> Terms:
    return np.array([zlib.crc32(stem.encode()) for stem in found], dtype=np.uint64)


@dataclass(frozen=True)
class Postings:
    terms: Terms
    """Sorted."""
    starts: Numbers
    """Where each term's run begins in `sentences`, and where the last one ends."""
    sentences: NDArray[np.int32]
    """A sentence's number for each occurrence, ascending within a term."""
    lengths: NDArray[np.int32]
    """The words in each sentence."""

    @classmethod
    def build(cls, texts: Iterable[str]) -> Self:
        each = [words_of(text) for text in texts]
        lengths = np.array([len(words) for words in each], dtype=np.int32)
        words = np.concatenate([hashed([]), *each])
        owners = np.repeat(np.arange(len(each), dtype=np.int32), lengths)
        within = owners[:-1] == owners[1:]
        found = np.concatenate([words, pairs_of(words)[within]])
        order = np.argsort(found, kind="stable")
        terms, starts = np.unique(found[order], return_index=True)
        sentences = np.concatenate([owners, owners[1:][within]])[order]
        return cls(terms, np.append(starts, len(found)), sentences, lengths)

    @classmethod
    def open(cls, folder: Path) -> Self:
        return cls(*(np.load(folder / f"{f.name}.npy", mmap_mode="r") for f in fields(cls)))

    def save(self, folder: Path) -> None:
        for field in fields(self):
            np.save(folder / f"{field.name}.npy", getattr(self, field.name))

    def occurrences(self, terms: Terms) -> tuple[Numbers, Numbers]:
        """For each occurrence: the place of its term in `terms`, and its sentence."""
        first = self.starts[np.searchsorted(self.terms, terms, side="left")]
        counts = self.starts[np.searchsorted(self.terms, terms, side="right")] - first
        which = np.repeat(np.arange(len(terms)), counts)
        rows = np.arange(counts.sum()) + (first - (np.cumsum(counts) - counts))[which]
        return which, self.sentences[rows].astype(np.int64)
