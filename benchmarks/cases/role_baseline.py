"""The baseline for roles: TF-IDF with position and neighbours, smoothed by Viterbi."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from scipy import sparse
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.svm import LinearSVC

from core.law.cases.judgment import ROLES, Sentence
from core.query import Role

_PLACES = 20
_SHARPNESS = 5


class RoleBaseline:
    def __init__(self, judgments: Sequence[Sequence[Sentence]]) -> None:
        texts = [[sentence.text for sentence in judgment] for judgment in judgments]
        roles = [[ROLES.index(sentence.role) for sentence in judgment] for judgment in judgments]
        self._tfidf = TfidfVectorizer(ngram_range=(1, 2), min_df=3, sublinear_tf=True)
        self._tfidf.fit(text for judgment in texts for text in judgment)
        rows = sparse.vstack([self._features(judgment) for judgment in texts])
        self._model = LinearSVC(C=0.3, class_weight="balanced", random_state=0).fit(
            rows, np.concatenate(roles)
        )
        steps = np.ones((len(ROLES), len(ROLES)))
        for judgment in roles:
            for before, after in pairwise(judgment):
                steps[before, after] += 1
        self._steps = np.log(steps / steps.sum(axis=1, keepdims=True))

    def roles(self, texts: Sequence[str]) -> list[Role]:
        scores = _SHARPNESS * self._model.decision_function(self._features(texts))
        best, links = scores[0], []
        for row in scores[1:]:
            options = best[:, None] + self._steps
            links.append(options.argmax(axis=0))
            best = options.max(axis=0) + row
        path = [best.argmax()]
        for link in reversed(links):
            path.append(link[path[-1]])
        return [ROLES[at] for at in reversed(path)]

    def _features(self, texts: Sequence[str]) -> sparse.csr_matrix:
        own, count = self._tfidf.transform(texts), len(texts)
        neighbours = [0.5 * sparse.eye(count, k=step) @ own for step in (-1, 1)]
        places = np.eye(_PLACES)[np.arange(count) * _PLACES // count]
        return sparse.hstack([own, *neighbours, sparse.csr_matrix(places)], format="csr")
