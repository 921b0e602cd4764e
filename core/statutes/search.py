"""Ranks provisions by a weighted sum of signals, and says how far the best can be trusted."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import Any, Self

import numpy as np

from core.errors import UnavailableError
from core.query import Intent
from core.statutes import wording
from core.statutes.glossary import Expanded, expand
from core.statutes.index import Index
from core.statutes.provision import Key
from core.statutes.refusals import Doubt, assess
from core.statutes.signals import Scores, Signals, gather
from core.statutes.vectors import PassageVectors

_NEAREST = 150
_MOST_MATCHES = 50


@dataclass(frozen=True)
class Match:
    key: Key
    relevance: float


@dataclass(frozen=True)
class Ranking:
    index: Index
    question: Expanded
    signals: Signals
    scores: Scores
    """Log-odds, up to a constant. Minus infinity for a row that may not be shown."""
    doubt: Doubt
    without_vectors: str | None
    """Why keywords alone were used, if they were."""

    def matches(self) -> list[Match]:
        """Best first. The best has the confidence as its relevance, and the rest fall away."""
        rows = np.argsort(-self.scores, kind="stable")[:_MOST_MATCHES]
        rows = rows[np.isfinite(self.scores[rows])]
        behind = self.scores[rows] - self.scores.max()
        relevance = self.doubt.confidence * np.exp(-((behind / _model()["reach"]) ** 2))
        return [
            Match(self.index.keys[row], round(float(value), 3))
            for row, value in zip(rows, relevance, strict=True)
        ]

    def score(self, key: Key) -> float:
        row = self.index.row_of.get(key)
        return -np.inf if row is None else float(self.scores[row])

    def leaning_on(self, other: Self, weight: float) -> Self:
        return replace(self, scores=(self.scores + weight * other.scores) / (1 + weight))

    def favouring(self, keys: Sequence[Key], by: float) -> Self:
        scores = self.scores.copy()
        scores[[self.index.row_of[key] for key in keys if key in self.index.row_of]] += by
        return replace(self, scores=scores)


class Searcher:
    def __init__(self, index: Index, vectors: PassageVectors) -> None:
        self.index = index
        self._vectors = vectors

    def rank(self, text: str, intent: Intent, *, acts: Sequence[str] = ()) -> Ranking:
        """Within `acts`, if any are given. Else the law in force stands for what it replaced."""
        index = self.index
        question = expand(text, knows=index.by_passage.knows, words=index.words)
        own = index.successors == np.arange(index.rows)
        within = np.isin(index.acts, acts) if acts else index.acts != ""
        old_code = bool(acts) and not (within & ~index.replaced).any()
        allowed = within if old_code else within & (own | ~within[index.successors])
        try:
            kin = sorted({*acts, *index.acts[index.successors[within]].tolist()}) if acts else []
            hits = self._vectors.nearest(index.stamp, question.text, limit=_NEAREST, acts=kin)
            without_vectors = None
        except UnavailableError as error:
            hits, without_vectors = None, str(error)
        signals = gather(index, question, intent, hits, old_code=old_code)
        model = _model()["keywords" if hits is None else "hybrid"]
        scores = np.zeros(index.rows, dtype=np.float32)
        for name, weight in model["ranking"].items():
            scores += weight * signals.by_name[name]
        shown = np.where(allowed, scores, np.float32(-np.inf))
        subjects = scores[len(index.keys) :]
        doubt = assess(text, index, signals, shown, subjects, model["trust"], act_named=bool(acts))
        return Ranking(index, question, signals, shown, doubt, without_vectors)


@cache
def _model() -> dict[str, Any]:
    return wording.table("weights")
