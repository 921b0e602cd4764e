"""The first stage: the roles that a sentence's own words suggest, by two linear models."""

import warnings
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_matrix
from scipy.special import softmax
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression

from core.law.cases.roles.labels import LABELS, TO_ROLES
from core.law.cases.roles.terms import Floats

Labels = NDArray[np.intp]
FitWords = Callable[[csr_matrix, Labels], Floats]
_SMOOTHING = 5
_NEVER = -30  # the intercept of a label that the training text lacks

# A few passes are enough, and the model is fitted once for each fold.
warnings.filterwarnings("ignore", category=ConvergenceWarning, module="sklearn.linear_model._sag")


def fit_logistic(features: csr_matrix | Floats, labels: Labels, passes: int) -> Floats:
    """A column of weights for each label, with the intercepts in the last row."""
    model = LogisticRegression(C=2.5, solver="saga", max_iter=passes, random_state=0)
    model.fit(features, labels)
    weights = np.zeros((features.shape[1] + 1, len(LABELS)), dtype=np.float32)
    weights[-1] = _NEVER
    weights[:, model.classes_] = np.vstack([model.coef_.T, model.intercept_])
    return weights


def probabilities(weights: Floats, features: csr_matrix | Floats) -> Floats:
    found: Floats = softmax(features @ weights[:-1] + weights[-1], axis=1)
    return found


@dataclass(frozen=True)
class WordModel:
    logistic: Floats
    lift: Floats
    """For each term and role, the log of how much likelier the term makes the role."""

    @classmethod
    def fit(cls, terms: csr_matrix, labels: Labels, fit_words: FitWords) -> "WordModel":
        counts = (terms > 0).astype(np.float32).T @ TO_ROLES[labels]
        shares = (counts.sum(axis=0) + 1) / counts.sum()
        likely = (counts + _SMOOTHING * shares) / (counts.sum(axis=1, keepdims=True) + _SMOOTHING)
        return cls(fit_words(terms, labels), np.log(likely / shares).astype(np.float32))

    def features(self, terms: csr_matrix) -> Floats:
        chances = probabilities(self.logistic, terms)
        lift = terms @ self.lift / np.maximum(np.asarray(terms.sum(axis=1)), 1)
        return np.hstack([2 * chances, np.log(chances + 1e-3) / 3 + 1, lift], dtype=np.float32)
