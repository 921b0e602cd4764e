"""The second stage: a small bidirectional GRU over a judgment's sentences.

It is written in NumPy because importing PyTorch costs more time and memory than the labelling.
Arrays are shaped (sentence, judgment, feature); inside the GRU, a direction comes second.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from core.law.cases.roles.optimiser import Adam, Weights, softmax
from core.law.cases.roles.terms import Floats

Labels = NDArray[np.intp]
Example = tuple[Floats, Labels]

WIDTH = 96
MEMORY = 48
_BATCH = 12
_RATE = 0.006
_DECAY = 0.1
_INPUT_DROPOUT = 0.25
_DROPOUT = 0.3


@dataclass(frozen=True)
class _Trace:
    """What the forward pass leaves for the backward one."""

    inputs: Floats
    hidden: Floats
    both_ways: Floats
    states: Floats
    gates: Floats
    candidates: Floats
    recalled: Floats
    joined: Floats


def new_weights(features: int, classes: int, random: np.random.Generator) -> Weights:
    def drawn(*shape: int) -> Floats:
        return random.normal(0, shape[-2] ** -0.5, shape).astype(np.float32)

    gate_bias = np.zeros((2, 1, 3 * MEMORY), dtype=np.float32)
    gate_bias[..., :MEMORY] = np.linspace(-1, 3, MEMORY)  # some units start with a long memory
    return {
        "input": drawn(features, WIDTH),
        "input_bias": np.zeros(WIDTH, dtype=np.float32),
        "gates": drawn(2, WIDTH, 3 * MEMORY),
        "gate_bias": gate_bias,
        "recurrent": drawn(2, MEMORY, 3 * MEMORY),
        "output": drawn(WIDTH + 2 * MEMORY, classes),
        "output_bias": np.zeros(classes, dtype=np.float32),
    }


def predict(weights: Weights, features: Floats) -> Floats:
    """The probability of each class, for each sentence of one judgment."""
    present = np.ones((len(features), 1), dtype=np.float32)
    trace = _forward(weights, features[:, None], present, np.float32(1))
    return softmax(trace.joined @ weights["output"] + weights["output_bias"])[:, 0]


def fit_network(
    epoch_examples: Callable[[], Sequence[Example]],
    classes: int,
    epochs: int,
    random: np.random.Generator,
) -> Weights:
    examples = epoch_examples()
    weights = new_weights(examples[0][0].shape[1], classes, random)
    optimiser = Adam(weights, decay=_DECAY)
    for epoch in range(epochs):
        # Judgments of like length share a batch, so that little of it is padding.
        order = np.argsort([len(labels) * random.uniform(0.8, 1.2) for _, labels in examples])
        starts = random.permutation(range(0, len(order), _BATCH))
        for done, start in enumerate(starts):
            inputs, labels = _padded([examples[at] for at in order[start : start + _BATCH]])
            inputs *= _kept(inputs.shape, _INPUT_DROPOUT, random)
            kept = _kept((*labels.shape, WIDTH), _DROPOUT, random)
            rate = _RATE * (1 - (epoch + done / len(starts)) / epochs)
            optimiser.step(loss_gradients(weights, inputs, labels, kept)[1], rate)
        examples = epoch_examples()
    return weights


def _kept(shape: tuple[int, ...], dropout: float, random: np.random.Generator) -> Floats:
    kept = random.integers(256, size=shape, dtype=np.uint8) >= 256 * dropout
    return np.multiply(kept, 1 / (1 - dropout), dtype=np.float32)


def _padded(examples: Sequence[Example]) -> Example:
    longest = max(len(labels) for _, labels in examples)
    inputs = np.zeros((longest, len(examples), examples[0][0].shape[1]), dtype=np.float32)
    labels = np.full((longest, len(examples)), -1)
    for column, (features, own) in enumerate(examples):
        inputs[: len(own), column], labels[: len(own), column] = features, own
    return inputs, labels


def _times(left: Floats, right: Floats) -> Floats:
    """A product over the last axis, as one call to BLAS."""
    return (left.reshape(-1, left.shape[-1]) @ right).reshape(*left.shape[:-1], -1)


def _summed_outer(left: Floats, right: Floats) -> Floats:
    return left.reshape(-1, left.shape[-1]).T @ right.reshape(-1, right.shape[-1])


def _forward(
    weights: Weights, inputs: Floats, present: Floats, kept: Floats | np.float32
) -> _Trace:
    hidden = np.maximum(_times(inputs, weights["input"]) + weights["input_bias"], 0) * kept
    both_ways = np.stack([hidden, hidden[::-1]])
    driven = np.stack([_times(both_ways[way], weights["gates"][way]) for way in (0, 1)], axis=1)
    driven += weights["gate_bias"]
    # Padding shuts the update gate, so that the state passes through it unchanged.
    driven[..., :MEMORY] += 40 * (1 - np.stack([present, present[::-1]], axis=1))[..., None]
    shape = (*driven.shape[:-1], MEMORY)
    states = np.zeros((len(inputs) + 1, *shape[1:]), dtype=driven.dtype)
    gates = np.empty((*shape[:-1], 2 * MEMORY), dtype=driven.dtype)
    candidates, recalled = np.empty(shape, driven.dtype), np.empty(shape, driven.dtype)
    for at, drive in enumerate(driven):
        memory = states[at] @ weights["recurrent"]
        gates[at] = gate = 0.5 + 0.5 * np.tanh(0.5 * (drive + memory)[..., : 2 * MEMORY])
        recalled[at] = memory[..., 2 * MEMORY :]
        candidates[at] = new = np.tanh(drive[..., 2 * MEMORY :] + gate[..., MEMORY:] * recalled[at])
        states[at + 1] = new + gate[..., :MEMORY] * (states[at] - new)
    joined = np.concatenate([hidden, states[1:, 0], states[:0:-1, 1]], axis=-1)
    return _Trace(inputs, hidden, both_ways, states, gates, candidates, recalled, joined)


def loss_gradients(
    weights: Weights, inputs: Floats, labels: Labels, kept: Floats
) -> tuple[float, Weights]:
    """The cross-entropy summed over a batch, in which padding has the label -1."""
    present = (labels >= 0).astype(inputs.dtype)
    trace = _forward(weights, inputs, present, kept)
    error = softmax(_times(trace.joined, weights["output"]) + weights["output_bias"])
    own = (*np.nonzero(present), labels[labels >= 0])
    loss = -float(np.log(error[own] + 1e-12).sum())
    error[own] -= 1
    error *= present[..., None]
    d_joined = _times(error, weights["output"].T)
    d_states = np.stack([d_joined[..., WIDTH:-MEMORY], d_joined[::-1, :, -MEMORY:]], axis=1)
    d_driven, d_memory = _through_time(weights["recurrent"], trace, d_states)
    d_forward, d_backward = (_times(d_driven[:, way], weights["gates"][way].T) for way in (0, 1))
    d_hidden = (d_joined[..., :WIDTH] + d_forward + d_backward[::-1]) * kept * (trace.hidden > 0)
    return loss, {
        "input": _summed_outer(trace.inputs, d_hidden),
        "input_bias": d_hidden.sum(axis=(0, 1)),
        "gates": np.stack([_summed_outer(trace.both_ways[w], d_driven[:, w]) for w in (0, 1)]),
        "gate_bias": d_driven.sum(axis=(0, 2))[:, None],
        "recurrent": np.stack(
            [_summed_outer(trace.states[:-1, w], d_memory[:, w]) for w in (0, 1)]
        ),
        "output": _summed_outer(trace.joined, error),
        "output_bias": error.sum(axis=(0, 1)),
    }


def _through_time(recurrent: Floats, trace: _Trace, d_states: Floats) -> tuple[Floats, Floats]:
    """The gradients at the gates' two inputs: from the sentence, and from the previous state."""
    update, reset = trace.gates[..., :MEMORY], trace.gates[..., MEMORY:]
    by_candidate = (1 - update) * (1 - trace.candidates**2)
    by_update = (trace.states[:-1] - trace.candidates) * update * (1 - update)
    by_reset = by_candidate * trace.recalled * reset * (1 - reset)
    d_memory = np.stack([by_update, by_reset, by_candidate * reset], axis=-2)
    flat = d_memory.reshape(*d_states.shape[:-1], 3 * MEMORY)
    transposed = np.ascontiguousarray(recurrent.transpose(0, 2, 1))
    for at in reversed(range(len(d_states))):
        d_memory[at] *= d_states[at][..., None, :]
        if at:
            d_states[at - 1] += d_states[at] * update[at] + flat[at] @ transposed
    d_driven = flat.copy()
    d_driven[..., 2 * MEMORY :] = d_states * by_candidate
    return d_driven, flat
