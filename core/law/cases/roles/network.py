"""Fits the role model with PyTorch: the word model's weights, then bidirectional GRUs.

Run as `python -m core.law.cases.roles.network FOLDER`, so that PyTorch is never loaded into the
bot's own process. It reads `judgments.json` there, prints a line after each step, and writes
`model.npz`. All randomness is NumPy's, whose stream is the same on every platform.
"""

import io
import json
import sys
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import torch
from scipy.sparse import csr_matrix
from torch import nn
from torch.nn.utils.rnn import pad_sequence
from torch.optim.lr_scheduler import LinearLR

from core.law.cases.roles.labels import LABELS
from core.law.cases.roles.linear import Labels
from core.law.cases.roles.terms import Floats
from core.law.cases.roles.training import Example, fit

_WORD_STEPS = 40
_WORD_PENALTY = 0.4
_WIDTH = 96
_MEMORY = 48
_BATCH = 12
_BARE_SHARE = 0.35
_ROUGH_SHARE = 0.3
_INPUT_DROPOUT = 0.25
_DROPOUT = 0.3
_PADDING = -100


class Tagger(nn.Module):  # type: ignore[misc]
    def __init__(self, features: int, random: np.random.Generator) -> None:
        super().__init__()
        self.embed = nn.Linear(features, _WIDTH)
        self.onward, self.back = nn.GRU(_WIDTH, _MEMORY), nn.GRU(_WIDTH, _MEMORY)
        self.output = nn.Linear(_WIDTH + 2 * _MEMORY, len(LABELS))
        for bias in (weights for weights in self.parameters() if weights.ndim == 1):
            nn.init.zeros_(bias)
        grus = (self.onward, self.back)
        for gru in grus:
            # A bias on the update gate starts some units with a long memory.
            gru.bias_ih_l0.data[_MEMORY : 2 * _MEMORY] = torch.linspace(-1, 3, _MEMORY)
            gru.bias_hh_l0.requires_grad = False
        gates = [*(gru.weight_ih_l0 for gru in grus), *(gru.weight_hh_l0 for gru in grus)]
        for weights in (self.embed.weight, *gates, self.output.weight):
            outputs, inputs = weights.shape
            drawn = random.normal(0, inputs**-0.5, (inputs, outputs)).T
            if outputs == 3 * _MEMORY:  # drawn in ONNX's order of gates, with the update gate first
                drawn = np.vstack([np.split(drawn, 3)[gate] for gate in (1, 0, 2)])
            weights.data.copy_(torch.from_numpy(drawn))

    def forward(self, inputs: Any, lengths: Any, kept: Any = 1) -> Any:
        """Shapes are (sentence, judgment, feature). Packed sequences train several times slower."""
        hidden = self.embed(inputs).relu() * kept
        count = inputs.shape[0]
        reverse = (lengths - 1 - torch.arange(count)[:, None]).remainder(count).unsqueeze(-1)
        back, _ = self.back(hidden.gather(0, reverse.expand(-1, -1, _WIDTH)))
        onward, _ = self.onward(hidden)
        back = back.gather(0, reverse.expand(-1, -1, _MEMORY))
        return self.output(torch.cat([hidden, onward, back], dim=-1))


class Ensemble(nn.Module):  # type: ignore[misc]
    def __init__(self, taggers: list[Tagger]) -> None:
        super().__init__()
        self.taggers = nn.ModuleList(taggers)

    def forward(self, features: Any, length: Any) -> Any:
        each = [tagger(features[:, None], length)[:, 0].softmax(-1) for tagger in self.taggers]
        return torch.stack(each).mean(0)


