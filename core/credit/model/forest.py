"""XGBoost's trees, walked in NumPy from its own JSON format.

Importing xgboost takes over a second, which a cold question cannot spare, and its contributions
need a DMatrix for every call. A test holds this walk equal to XGBoost's own results.
"""

import json

import numpy as np

from core.credit.model.inputs import Floats


class Forest:
    def __init__(self, stored: bytes) -> None:
        self.stored = stored
        trees = json.loads(stored)["learner"]["gradient_booster"]["model"]["trees"]
        sizes = [len(tree["left_children"]) for tree in trees]
        self._roots = np.cumsum([0, *sizes[:-1]])

        def joined(key: str) -> np.ndarray:
            return np.concatenate([tree[key] for tree in trees])

        self._is_leaf = joined("left_children") < 0
        offset, itself = np.repeat(self._roots, sizes), np.arange(sum(sizes))
        # A leaf leads to itself, so that all trees can be walked in step.
        self._left = np.where(self._is_leaf, itself, joined("left_children") + offset)
        self._right = np.where(self._is_leaf, itself, joined("right_children") + offset)
        self._input = np.where(self._is_leaf, 0, joined("split_indices"))
        self._threshold = joined("split_conditions").astype(np.float32)
        self._missing_left = joined("default_left").astype(bool)
        self._mean = self._node_means(joined("sum_hessian"))

    def explain(self, numbers: Floats) -> tuple[float, Floats]:
        """The trees' mean output, and what each input adds to it along each row's paths."""
        rows, inputs = numbers.shape
        flat = numbers.astype(np.float32).ravel()
        row_start = np.arange(rows)[:, None] * inputs
        node = np.tile(self._roots, (rows, 1))
        parts = np.zeros(rows * inputs)
        while not self._is_leaf[node].all():
            cell = row_start + self._input[node]
            value = flat[cell]
            left = (value < self._threshold[node]) | (np.isnan(value) & self._missing_left[node])
            child = np.where(left, self._left[node], self._right[node])
            change = self._mean[child] - self._mean[node]
            parts += np.bincount(cell.ravel(), change.ravel(), minlength=len(parts))
            node = child
        return float(self._mean[self._roots].sum()), parts.reshape(rows, inputs)

    def _node_means(self, cover: Floats) -> Floats:
        """A leaf's value is stored as its threshold. Children come after their parent."""
        mean = self._threshold.astype(float)
        for node in np.flatnonzero(~self._is_leaf)[::-1]:
            left, right = self._left[node], self._right[node]
            mean[node] = (mean[left] * cover[left] + mean[right] * cover[right]) / cover[node]
        return mean
