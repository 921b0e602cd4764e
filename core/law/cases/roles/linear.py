"""The first stage: what a sentence's own words suggest, by two linear models."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from core.law.cases.roles.labels import LABELS, TO_ROLES
from core.law.cases.roles.optimiser import Adam, softmax
from core.law.cases.roles.terms import Floats

_STEPS = 40
_PENALTY = 0.4
_SMOOTHING = 5


@dataclass(frozen=True)
class WordModel:
    logistic: Floats
    """Multinomial logistic regression over the labels. The last row is the intercepts."""
    lift: Floats
    """Naive Bayes over the roles: the log of how much likelier each term makes each."""

    @classmethod
    def fit(cls, terms: csr_array, labels: NDArray[np.intp]) -> "WordModel":
        counts = (terms > 0).astype(np.float32).T @ TO_ROLES[labels]
        shares = (counts.sum(axis=0) + 1) / counts.sum()
        likely = (counts + _SMOOTHING * shares) / (counts.sum(axis=1, keepdims=True) + _SMOOTHING)
        return cls(_fit_logistic(terms, labels), np.log(likely / shares).astype(np.float32))

    def features(self, terms: csr_array) -> Floats:
        chances = _chances(self.logistic, terms)
        lift = terms @ self.lift / np.maximum(terms.sum(axis=1), 1)[:, None]
        return np.hstack([2 * chances, np.log(chances + 1e-3) / 3 + 1, lift], dtype=np.float32)


def _chances(weights: Floats, terms: csr_array) -> Floats:
    return softmax(terms @ weights[:-1] + weights[-1])


def _fit_logistic(terms: csr_array, labels: NDArray[np.intp]) -> Floats:
    """It is fitted once a fold, so a few full-batch steps stand in for a solver."""
    targets = np.eye(len(LABELS), dtype=np.float32)[labels]
    weights = np.zeros((terms.shape[1] + 1, len(LABELS)), dtype=np.float32)
    weights[-1] = np.log(targets.mean(axis=0) + 1e-4)
    transposed = terms.T.tocsr()
    optimiser = Adam({"weights": weights}, momentum=0.7)
    for step in range(_STEPS):
        error = _chances(weights, terms) - targets
        gradient = np.vstack([transposed @ error + _PENALTY * weights[:-1], error.sum(axis=0)])
        optimiser.step({"weights": gradient}, rate=0.3 * (1 - step / _STEPS))
    return weights
