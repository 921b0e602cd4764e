"""A linear classifier over `features`. `python -m benchmarks fit routing` makes its weights."""

import json
from collections.abc import Iterable
from functools import cache
from math import exp
from pathlib import Path

from core.errors import UnavailableError

WEIGHTS = Path(__file__).parent / "weights"
FORMAT = 1
UNIT = 100
"""Weights are stored as whole hundredths."""
BIAS = "bias"


class Classifier:
    def __init__(self, labels: list[str], weights: dict[str, list[int]]) -> None:
        self._labels = labels
        self._weights = weights

    def probabilities(self, features: Iterable[str]) -> dict[str, float]:
        weights = self._weights
        rows = [weights[name] for name in (BIAS, *features) if name in weights]
        scores = [sum(column) / UNIT for column in zip(*rows, strict=True)]
        top = max(scores)
        odds = [exp(score - top) for score in scores]
        total = sum(odds)
        return {label: each / total for label, each in zip(self._labels, odds, strict=True)}


@cache
def classifier(name: str) -> Classifier:
    stored = json.loads((WEIGHTS / f"{name}.json").read_bytes())
    if stored["format"] != FORMAT:
        raise UnavailableError(f"The {name} classifier has another format. Install Munshi again.")
    return Classifier(stored["labels"], stored["weights"])
