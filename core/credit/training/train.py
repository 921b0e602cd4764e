"""Trains a model version: validates on the latest loans, then refits to the whole book."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np

from core.credit.model.card import ModelCard, ProductTerms, TrainingSource
from core.credit.model.default_model import DefaultModel
from core.credit.model.inputs import Floats, measured
from core.credit.model.wording import nouns
from core.credit.settings import CreditSettings
from core.credit.training.bands import TrainingBands
from core.credit.training.challenger import BinnedScorecard
from core.credit.training.fitting import fit
from core.credit.training.history import TrainingLoans, TrainingSet, training_set
from core.credit.training.outcome import FEWEST_OF_EACH_OUTCOME
from core.credit.training.statistics import better_than_chance
from core.credit.training.validation import Validated, span, validate
from core.datasets.loadable import Progress
from core.storage.generations import Generation

if TYPE_CHECKING:
    from core.loans.model.book import Book

_TASK = "Training the credit model"


def train(
    book: "Book", settings: CreditSettings, version: str, draft: Generation, progress: Progress
) -> None:
    """Write the version's files into a draft generation. Raises UntrainableError."""
    progress(_TASK, 0, 3)
    data = training_set(book, settings)
    loans = data.loans
    progress(_TASK, 1, 3)
    validated = validate(data)
    progress(_TASK, 2, 3)
    model = fit(loans, data.fields, data.free, validated.recipe)
    drivers = _drivers(model, loans.sample(5000))
    model.save(draft.path / "served")
    TrainingBands.count(model, loans.fields, loans.defaulted, list(drivers)).save(draft.path)
    validated.tested.save(draft.path)
    characteristics = BinnedScorecard(model, loans).characteristics(book.currency)
    rates = _by_product(model, loans, "int_rate")
    card = ModelCard(
        version=version,
        trained_at=draft.built_at,
        book=TrainingSource(
            name=book.name + settings.training_key,
            lineage=book.lineage + settings.training_key,
            origin=book.origin,
            currency=book.currency,
            source=book.source,
            fields=tuple(loans.fields),
        ),
        trained=span(loans),
        fields=model.fields,
        drivers={model.known[name].label: share for name, share in drivers.items()},
        validation=validated.validation,
        cautions=tuple(_cautions(data, validated, model)),
        loss_given_default=_loss_given_default(loans),
        usual_rates={product: float(np.median(it)) for product, it in rates.items()},
        products=_products(model, loans),
        outcome=data.outcome,
        left_out=data.left_out,
        directions={n: sign for n in model.fields if (sign := model.inputs[n].direction)},
        scorecard=tuple(sorted(characteristics, key=lambda it: -it.information_value)),
    )
    draft.meta.update(card.model_dump(mode="json"))
    progress(_TASK, 3, 3)


def _drivers(model: DefaultModel, loans: TrainingLoans) -> dict[str, float]:
    sizes = np.abs(model.score(loans.fields).effects).mean(axis=0)
    shares = sizes / (sizes.sum() or 1)
    return {model.encoding.names[at]: round(float(shares[at]), 4) for at in np.argsort(-shares)}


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


def _by_product(model: DefaultModel, loans: TrainingLoans, name: str) -> dict[str, Floats]:
    """A field's figures for each product that has any, and under "" for all of them."""
    if name not in loans.fields:
        return {}
    numbers = measured(model.known[name], loans.fields[name])
    known, products = ~np.isnan(numbers), loans.fields.get("product", np.full(len(loans), ""))
    groups = {it: known & (products == it) for it in sorted(set(products))} | {"": known}
    return {product: numbers[rows] for product, rows in groups.items() if rows.any()}


def _products(model: DefaultModel, loans: TrainingLoans) -> dict[str, ProductTerms]:
    terms, amounts = (
        {product: (it.min(), it.max()) for product, it in _by_product(model, loans, name).items()}
        for name in ("term", "loan_amnt")
    )
    return {
        it: ProductTerms(terms=terms.get(it), amounts=amounts.get(it)) for it in terms | amounts
    }


def _contrary_fields(model: DefaultModel, loans: TrainingLoans) -> Iterator[str]:
    for each in (model.inputs[name] for name in model.fields):
        if each.direction and not each.levels:
            column = measured(each.field, loans.fields[each.name])
            known = ~np.isnan(column)
            if better_than_chance(loans.defaulted[known], -each.direction * column[known]):
                yield each.name


def _cautions(data: TrainingSet, validated: Validated, model: DefaultModel) -> Iterator[str]:
    validation = validated.validation
    if not validation.better_than_chance:
        yield "Validation could not tell this model from chance. It refers every application."
        if contrary := list(_contrary_fields(model, data.loans)):
            yield (
                f"In this book, risk moves with {nouns(model.known, contrary)} against the "
                "direction that the model is held to, so it cannot use that. Check for values that "
                "were changed after a default, and for unlike products in one book."
            )
    released = [it.name for it in data.fields if it.presumed and it.name in model.fields]
    if released and not validated.recipe.presumes:
        yield (
            f"Risk is not held to one direction in {nouns(model.known, released)}: that validated "
            "clearly worse on this book. The mapping file's `model: directions:` can hold it."
        )
    if not validation.on_later_loans:
        yield (
            "The book has too few issue dates to test on later loans, so the test loans were "
            "drawn at random. That flatters a model."
        )
    yield from data.cautions
