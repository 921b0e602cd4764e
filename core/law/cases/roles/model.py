"""The trained role model, and its file."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from core.law.cases.roles.choice import choose
from core.law.cases.roles.features import SentenceFeatures, context
from core.law.cases.roles.labels import PREAMBLE, TO_ROLES
from core.law.cases.roles.linear import WordModel
from core.law.cases.roles.network import predict
from core.law.cases.roles.optimiser import Weights
from core.law.cases.roles.terms import Floats, Vocabulary
from core.query import Role


@dataclass(frozen=True)
class RoleModel:
    vocabulary: Vocabulary
    words: WordModel
    networks: Sequence[Weights]
    shares: Floats
    """Of each role in the training text."""

    def roles(self, sheet: SentenceFeatures, *, headed: bool = False) -> list[tuple[Role, float]]:
        """Each sentence's role and its probability. `headed`: a cause title is known to open it."""
        suggested = self.words.features(self.vocabulary.matrix(sheet.terms))
        features = np.hstack([context(sheet), suggested, sheet.typography])
        labels = np.mean([predict(network, features) for network in self.networks], axis=0)
        if headed:
            labels[0] = np.eye(labels.shape[1])[PREAMBLE]
        headed = headed or (labels[0, PREAMBLE] > 0.5 and sheet.may_be_headed())
        return choose(labels @ TO_ROLES, sheet, self.shares, headed=headed)

    def save(self, path: Path) -> None:
        arrays = {
            "hashes": self.vocabulary.hashes,
            "idf": self.vocabulary.weights,
            "logistic": self.words.logistic,
            "lift": self.words.lift,
            "shares": self.shares,
        }
        for name in self.networks[0]:
            arrays[f"network.{name}"] = np.stack([network[name] for network in self.networks])
        np.savez(path, allow_pickle=False, **arrays)

    @classmethod
    def load(cls, path: Path) -> "RoleModel":
        with path.open("rb") as file, np.load(file, allow_pickle=False) as stored:
            arrays = dict(stored)
        stacked = {
            name.removeprefix("network."): array
            for name, array in arrays.items()
            if name.startswith("network.")
        }
        return cls(
            Vocabulary(arrays["hashes"], arrays["idf"]),
            WordModel(arrays["logistic"], arrays["lift"]),
            [dict(zip(stacked, one, strict=True)) for one in zip(*stacked.values(), strict=True)],
            arrays["shares"],
        )
