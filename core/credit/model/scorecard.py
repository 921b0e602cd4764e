"""The linear part of the model: a monotone scorecard, refitted to whichever fields were given.

Near its optimum the log-likelihood is a quadratic, and that quadratic is what is stored. The best
scorecard for any subset of the fields is then one small constrained solve, with no loans at hand.
So a grade weighs more when the interest rate is absent, as it would in a model trained without it.
"""

from functools import lru_cache
from pathlib import Path
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from core.credit.model.inputs import Encoding, Flags, Floats

_RIDGE = 20.0
_SMOOTHING = 200.0
"""The penalty on a change of slope at a knot."""
_NEWTON_STEPS = 6
_TOLERANCE = 1e-9


def sigmoid(margin: Any) -> Floats:
    return np.asarray(1 / (1 + np.exp(-np.asarray(margin, dtype=float))))


class Scorecard:
    def __init__(self, encoding: Encoding, arrays: dict[str, Floats]) -> None:
        self._encoding = encoding
        self._arrays = arrays
        self._weights = lru_cache(maxsize=4096)(self._solve)

    @classmethod
    def fit(cls, encoding: Encoding, numbers: Floats, defaulted: Floats, weight: Floats) -> Self:
        design = encoding.design(numbers)
        known = ~np.isnan(design)
        centre = weight @ np.nan_to_num(design) / np.maximum(weight @ known, _TOLERANCE)
        design = np.nan_to_num(design - centre)
        rate = float(np.average(defaulted, weights=weight))
        penalty = _penalty(encoding)
        margin = np.full(len(design), np.log(rate / (1 - rate)))
        for _ in range(_NEWTON_STEPS):
            chance = np.clip(sigmoid(margin), 1e-6, 1 - 1e-6)
            pull = weight * chance * (1 - chance)
            target = margin + (defaulted - chance) / (chance * (1 - chance))
            middle = pull @ design / pull.sum()
            around = design - middle
            curvature = around.T @ (around * pull[:, None]) + penalty
            slope = around.T @ (pull * target)
            weights = signed_minimum(curvature, slope, encoding.signs)
            margin = around @ weights + np.average(target, weights=pull)
        covariance = design.T @ (design * weight[:, None]) / weight.sum()
        spreads, intercepts = _intercepts(design @ weights, rate, weight)
        arrays = {"centre": centre, "curvature": curvature, "slope": slope}
        return cls(
            encoding,
            arrays | {"covariance": covariance, "spreads": spreads, "intercepts": intercepts},
        )

    @classmethod
    def load(cls, encoding: Encoding, path: Path) -> Self:
        with np.load(path) as stored:
            return cls(encoding, dict(stored))

    def save(self, path: Path) -> None:
        np.savez(path, allow_pickle=False, **self._arrays)

    def explain(self, numbers: Floats) -> tuple[Floats, Floats]:
        """Each row's intercept, and what each input adds to it, in log-odds."""
        given = np.ascontiguousarray(self._encoding.given(numbers))
        patterns, rows = np.unique(given.view(f"V{given.shape[1]}").ravel(), return_inverse=True)
        solved = [self._weights(pattern.tobytes()) for pattern in patterns]
        centred = self._encoding.design(numbers) - self._arrays["centre"]
        centred[np.isnan(centred)] = 0
        centred *= np.array([each[0] for each in solved])[rows]
        parts = np.add.reduceat(centred, self._encoding.first_column, axis=1)
        return np.array([each[1] for each in solved])[rows], parts

    def margin(self, numbers: Floats) -> Floats:
        explained = map(self.explain, np.array_split(numbers, 1 + len(numbers) // 5000))
        return np.concatenate([intercept + parts.sum(axis=1) for intercept, parts in explained])

    def information(self, given: Flags) -> float:
        """How much of the log-likelihood these fields account for."""
        return float(self._weights(given.tobytes())[0] @ self._arrays["slope"] / 2)

    def _solve(self, given: bytes) -> tuple[Floats, float]:
        stored, encoding = self._arrays, self._encoding
        used = np.flatnonzero(np.frombuffer(given, dtype=bool)[encoding.source][encoding.owner])
        weights = np.zeros(len(stored["slope"]))
        weights[used] = signed_minimum(
            stored["curvature"][used][:, used], stored["slope"][used], encoding.signs[used]
        )
        spread = np.sqrt(max(float(weights @ stored["covariance"] @ weights), 0.0))
        return weights, float(np.interp(spread, stored["spreads"], stored["intercepts"]))


def signed_minimum(curvature: Floats, slope: Floats, signs: NDArray[Any]) -> Floats:
    """Minimise w'Cw/2 - s'w with each weight on its sign's side of zero; sign 0 is free."""
    from scipy.optimize import nnls

    # With the free weights first and C = LL', this is the least-squares problem |L'w - L⁻¹s|. The
    # free weights can always fit their own rows of it, which leaves a small one in the others.
    order, free = np.argsort(signs != 0, kind="stable"), int((signs == 0).sum())
    upper = np.linalg.cholesky(curvature[order][:, order]).T
    target, held = np.linalg.solve(upper.T, slope[order]), signs[order][free:]
    weights = np.zeros(len(slope))
    if len(held):
        weights[free:] = held * nnls(upper[free:, free:] * held, target[free:], maxiter=10_000)[0]
    rest = target[:free] - upper[:free, free:] @ weights[free:]
    weights[:free] = np.linalg.solve(upper[:free, :free], rest)
    return weights[np.argsort(order)]


def _penalty(encoding: Encoding) -> Floats:
    size = len(encoding.owner)
    same_ramp = (encoding.owner[1:] == encoding.owner[:-1]) & ~encoding.is_level[1:]
    bends = np.diff(np.eye(size), axis=0)[same_ramp]
    return np.asarray(_RIDGE * np.eye(size) + _SMOOTHING * bends.T @ bends)


def _intercepts(score: Floats, rate: float, weight: Floats) -> tuple[Floats, Floats]:
    """For scores of every spread, the intercept that keeps the mean probability at `rate`."""
    shrinkage = np.linspace(0, 1.2, 25)
    intercepts = []
    intercept = np.log(rate / (1 - rate))
    for factor in shrinkage:
        for _ in range(3):
            chance = sigmoid(intercept + factor * score)
            intercept += weight @ (rate - chance) / (weight @ (chance * (1 - chance)))
        intercepts.append(intercept)
    spread = max(float(np.sqrt(np.average(score**2, weights=weight))), _TOLERANCE)
    return shrinkage * spread, np.array(intercepts)
