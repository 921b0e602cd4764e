"""Train the role model from labelled judgments. Training is seeded."""

import subprocess
import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from numpy.typing import ArrayLike

from core.datasets.loadable import Progress, no_progress
from core.errors import UnavailableError
from core.law.cases.roles.features import SentenceFeatures, context
from core.law.cases.roles.labels import LABELS, NONE, TO_ROLES
from core.law.cases.roles.linear import Labels, WordModel, fit_logistic
from core.law.cases.roles.model import RoleModel
from core.law.cases.roles.terms import Floats, TermWeights

Labelled = tuple[Sequence[str], Sequence[str]]
"""A judgment's sentences, and BUILD's label for each."""

TASK = "Training the role model"
_FOLDS = 5


def train(
    judgments: Sequence[Labelled],
    progress: Progress = no_progress,
    *,
    networks: int = 3,
    epochs: int = 30,
) -> RoleModel:
    """With no networks, the second stage is a logistic regression."""
    steps = 2 + networks
    progress(TASK, 0, steps)
    all_inputs = [SentenceFeatures.of(sentences) for sentences, _ in judgments]
    labels = [np.array([LABELS.index(label) for label in own]) for _, own in judgments]
    terms = TermWeights.fit([inputs.words for inputs in all_inputs])
    progress(TASK, 1, steps)
    words, suggested = _first_stage(terms, all_inputs, labels)
    progress(TASK, 2, steps)
    features, targets = [], []
    for inputs, scores, own in zip(all_inputs, suggested, labels, strict=True):
        # Many judgments come without their preamble and signatures, so each is shown both ways.
        whole = list(range(len(own)))
        for rows in (whole, np.flatnonzero(TO_ROLES[own, NONE] == 0).tolist() or whole):
            part = inputs.only(rows)
            features.append(np.hstack([context(part), scores[rows], part.typography]))
            targets.append(own[rows])
    second: bytes | Floats
    if networks:
        second = _fit_networks(
            lambda done: progress(TASK, 2 + done, steps),
            features=np.vstack(features),
            labels=np.concatenate(targets),
            lengths=[len(own) for own in targets],
            classes=len(LABELS),
            typography=all_inputs[0].typography.shape[1],
            networks=networks,
            epochs=epochs,
        )
    else:
        second = fit_logistic(np.vstack(features), np.concatenate(targets), passes=60)
    return RoleModel(terms, words, second, TO_ROLES[np.concatenate(labels)].mean(axis=0))


def _first_stage(
    weights: TermWeights, all_inputs: Sequence[SentenceFeatures], labels: Sequence[Labels]
) -> tuple[WordModel, list[Floats]]:
    """The word model, and for each judgment the output of one that never saw it.

    The network must learn how far to trust the words on new text, not on memorised text.
    """
    terms = weights.matrix([words for inputs in all_inputs for words in inputs.words])
    targets = np.concatenate(labels)
    lengths = [len(own) for own in labels]
    folds = np.repeat(np.arange(len(labels)) % _FOLDS, lengths)
    model = WordModel.fit(terms, targets)
    unseen = model.features(terms)
    for fold in range(_FOLDS):
        held = folds == fold
        unseen[held] = WordModel.fit(terms[~held], targets[~held]).features(terms[held])
    return model, np.split(unseen, np.cumsum(lengths)[:-1])


def _fit_networks(report: Callable[[int], None], **arrays: ArrayLike) -> bytes:
    """Runs network.py in a process of its own, and returns its ONNX file."""
    with TemporaryDirectory() as name, Path(name, "errors").open("w+") as errors:
        np.savez(Path(name, "examples.npz"), allow_pickle=False, **arrays)
        command = [sys.executable, "-P", str(Path(__file__).with_name("network.py")), name]
        with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=errors) as trainer:
            for line in trainer.stdout or ():
                report(int(line))
        if trainer.returncode:
            errors.seek(0)
            cause = errors.read().strip().rpartition("\n")[2] or f"exit {trainer.returncode}"
            raise UnavailableError(f"The role model could not be trained: {cause}.")
        return Path(name, "network.onnx").read_bytes()
