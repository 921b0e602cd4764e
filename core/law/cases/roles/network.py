"""Trains the second stage, bidirectional GRUs over a judgment's sentences, and exports it to ONNX.

Run as `python network.py FOLDER`, so that PyTorch is never loaded into the bot's own process.
It reads `examples.npz` there, prints a line as each network is done, and writes `network.onnx`.
"""

import sys
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import nn
from torch.nn.utils.rnn import pad_sequence

Example = tuple[Any, Any]
"""Tensors of a judgment's features and labels, with a row for each sentence."""

_WIDTH = 96
_MEMORY = 48
_BATCH = 12
_BARE_SHARE = 0.35
_ROUGH_SHARE = 0.3
_PADDING = -100


class Tagger(nn.Module):  # type: ignore[misc]
    def __init__(self, features: int, labels: int) -> None:
        super().__init__()
        self.embed = nn.Sequential(
            nn.Dropout(0.25), nn.Linear(features, _WIDTH), nn.ReLU(), nn.Dropout(0.3)
        )
        self.onward = nn.GRU(_WIDTH, _MEMORY)
        self.back = nn.GRU(_WIDTH, _MEMORY)
        self.output = nn.Linear(_WIDTH + 2 * _MEMORY, labels)
        for weights in self.parameters():
            if weights.ndim == 2:
                nn.init.kaiming_normal_(weights, nonlinearity="linear")
            else:
                nn.init.zeros_(weights)
        for gru in (self.onward, self.back):
            # A bias on the update gate starts some units with a long memory.
            gru.bias_ih_l0.data[_MEMORY : 2 * _MEMORY] = torch.linspace(-1, 3, _MEMORY)

    def forward(self, inputs: Any, lengths: Any) -> Any:
        """Shapes are (sentence, judgment, feature). Packed sequences train several times slower."""
        hidden = self.embed(inputs)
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


def _varied(whole: Example, bare: Example, typography: int) -> Example:
    """Sometimes without its preamble, or as if its capitals and punctuation had been lost."""
    features, labels = bare if torch.rand(()) < _BARE_SHARE else whole
    if torch.rand(()) < _ROUGH_SHARE:
        features = features.clone()
        features[:, -typography:] *= torch.rand(typography) > 0.7
    return features, labels


def _fit(pairs: list[tuple[Example, Example]], labels: int, typography: int, epochs: int) -> Tagger:
    tagger = Tagger(pairs[0][0][0].shape[1], labels)
    optimiser = torch.optim.AdamW(tagger.parameters(), 0.006, (0.9, 0.99), weight_decay=0.1)
    steps = epochs * -(-len(pairs) // _BATCH)
    schedule = torch.optim.lr_scheduler.LinearLR(optimiser, 1, 0, steps)
    for _ in range(epochs):
        examples = [_varied(whole, bare, typography) for whole, bare in pairs]
        # Judgments of like length share a batch, so that little of it is padding.
        examples.sort(key=lambda example: len(example[1]) * float(0.8 + 0.4 * torch.rand(())))
        for start in (_BATCH * torch.randperm(steps // epochs)).tolist():
            inputs, targets = zip(*examples[start : start + _BATCH], strict=True)
            scores = tagger(pad_sequence(inputs), torch.tensor([len(own) for own in targets]))
            padded = pad_sequence(targets, padding_value=_PADDING)
            loss = nn.functional.cross_entropy(
                scores.flatten(0, 1), padded.flatten(), ignore_index=_PADDING, reduction="sum"
            )
            optimiser.zero_grad()
            loss.backward()
            optimiser.step()
            schedule.step()
    return tagger


def main(folder: Path) -> None:
    """The examples alternate: a judgment whole, then the same without preamble and signatures."""
    torch.manual_seed(0)
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    stored = np.load(folder / "examples.npz")
    lengths = stored["lengths"].tolist()
    features, labels = (torch.from_numpy(stored[k]).split(lengths) for k in ("features", "labels"))
    examples = list(zip(features, labels, strict=True))
    pairs = list(zip(examples[::2], examples[1::2], strict=True))
    taggers = []
    for _ in range(stored["networks"]):
        taggers.append(_fit(pairs, *(int(stored[k]) for k in ("classes", "typography", "epochs"))))
        print(len(taggers), flush=True)
    torch.onnx.export(
        Ensemble(taggers).eval(),
        (features[0], torch.tensor(lengths[:1])),
        folder / "network.onnx",
        input_names=["features", "length"],
        dynamic_axes={"features": {0: "sentences"}},
        dynamo=False,
    )


if __name__ == "__main__":
    main(Path(sys.argv[1]))
