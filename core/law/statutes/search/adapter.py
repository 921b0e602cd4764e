"""Tunes the encoder to the loaded Acts without touching its weights.

A ridge regression learns to carry the vector of a plain-language phrase to the centre of the
provision that it describes. A question is carried the same way, and compared with every centre.
"""

from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np

from core.law.statutes.search.index import Index
from core.law.statutes.search.passages import PassageKind
from core.retrieval.runtimes import Vectors

_FILE = "adapter.npz"
_RIDGE = 3.0
_IDENTITY = 0.7  # what the map falls back to where there are no phrases to learn from
_TITLE_SHARE = 0.5
_NEIGHBOURS = 15
_BLOCK = 1024


@dataclass(frozen=True)
class Adapter:
    mapping: Vectors
    centres: Vectors
    """One for each row of the index. Twins share theirs."""
    crowding: Vectors
    """How near each centre is to the phrases of other provisions. Such a one matches too much."""

    @classmethod
    def fit(cls, index: Index, vectors: Vectors) -> Self:
        """`vectors` has a row for each passage of the index."""
        families = index.successors[index.owners]

        def centres_of(kind: PassageKind) -> Vectors:
            sums = np.zeros((index.rows, vectors.shape[1]), dtype=np.float32)
            np.add.at(sums, families[index.kinds == kind], vectors[index.kinds == kind])
            return _unit(sums[index.successors])

        title, law, plain = (centres_of(kind) for kind in PassageKind)
        centres = np.where((index.acts == "")[:, None], plain, _unit(law + _TITLE_SHARE * title))
        phrases = vectors[index.kinds == PassageKind.PLAIN]
        described = families[index.kinds == PassageKind.PLAIN]
        targets = centres[described]
        prior = _RIDGE * np.eye(vectors.shape[1], dtype=np.float32)
        mapping = np.linalg.solve(
            phrases.T @ phrases + prior, phrases.T @ targets + _IDENTITY * prior
        )
        crowding = np.zeros(index.rows, dtype=np.float32)
        if len(phrases) > _NEIGHBOURS:
            overall = _unit(centres + plain)
            for start in range(0, index.rows, _BLOCK):
                rows = slice(start, start + _BLOCK)
                cosines = (overall[rows] @ phrases.T) * (index.successors[rows, None] != described)
                crowding[rows] = np.sort(cosines, axis=1)[:, -_NEIGHBOURS:].mean(axis=1)
        return cls(mapping, centres, crowding)

    @classmethod
    def open(cls, folder: Path) -> Self:
        with np.load(folder / _FILE) as arrays:
            return cls(arrays["mapping"], arrays["centres"], arrays["crowding"])

    def save(self, folder: Path) -> None:
        np.savez(folder / _FILE, mapping=self.mapping, centres=self.centres, crowding=self.crowding)

    def affinity(self, question: Vectors) -> Vectors:
        cosines: Vectors = self.centres @ _unit(question @ self.mapping)
        return cosines


def _unit(vectors: Vectors) -> Vectors:
    unit: Vectors = vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-6)
    return unit
