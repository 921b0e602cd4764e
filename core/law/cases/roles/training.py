"""Train the role model from labelled judgments. Training is seeded."""

import json
import os
import subprocess
import sys
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import numpy as np

from core.datasets.loadable import Progress, no_progress
from core.errors import UnavailableError
from core.law.cases.roles.features import SentenceFeatures, context
from core.law.cases.roles.labels import LABELS, NONE, TO_ROLES
from core.law.cases.roles.linear import FitWords, Labels, WordModel, fit_logistic
from core.law.cases.roles.model import RoleModel
from core.law.cases.roles.terms import Floats, TermWeights

Labelled = tuple[Sequence[str], Sequence[str]]
"""A judgment's sentences, and BUILD's label for each."""

TASK = "Training the role model"
_FOLDS = 5


class Example(NamedTuple):
    features: Floats
    typography: Floats
    labels: Labels


def train(
    judgments: Sequence[Labelled],
    progress: Progress = no_progress,
    *,
    networks: int = 3,
    epochs: int = 30,
) -> RoleModel:
    """Runs network.py in a process of its own. With no networks, it is two logistic regressions."""
    if not networks:
        return fit(judgments, partial(fit_logistic, passes=10), _logistic_stage)
    progress(TASK, 0, networks + 1)
    with TemporaryDirectory() as name, Path(name, "errors").open("w+") as errors:
        job = {"judgments": judgments, "networks": networks, "epochs": epochs}
        Path(name, "judgments.json").write_text(json.dumps(job), "utf-8")
        with subprocess.Popen(
            [sys.executable, "-P", "-m", f"{__package__}.network", name],
            env=os.environ | {"PYTHONPATH": os.pathsep.join(map(os.path.abspath, sys.path))},
            stdout=subprocess.PIPE,
            stderr=errors,
        ) as trainer:
            for done, _ in enumerate(trainer.stdout or (), start=1):
                progress(TASK, done, networks + 1)
        if trainer.returncode:
            errors.seek(0)
            cause = errors.read().strip().rpartition("\n")[2] or f"exit {trainer.returncode}"
            raise UnavailableError(f"The role model could not be trained: {cause}.")
        progress(TASK, networks + 1, networks + 1)
        return RoleModel.load(Path(name, "model.npz"))


def fit(
    judgments: Sequence[Labelled],
    fit_words: FitWords,
    second_stage: Callable[[Sequence[tuple[Example, Example]]], bytes | Floats],
) -> RoleModel:
    all_inputs = [SentenceFeatures.of(sentences) for sentences, _ in judgments]
    labels = [np.array([LABELS.index(label) for label in own]) for _, own in judgments]
    terms = TermWeights.fit([inputs.words for inputs in all_inputs])
    words, suggested = _first_stage(terms, all_inputs, labels, fit_words)
    pairs = [_whole_and_bare(*parts) for parts in zip(all_inputs, suggested, labels, strict=True)]
    shares = TO_ROLES[np.concatenate(labels)].mean(axis=0)
    return RoleModel(terms, words, second_stage(pairs), shares)


def _whole_and_bare(
    inputs: SentenceFeatures, suggested: Floats, labels: Labels
) -> tuple[Example, Example]:
    """Many judgments come without their preamble and signatures, so each is shown both ways."""

    def example(rows: list[int]) -> Example:
        part = inputs.only(rows)
        return Example(np.hstack([context(part), suggested[rows]]), part.typography, labels[rows])

    whole = list(range(len(labels)))
    return example(whole), example(np.flatnonzero(TO_ROLES[labels, NONE] == 0).tolist() or whole)


def _logistic_stage(pairs: Sequence[tuple[Example, Example]]) -> Floats:
    examples = [example for pair in pairs for example in pair]
    features = np.vstack([np.hstack([e.features, e.typography]) for e in examples])
    return fit_logistic(features, np.concatenate([e.labels for e in examples]), passes=60)


def _first_stage(
    weights: TermWeights,
    all_inputs: Sequence[SentenceFeatures],
    labels: Sequence[Labels],
    fit_words: FitWords,
) -> tuple[WordModel, list[Floats]]:
    """The word model, and for each judgment the output of one that never saw it.

    The network must learn how far to trust the words on new text, not on memorised text.
    """
    terms = weights.matrix([words for inputs in all_inputs for words in inputs.words])
    targets = np.concatenate(labels)
    lengths = [len(own) for own in labels]
    folds = np.repeat(np.arange(len(labels)) % _FOLDS, lengths)
    model = WordModel.fit(terms, targets, fit_words)
    unseen = model.features(terms)
    for fold in range(_FOLDS):
        held = folds == fold
        unseen[held] = WordModel.fit(terms[~held], targets[~held], fit_words).features(terms[held])
    return model, np.split(unseen, np.cumsum(lengths)[:-1])
