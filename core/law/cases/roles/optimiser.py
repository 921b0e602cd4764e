"""What both stages are trained with."""

import numpy as np

from core.law.cases.roles.terms import Floats

Weights = dict[str, Floats]


def softmax(scores: Floats) -> Floats:
    raised = np.exp(scores - scores.max(axis=-1, keepdims=True))
    shares: Floats = raised / raised.sum(axis=-1, keepdims=True)
    return shares


class Adam:
    """Changes the weights in place."""

    def __init__(self, weights: Weights, *, momentum: float = 0.9, decay: float = 0.0) -> None:
        self._weights = weights
        self._momentum = momentum
        self._decay = decay
        self._means = {name: np.zeros_like(array) for name, array in weights.items()}
        self._squares = {name: np.zeros_like(array) for name, array in weights.items()}
        self._steps = 0

    def step(self, gradients: Weights, rate: float) -> None:
        self._steps += 1
        unbiased = (1 - 0.99**self._steps) ** 0.5 / (1 - self._momentum**self._steps)
        for name, gradient in gradients.items():
            mean, square = self._means[name], self._squares[name]
            mean += (1 - self._momentum) * (gradient - mean)
            square += 0.01 * (gradient * gradient - square)
            self._weights[name] *= 1 - rate * self._decay
            self._weights[name] -= rate * unbiased * mean / (np.sqrt(square) + 1e-8)