def fit_words(terms: csr_matrix, labels: Labels) -> Floats:
    """Logistic regression. It is fitted once a fold, so a few full-batch steps have to do."""
    found = terms.tocoo()
    inputs = torch.sparse_coo_tensor(np.stack([found.row, found.col]), found.data, found.shape)
    inputs, targets = inputs.coalesce(), torch.from_numpy(labels)
    weights = torch.zeros(terms.shape[1] + 1, len(LABELS))
    weights[-1] = (targets.bincount(minlength=len(LABELS)) / len(labels) + 1e-4).log()
    optimiser = torch.optim.Adam([weights.requires_grad_()], 0.3, (0.7, 0.99))
    schedule = LinearLR(optimiser, 1, 0, _WORD_STEPS)
    for _ in range(_WORD_STEPS):
        loss = _loss(torch.sparse.mm(inputs, weights[:-1]) + weights[-1], targets)
        _step(loss + _WORD_PENALTY / 2 * weights[:-1].square().sum(), schedule)
    fitted: Floats = weights.detach().numpy()
    return fitted


def fit_networks(pairs: Sequence[tuple[Example, Example]], networks: int, epochs: int) -> bytes:
    """Each pair is a judgment whole, and without its preamble and signatures. Gives ONNX."""
    random = np.random.default_rng(0)

    def varied() -> list[tuple[Any, Any]]:
        return [_roughened(pair[random.random() < _BARE_SHARE], random) for pair in pairs]

    taggers = []
    for _ in range(networks):
        print(flush=True)
        taggers.append(_fit_tagger(varied, epochs, random))
    features, exported = varied()[0][0], io.BytesIO()
    torch.onnx.export(
        Ensemble(taggers).eval(),
        (features, torch.tensor([len(features)])),
        exported,
        input_names=["features", "length"],
        dynamic_axes={"features": {0: "sentences"}},
        dynamo=False,
    )
    return exported.getvalue()


def _roughened(example: Example, random: np.random.Generator) -> tuple[Any, Any]:
    """Now and then as if its capitals, quotation marks or numbering had been lost."""
    kept = random.random(example.typography.shape[1]) > 0.7 * (random.random() < _ROUGH_SHARE)
    features = np.hstack([example.features, example.typography * kept])
    return torch.from_numpy(features), torch.from_numpy(example.labels)


def _fit_tagger(
    varied: Callable[[], list[tuple[Any, Any]]], epochs: int, random: np.random.Generator
) -> Tagger:
    examples = varied()
    tagger = Tagger(examples[0][0].shape[1], random)
    optimiser = torch.optim.AdamW(tagger.parameters(), 0.006, (0.9, 0.99), weight_decay=0.1)
    starts = range(0, len(examples), _BATCH)
    schedule = LinearLR(optimiser, 1, 0, epochs * len(starts))
    for _ in range(epochs):
        # Judgments of like length share a batch, so that little of it is padding.
        examples.sort(key=lambda example: len(example[1]) * random.uniform(0.8, 1.2))
        for start in random.permutation(starts):
            features, labels = zip(*examples[start : start + _BATCH], strict=True)
            inputs, targets = pad_sequence(features), pad_sequence(labels, padding_value=_PADDING)
            scores = tagger(
                inputs * _kept(inputs.shape, _INPUT_DROPOUT, random),
                torch.tensor([len(own) for own in labels]),
                _kept((*targets.shape, _WIDTH), _DROPOUT, random),
            )
            _step(_loss(scores.flatten(0, 1), targets.flatten()), schedule)
        examples = varied()
    return tagger


def _kept(shape: Sequence[int], dropout: float, random: np.random.Generator) -> Any:
    kept = random.integers(256, size=tuple(shape), dtype=np.uint8) >= 256 * dropout
    return torch.from_numpy(kept) / (1 - dropout)


def _loss(scores: Any, targets: Any) -> Any:
    return nn.functional.cross_entropy(scores, targets, ignore_index=_PADDING, reduction="sum")


def _step(loss: Any, schedule: Any) -> None:
    schedule.optimizer.zero_grad()
    loss.backward()
    schedule.optimizer.step()
    schedule.step()


def main(folder: Path) -> None:
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    job = json.loads((folder / "judgments.json").read_text("utf-8"))
    second_stage = partial(fit_networks, networks=job["networks"], epochs=job["epochs"])
    fit(job["judgments"], fit_words, second_stage).save(folder / "model.npz")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
