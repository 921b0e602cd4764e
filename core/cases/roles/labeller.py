"""Gives each sentence of a judgment a role and a confidence."""

from functools import cached_property

import numpy as np

from core.backend import Progress, no_progress
from core.cases.disposition import with_disposition
from core.cases.judgment import ROLES, Judgment
from core.cases.roles.terms import Vocabulary, term_hashes
from core.cases.roles.text import plain
from core.cases.sample import sample_judgments
from core.home import Home


class RoleLabeller:
    def __init__(self, home: Home) -> None:
        self._home = home

    def prepare(self, progress: Progress = no_progress) -> None:
        _ = self._centroids

    def weak(self) -> bool:
        return True

    @cached_property
    def _centroids(self) -> tuple[Vocabulary, np.ndarray]:
        judgments = sample_judgments()
        terms = [[term_hashes(plain(s.text)) for s in j.sentences] for j in judgments]
        vocabulary = Vocabulary.of(terms)
        roles = np.eye(len(ROLES))[[ROLES.index(s.role) for j in judgments for s in j.sentences]]
        sums = vocabulary.matrix([t for document in terms for t in document]).T @ roles
        return vocabulary, sums / np.linalg.norm(sums, axis=0)

    def label(
        self, judgment: Judgment, progress: Progress = no_progress, *, cache: bool = False
    ) -> Judgment:
        vocabulary, centroids = self._centroids
        terms = [term_hashes(plain(sentence.text)) for sentence in judgment.sentences]
        sentences = tuple(
            sentence
            if sentence.labelled_by in ("person", "sample")
            else sentence.but(
                role=ROLES[row.argmax()], confidence=float(row.max()), labelled_by="weak_model"
            )
            for sentence, row in zip(
                judgment.sentences, vocabulary.matrix(terms) @ centroids, strict=True
            )
        )
        return with_disposition(judgment.but(sentences=sentences))
