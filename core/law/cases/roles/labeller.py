"""Gives each sentence of a judgment a role and a confidence."""

from functools import cached_property
from itertools import pairwise
from typing import TYPE_CHECKING

from core.datasets.loadable import Progress, no_progress
from core.law.cases.analysis.findings import with_findings
from core.law.cases.judgment import Judgment, Labeller
from core.storage.home import Home

if TYPE_CHECKING:
    from core.law.cases.roles.store import ModelStore

_SETTLED: tuple[Labeller, ...] = ("person", "sample")


class RoleLabeller:
    def __init__(self, home: Home) -> None:
        self._home = home

    def prepare(self, progress: Progress = no_progress) -> None:
        """Train now if need be, so that the first judgment does not wait for it."""
        self._store.get(progress, retry=True)

    def weak(self) -> bool:
        """Whether the model learned from the sample alone, because BUILD could not be had."""
        return self._store.get(no_progress).weak

    def label(self, judgment: Judgment, progress: Progress = no_progress) -> Judgment:
        """With roles and findings. A role that a person gave is never changed."""
        sentences = judgment.sentences
        if all(sentence.labelled_by in _SETTLED for sentence in sentences):
            return with_findings(judgment)
        from core.law.cases.roles.features import SentenceFeatures

        stored = self._store.get(progress)
        numbers = pairwise([None, *(sentence.paragraph for sentence in sentences)])
        inputs = SentenceFeatures.of(
            [s.text for s in sentences], [before != own for before, own in numbers]
        )
        headed = bool(judgment.petitioner and (judgment.court or judgment.date))
        by: Labeller = "weak_model" if stored.weak else "model"
        labelled = tuple(
            sentence
            if sentence.labelled_by in _SETTLED
            else sentence.but(role=role, confidence=round(chance, 3), labelled_by=by)
            for sentence, (role, chance) in zip(
                sentences, stored.model.roles(inputs, headed=headed), strict=True
            )
        )
        return with_findings(judgment.but(sentences=labelled))

    @cached_property
    def _store(self) -> "ModelStore":
        from core.law.cases.roles.store import ModelStore

        return ModelStore(self._home)
