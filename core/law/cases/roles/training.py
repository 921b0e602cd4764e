"""Train the role model from labelled judgments. Training is seeded."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from core.datasets.loadable import Progress, no_progress
from core.law.cases.roles.features import SentenceFeatures, context
from core.law.cases.roles.labels import LABELS, NONE, TO_ROLES
from core.law.cases.roles.linear import WordModel
from core.law.cases.roles.model import RoleModel
from core.law.cases.roles.network import Example, Labels, fit_network
from core.law.cases.roles.terms import Floats, Vocabulary

Labelled = tuple[Sequence[str], Sequence[str]]
"""A judgment's sentences, and BUILD's label for each."""

TASK = "Training the role model"
_FOLDS = 5
_BARE_SHARE = 0.35
_ROUGH_SHARE = 0.3


@dataclass(frozen=True)
class _View:
    """One judgment as the network is shown it."""

    features: Floats
    typography: Floats
    labels: Labels

    def example(self, random: np.random.Generator) -> Example:
        """Now and then as if its capitals, quotation marks or numbering had been lost."""
        kept = random.random(self.typography.shape[1]) > 0.7 * (random.random() < _ROUGH_SHARE)
        return np.hstack([self.features, self.typography * kept]), self.labels


def train(
    judgments: Sequence[Labelled],
    progress: Progress = no_progress,
    *,
    networks: int = 3,
    epochs: int = 30,
) -> RoleModel:
    steps = 2 + networks
    progress(TASK, 0, steps)
    sheets = [SentenceFeatures.of(sentences) for sentences, _ in judgments]
    labels = [np.array([LABELS.index(label) for label in own]) for _, own in judgments]
    vocabulary = Vocabulary.of([sheet.terms for sheet in sheets])
    progress(TASK, 1, steps)
    words, suggested = _first_stage(vocabulary, sheets, labels)
    views = [_views(*parts) for parts in zip(sheets, suggested, labels, strict=True)]
    progress(TASK, 2, steps)
    random = np.random.default_rng(0)

    def examples() -> list[Example]:
        return [
            (bare if random.random() < _BARE_SHARE else whole).example(random)
            for whole, bare in views
        ]

    fitted = []
    for _ in range(networks):
        fitted.append(fit_network(examples, len(LABELS), epochs, random))
        progress(TASK, 2 + len(fitted), steps)
    return RoleModel(vocabulary, words, fitted, TO_ROLES[np.concatenate(labels)].mean(axis=0))


def _first_stage(
    vocabulary: Vocabulary, sheets: Sequence[SentenceFeatures], labels: Sequence[Labels]
) -> tuple[WordModel, list[Floats]]:
    """The word model, and for each judgment the output of one that never saw it.

    The network must learn how far to trust the words on new text, not on memorised text.
    """
    terms = vocabulary.matrix([terms for sheet in sheets for terms in sheet.terms])
    targets = np.concatenate(labels)
    lengths = [len(own) for own in labels]
    folds = np.repeat(np.arange(len(labels)) % _FOLDS, lengths)
    model = WordModel.fit(terms, targets)
    unseen = model.features(terms)
    for fold in range(_FOLDS):
        held = folds == fold
        unseen[held] = WordModel.fit(terms[~held], targets[~held]).features(terms[held])
    return model, np.split(unseen, np.cumsum(lengths)[:-1])


def _views(sheet: SentenceFeatures, suggested: Floats, labels: Labels) -> tuple[_View, _View]:
    """The judgment whole, and bare: without its preamble and signatures, as many are met."""
    whole = _View(np.hstack([context(sheet), suggested]), sheet.typography, labels)
    prose = np.flatnonzero(TO_ROLES[labels, NONE] == 0).tolist()
    if not prose:
        return whole, whole
    bare = sheet.only(prose)
    return whole, _View(
        np.hstack([context(bare), suggested[prose]]), bare.typography, labels[prose]
    )
