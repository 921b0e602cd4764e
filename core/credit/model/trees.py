"""The model's boosted trees, scored by XGBoost."""

import json
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from core.credit.model.inputs import Floats

if TYPE_CHECKING:
    from xgboost import Booster


class BoostedTrees:
    """XGBoost takes a second to import, so it is loaded only when something is scored."""

    def __init__(self, stored: bytes) -> None:
        json.loads(stored)  # so that a damaged file is found when the model is opened
        self.stored = stored

    def explain(self, numbers: Floats) -> tuple[Floats, Floats]:
        """Each row's margin, and what each input contributes to it along the row's tree paths."""
        from xgboost import DMatrix

        rows = DMatrix(numbers, nthread=1)
        contributions = self._booster.predict(rows, pred_contribs=True, approx_contribs=True)
        leaves = self._booster.predict(rows, pred_leaf=True).astype(int).reshape(len(numbers), -1)
        leaves += np.arange(leaves.shape[1]) * self._leaf_values.shape[1]
        # XGBoost's own sum is in single precision, which would move the sixth decimal of a
        # probability. Recorded decisions must replay to the same figure.
        margin = self._leaf_values.take(leaves).sum(axis=1)
        return margin, contributions[:, :-1].astype(float)

    @cached_property
    def _booster(self) -> "Booster":
        from xgboost import Booster

        return Booster({"nthread": 1}, model_file=bytearray(self.stored))

    @cached_property
    def _leaf_values(self) -> Floats:
        """By tree and node. XGBoost keeps a leaf's value where a split has its condition."""
        model = json.loads(self.stored)["learner"]["gradient_booster"]["model"]
        trees = [tree["split_conditions"] for tree in model["trees"]]
        values = np.zeros((len(trees), max(map(len, trees))), dtype=np.float32)
        for row, nodes in zip(values, trees, strict=True):
            row[: len(nodes)] = nodes
        return values.astype(float)
