"""Trains a model version: validates on the latest loans, then refits to the whole book."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np

from core.credit.model.card import ModelCard, TrainingSource, Validation
from core.credit.model.default_model import DefaultModel
from core.credit.model.fields import FIELDS
from core.credit.model.wording import nouns
from core.credit.training.bands import TrainingBands
from core.credit.training.challenger import Holdout
from core.credit.training.fitting import UntrainableError, fit
from core.credit.training.history import TrainingLoans
from core.credit.training.validation import better_than_chance, hold_out, span, validate
from core.datasets.loadable import Progress
from core.storage.generations import Generation

if TYPE_CHECKING:
    from core.loans.model.book import Book

FEWEST_LOANS = 500
FEWEST_OF_EACH_OUTCOME = 50
_MOST_TESTED = 50_000
_SETTLED = 0.75
_TASK = "Training the credit model"


def provenance(book: "Book") -> TrainingSource:
    return TrainingSource(
        name=book.name,
        origin=book.origin,
        currency=book.currency,
        source=book.source,
        fields=tuple(name for name in FIELDS if name in book.columns),
    )


def train(book: "Book", version: str, draft: Generation, progress: Progress) -> None:
    """Write the version's files into a draft generation. Raises UntrainableError."""
    progress(_TASK, 0, 3)
    finished = TrainingLoans.of(book)
    if not _is_enough(finished):
        raise UntrainableError(
            f"A model needs {FEWEST_LOANS} finished loans, with {FEWEST_OF_EACH_OUTCOME} defaults "
            f"and {FEWEST_OF_EACH_OUTCOME} repaid. This book has {len(finished):,} finished, "
            f"with {finished.defaulted.sum():,} in default."
        )
    # Where much of a month is still running, its finished loans are early defaults and payoffs.
    mature = finished.where(finished.settled >= _SETTLED)
    loans = mature if _is_enough(mature) else finished
    held_out, later = hold_out(loans)
    earlier, tested = loans.where(~held_out), loans.where(held_out).sample(_MOST_TESTED)
    validation_model = fit(earlier)
    progress(_TASK, 1, 3)
    validation = validate(validation_model, earlier, tested, later=later)
    progress(_TASK, 2, 3)
    model = fit(loans)
    model.save(draft.path / "served")
    TrainingBands.count(model, loans.fields, loans.defaulted).save(draft.path)
    Holdout(
        validation_model=validation_model,
        fields=tested.fields,
        defaulted=tested.defaulted,
        tested=tested.fingerprints(),
        twin_saw=np.unique(earlier.fingerprints()),
        model_saw=np.unique(loans.fingerprints()),
    ).save(draft.path)
    card = ModelCard(
        version=version,
        trained_at=draft.built_at,
        book=provenance(book),
        trained=span(loans),
        fields=model.fields,
        drivers=_drivers(model, loans.sample(5000)),
        validation=validation,
        cautions=tuple(_cautions(finished, loans, validation)),
        loss_given_default=_loss_given_default(loans),
    )
    draft.meta.update(card.model_dump(mode="json"))
    progress(_TASK, 3, 3)


def _is_enough(loans: TrainingLoans) -> bool:
    rarer = min(loans.defaulted.sum(), (~loans.defaulted).sum())
    return bool(len(loans) >= FEWEST_LOANS and rarer >= FEWEST_OF_EACH_OUTCOME)


def _drivers(model: DefaultModel, loans: TrainingLoans) -> dict[str, float]:
    sizes = np.abs(model.score_table(loans.fields).effects).mean(axis=0)
    shares = sizes / (sizes.sum() or 1)
    inputs = model.encoding.inputs
    return {inputs[at].field.label: round(float(shares[at]), 4) for at in np.argsort(-shares)}


def _loss_given_default(loans: TrainingLoans) -> dict[str, float]:
    defaults = loans.defaulted & ~np.isnan(loans.lost) & (loans.lent > 0)
    groups = {"all": defaults}
    if "term" in loans.fields:
        terms = loans.fields["term"]
        groups |= {f"{term:g}": defaults & (terms == term) for term in np.unique(terms[defaults])}
    return {
        name: round(float(loans.lost[rows].sum() / loans.lent[rows].sum()), 4)
        for name, rows in groups.items()
        if rows.sum() >= FEWEST_OF_EACH_OUTCOME
    }


def _contrary_fields(loans: TrainingLoans) -> Iterator[str]:
    for name, column in loans.fields.items():
        field = FIELDS[name]
        if field.unit == "choice" or not field.direction:
            continue
        known = ~np.isnan(column)
        if better_than_chance(loans.defaulted[known], -field.direction * column[known]):
            yield name


def _cautions(
    finished: TrainingLoans, loans: TrainingLoans, validation: Validation
) -> Iterator[str]:
    if not validation.better_than_chance:
        yield "Validation could not tell this model from chance. It refers every application."
        if contrary := list(_contrary_fields(loans)):
            yield (
                f"In this book, risk moves with {nouns(contrary)} against the direction that the "
                "model is held to, so it cannot use that. Check for values that were changed "
                "after a default, and for unlike products in one book."
            )
    if not validation.on_later_loans:
        yield (
            "The book has too few issue dates to test on later loans, so the test loans were "
            "drawn at random. That flatters a model."
        )
    if left_out := len(finished) - len(loans):
        yield f"{left_out:,} finished loans were left out because much of their month is running."
    elif loans.settled.mean() < 0.9:
        yield "Many loans are still running, and the finished ones are not typical of them."
