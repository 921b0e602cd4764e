"""Ranks provisions by a weighted sum of signals, and says how far the best can be trusted."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import Any, Protocol, Self

import numpy as np

from core.errors import UnavailableError
from core.law.statutes import wording
from core.law.statutes.provision import Key
from core.law.statutes.search.glossary import Expanded, expand
from core.law.statutes.search.index import Index
from core.law.statutes.search.refusals import RefusalReason, assess
from core.law.statutes.search.signals import Nearness, Scores, Signals, gather
from core.query import Intent

_NEAREST = 100
_MOST_MATCHES = 40
_SUREST = 0.99  # only a citation is certain
_UNRANKED = 3.0  # how far behind to put what another search left out
_SURVEY_SPREAD = 3.0


class Neighbours(Protocol):
    def near(self, stamp: str, text: str, *, limit: int, acts: Sequence[str] = ()) -> Nearness:
        """Raises UnavailableError when there are no vectors."""


@dataclass(frozen=True)
class ProvisionMatch:
    key: Key
    relevance: float


@dataclass(frozen=True)
class Ranking:
    index: Index
    question: Expanded
    signals: Signals
    scores: Scores
    """Log-odds, up to a constant. Minus infinity for a row that may not be shown."""
    doubt: RefusalReason
    without_vectors: str | None
    """Why keywords alone were used, if they were."""

    def matches(self) -> list[ProvisionMatch]:
        """Best first. The best has the confidence as its relevance, and the rest fall away."""
        rows = np.argsort(-self.scores, kind="stable")[:_MOST_MATCHES]
        rows = rows[np.isfinite(self.scores[rows])]
        behind = self.scores[rows] - self.scores.max()
        falling = np.exp(
            -((behind / _model()["reach"]) ** 2) - _model()["fade"] * np.arange(len(rows))
        )
        relevance = min(self.doubt.confidence, _SUREST) * falling
        return [
            ProvisionMatch(self.index.keys[row], round(float(value), 3))
            for row, value in zip(rows, relevance, strict=True)
        ]

    def score(self, key: Key) -> float:
        """That of its successor, for a provision that one stands for."""
        row = self.index.row_of.get(key)
        if row is None:
            return -np.inf
        return float(max(self.scores[row], self.scores[self.index.successors[row]]))

    def leaning_on(self, other: Self, weight: float) -> Self:
        doubt = max(self.doubt, other.doubt, key=lambda doubt: doubt.confidence)
        support = np.where(np.isfinite(other.scores), other.scores, other.scores.max() - _UNRANKED)
        scores = (self.scores + weight * support) / (1 + weight)
        return replace(self, scores=scores.astype(np.float32), doubt=doubt)

    def favouring(self, keys: Iterable[Key], by: float) -> Self:
        scores = self.scores.copy()
        scores[[self.index.row_of[key] for key in keys if key in self.index.row_of]] += by
        return replace(self, scores=scores)


class Searcher:
    def __init__(self, index: Index, vectors: Neighbours) -> None:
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
            nearness = self._vectors.near(index.stamp, question.text, limit=_NEAREST, acts=kin)
            without_vectors = None
        except UnavailableError as error:
            nearness, without_vectors = None, str(error)
        signals = gather(index, question, intent, nearness, old_code=old_code)
        model = _model()["keywords" if nearness is None else "hybrid"]
        scores = np.zeros(index.rows, dtype=np.float32)
        for name, weight in model["ranking"].items():
            scores += weight * signals.by_name[name]
        shown = np.where(allowed, scores, np.float32(-np.inf))
        doubt = assess(text, index, signals, scores, allowed, model["trust"])
        return Ranking(index, question, signals, shown, doubt, without_vectors)

    def survey(self, acts: Sequence[str]) -> Ranking:
        """For a question that only names Acts: what is most asked of them comes first."""
        ranking = self.rank("overview", "exploratory", acts=acts)
        asked = _SURVEY_SPREAD * self.index.asked
        scores = np.where(np.isfinite(ranking.scores), asked, ranking.scores)
        return replace(ranking, scores=scores, doubt=RefusalReason(1.0, None, {}))


@cache
def _model() -> dict[str, Any]:
    return wording.table("weights")
