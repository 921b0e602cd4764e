"""The trained role model, and its file."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import onnxruntime

from core.law.cases.roles.choice import choose
from core.law.cases.roles.features import SentenceFeatures, context
from core.law.cases.roles.format1 import onnx_network
from core.law.cases.roles.labels import PREAMBLE, TO_ROLES
from core.law.cases.roles.linear import WordModel, probabilities
from core.law.cases.roles.terms import Floats, TermWeights
from core.query import Role


@dataclass(frozen=True)
class RoleModel:
    terms: TermWeights
    words: WordModel
    second_stage: bytes | Floats
    """An ONNX network, or logistic weights where there were too few judgments to train one."""
    shares: Floats
    """Of each role in the training text."""

    def roles(self, inputs: SentenceFeatures, *, headed: bool = False) -> list[tuple[Role, float]]:
        """Each sentence's role and its probability. `headed`: a cause title is known to open it."""
        suggested = self.words.features(self.terms.matrix(inputs.words))
        labels = self._labels(np.hstack([context(inputs), suggested, inputs.typography]))
        if headed:
            labels[0] = np.eye(labels.shape[1])[PREAMBLE]
        headed = headed or (labels[0, PREAMBLE] > 0.5 and inputs.may_be_headed())
        return choose(labels @ TO_ROLES, inputs, self.shares, headed=headed)

    def _labels(self, features: Floats) -> Floats:
        if not isinstance(self.second_stage, bytes):
            return probabilities(self.second_stage, features)
        inputs = {"features": features, "length": np.array([len(features)])}
        found: Floats = self._session.run(None, inputs)[0]
        return found

    @cached_property
    def _session(self) -> Any:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        return onnxruntime.InferenceSession(self.second_stage, options, ["CPUExecutionProvider"])

    def save(self, path: Path) -> None:
        second = self.second_stage
        np.savez(
            path,
            allow_pickle=False,
            hashes=self.terms.hashes,
            idf=self.terms.idf,
            logistic=self.words.logistic,
            lift=self.words.lift,
            second_stage=np.frombuffer(second, np.uint8) if isinstance(second, bytes) else second,
            shares=self.shares,
        )

    @classmethod
    def load(cls, path: Path) -> "RoleModel":
        with path.open("rb") as file, np.load(file, allow_pickle=False) as stored:
            if "second_stage" in stored:
                second = stored["second_stage"]
            else:
                second = np.frombuffer(onnx_network(stored), np.uint8)
            return cls(
                TermWeights(stored["hashes"], stored["idf"]),
                WordModel(stored["logistic"], stored["lift"]),
                second.tobytes() if second.dtype == np.uint8 else second,
                stored["shares"],
            )
