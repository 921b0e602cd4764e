"""The default model: a scorecard's margin, corrected by boosted trees."""

import json
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np

from core.credit.model.fields import LOAN_TO_INCOME, FieldSet
from core.credit.model.inputs import Encoding, Floats, Input, Table
from core.credit.model.scorecard import Scorecard, sigmoid
from core.credit.model.trees import BoostedTrees

_ROWS_AT_ONCE = 1000
_DECIMALS = 6
"""The stored figure is the one that the policy saw, on any machine."""


@dataclass(frozen=True)
class Scores:
    probability: Floats
    effects: Floats
    """How far each given field moves the probability from that of an average applicant."""


class DefaultModel:
    def __init__(self, inputs: Sequence[Input], scorecard: Scorecard, trees: BoostedTrees) -> None:
        self.inputs = {each.name: each for each in inputs}
        self.encoding = Encoding(inputs)
        self.known = FieldSet(each.field for each in inputs if each.name != LOAN_TO_INCOME.name)
        self.fields = tuple(it.name for it in self.known if it.name in self.encoding.names)
        """The fields that have a bearing on the probability."""
        self._scorecard = scorecard
        self._trees = trees
        self._presence = np.array([each.presence for each in self.encoding.inputs])

    @classmethod
    def load(cls, folder: Path) -> Self:
        inputs = [Input(**each) for each in json.loads((folder / "inputs.json").read_bytes())]
        scorecard = Scorecard.load(Encoding(inputs), folder / "scorecard.npz")
        return cls(inputs, scorecard, BoostedTrees((folder / "trees.json").read_bytes()))

    def save(self, folder: Path) -> None:
        folder.mkdir()
        inputs = [each.model_dump() for each in self.inputs.values()]
        (folder / "inputs.json").write_text(json.dumps(inputs), encoding="utf-8")
        self._scorecard.save(folder / "scorecard.npz")
        (folder / "trees.json").write_bytes(self._trees.stored)

    def score(self, columns: Table, count: int | None = None) -> Scores:
        count = len(next(iter(columns.values()))) if count is None else count
        numbers = self.encoding.numbers(columns, count)
        probability, effects = np.empty(count), np.empty((count, len(self.encoding.names)))
        for start in range(0, count, _ROWS_AT_ONCE):
            rows = slice(start, start + _ROWS_AT_ONCE)
            probability[rows], effects[rows] = self._explain(numbers[rows])
        return Scores(probability.round(_DECIMALS), effects)

    def most_informative(self, given: Collection[str]) -> str | None:
        """The missing field that would add most to what the given ones say."""

        def information(*added: str) -> float:
            names = {*given, *added}
            if {"loan_amnt", "annual_inc"} <= names:
                names.add(LOAN_TO_INCOME.name)
            return self._scorecard.information(np.array([n in names for n in self.encoding.names]))

        gains = {name: information(name) for name in self.fields if name not in given}
        best = max(gains, key=gains.__getitem__, default=None)
        return best if best and gains[best] > information() + 1e-6 else None

    def _explain(self, numbers: Floats) -> tuple[Floats, Floats]:
        intercept, linear = self._scorecard.explain(numbers)
        tree_margin, boosted = self._trees.explain(numbers)
        margin = intercept + linear.sum(axis=1) + tree_margin
        # That a field was given, or was not, is no fact about the applicant: it joins the baseline.
        parts = np.add.reduceat(linear + boosted - self._presence, self.encoding.first_input, 1)
        parts[~self.encoding.given(numbers)] = 0
        moved = parts.sum(axis=1)
        moved = np.where(np.abs(moved) < 1e-6, 1e-6, moved)
        probability = sigmoid(margin)
        per_log_odds = (probability - sigmoid(margin - moved)) / moved
        return probability, parts * per_log_odds[:, None]
