"""Whether a newly trained model should take over from the one that is serving.

A served model is fitted to its whole book, so it cannot be tested on that book. Each version
therefore keeps a holdout: its validation model, the loans that this was tested on, and fingerprints
of the loans that each model was fitted to. Champion and challenger are compared only on loans that
neither was fitted to.
"""

from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np
from numpy.typing import NDArray

from core.credit.model.card import TrainingSource
from core.credit.model.default_model import DefaultModel
from core.credit.model.inputs import Flags, Floats, Table, present, rows_of
from core.credit.training.registry import ModelVersion

_FEWEST_TO_COMPARE = 100
_STANDARD_ERRORS = 2
_LEAST_DIFFERENCE = 0.002
"""In log loss. With many loans, a difference too small to matter would still be significant."""
_MOSTLY_COVERED = 0.8
_ARRAYS = ("defaulted", "tested", "twin_saw", "model_saw")


@dataclass(frozen=True)
class Holdout:
    validation_model: DefaultModel
    fields: Table
    defaulted: Flags
    tested: NDArray[np.uint64]
    twin_saw: NDArray[np.uint64]
    """Fingerprints of the validation model's training loans. It is stored under this name."""
    model_saw: NDArray[np.uint64]
    """The same for the served model."""

    @classmethod
    def load(cls, folder: Path) -> Self:
        with np.load(folder / "trial.npz") as stored:
            arrays = dict(stored)
        named = {name: arrays.pop(name) for name in _ARRAYS}
        return cls(validation_model=DefaultModel.load(folder / "twin"), fields=arrays, **named)

    def save(self, folder: Path) -> None:
        self.validation_model.save(folder / "twin")
        arrays = {n: c.astype(str) if c.dtype == object else c for n, c in self.fields.items()}
        arrays |= {name: getattr(self, name) for name in _ARRAYS}
        np.savez_compressed(folder / "trial.npz", allow_pickle=False, **arrays)


def incompatibility(old: TrainingSource, new: TrainingSource) -> str | None:
    """Why a model of the old book could not serve the new one, however well it had validated."""
    if old.origin == "sample":
        return "was trained on the built-in sample"
    if old.currency and new.currency and old.currency != new.currency:
        return f"was trained on amounts in {old.currency}"
    if old.fields != new.fields:
        return "was trained on a book with other columns"
    return None


def challenge(old: ModelVersion, new: ModelVersion) -> tuple[bool, str]:
    """Whether the new version takes over, and why."""
    name = old.card.version
    if why := incompatibility(old.card.book, new.card.book):
        return True, f"{name} {why}"
    theirs, ours = Holdout.load(old.folder), Holdout.load(new.folder)
    if _covered(old.model, ours.fields) < _MOSTLY_COVERED:
        return True, f"much of this book is outside the training data of {name}"
    if old.card.validation.better_than_chance and not new.card.validation.better_than_chance:
        return False, "validation could not tell it from chance"
    if new.card.validation.better_than_chance and not old.card.validation.better_than_chance:
        return True, f"validation could not tell {name} from chance"
    contests = (
        (ours, ~np.isin(ours.tested, theirs.twin_saw), ours.validation_model),
        (theirs, ~np.isin(theirs.tested, ours.model_saw), new.model),
        (theirs, ~np.isin(theirs.tested, ours.twin_saw), ours.validation_model),
    )
    for holdout, unseen, challenger in contests:
        if unseen.sum() < max(_FEWEST_TO_COMPARE, len(unseen) / 5):
            continue
        fields, defaulted = rows_of(holdout.fields, unseen), holdout.defaulted[unseen]
        before, after = (
            _losses(each, fields, defaulted) for each in (theirs.validation_model, challenger)
        )
        noise = _STANDARD_ERRORS * (after - before).std() / np.sqrt(len(after))
        worse = bool((after - before).mean() > max(noise, _LEAST_DIFFERENCE))
        return not worse, (
            f"it validated {'worse' if worse else 'no worse'} than {name} on {len(after):,} loans "
            f"that neither was fitted to (log loss {after.mean():.4f} against {before.mean():.4f})"
        )
    return True, f"too few loans are new to both it and {name} to compare them"


def _losses(model: DefaultModel, fields: Table, defaulted: Flags) -> Floats:
    probability = np.clip(model.score_table(fields).probability, 1e-6, 1 - 1e-6)
    return -np.log(np.where(defaulted, probability, 1 - probability))


def _covered(model: DefaultModel, fields: Table) -> float:
    """The share of these loans that the model would not refer as outside its training data."""
    inside = [
        ~present(column) | np.array([model.inputs[name].covers(value) for value in column.tolist()])
        for name, column in fields.items()
        if name in model.inputs
    ]
    return float(np.all(inside, axis=0).mean())
