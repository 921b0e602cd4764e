"""Trains a model when a book is loaded, decides whether it serves, and rolls back."""

from typing import TYPE_CHECKING

from core.credit.training.registry import DAMAGE, MODELS, Deployment, ModelRegistry, ModelVersion
from core.datasets.loadable import Progress, no_progress
from core.errors import InputError, UnavailableError
from core.storage.home import Home

if TYPE_CHECKING:
    from core.loans.backend import Loans
    from core.loans.model.book import Book


class ModelLifecycle:
    def __init__(self, home: Home, loans: "Loans") -> None:
        self._home = home
        self._loans = loans
        self.registry = ModelRegistry(home)

    def current(self) -> Deployment | None:
        """None until a model has been chosen for the book now loaded. It never trains."""
        book = self._loans.book()
        return self.registry.deployment(book.name) if book else None

    def latest(self) -> Deployment | None:
        return self.current() or self.registry.deployment()

    def ensure_model(self, progress: Progress = no_progress) -> Deployment:
        if deployment := self.current():
            return deployment
        with self._home.generations.lock(MODELS.name):
            return self.current() or self.train(progress)

    def train(self, progress: Progress = no_progress, *, force: bool = False) -> Deployment:
        from core.credit.training.fitting import UntrainableError
        from core.credit.training.train import train

        with self._home.generations.lock(MODELS.name):
            book, old = self._book(), self._champion()
            try:
                with (
                    self._home.generations.build(MODELS, switch=False) as draft,
                    self._loans.training_book() as rows,
                ):
                    train(rows, self.registry.next_version(), draft, progress)
            except UntrainableError as error:
                return self.registry.record(_without_new_model(book, old, str(error)))
            new = self.registry.open(draft.name)
            return self.registry.record(_choose(book, None if force else old, new))

    def roll_back(self, version: str | None = None) -> Deployment:
        """Serve the named version, or else the last one that served before the present one."""
        with self._home.generations.lock(MODELS.name):
            book = self._book()
            name = self.registry.find(version) if version else self._previous(book)
            card = self.registry.open(name).card
            if card.book.origin == "sample" and book.origin != "sample":
                raise InputError(f"{card.version} is a model of the sample, not of real loans.")
            explanation = f"Model {card.version} serves, by request."
            return self.registry.record(Deployment(book.name, name, explanation))

    def _previous(self, book: "Book") -> str:
        deployment, served = self.latest(), self.registry.ever_served()
        earlier = []
        for name, card in self.registry.cards().items():
            if deployment and name == deployment.generation:
                break
            if name in served and (card.book.origin != "sample" or book.origin == "sample"):
                earlier.append(name)
        if not earlier:
            raise InputError("There is no earlier model to roll back to.")
        return earlier[-1]

    def _book(self) -> "Book":
        if book := self._loans.book():
            return book
        raise InputError("No loan book is loaded. Run `munshi pull loans` or `munshi load loans`.")

    def _champion(self) -> ModelVersion | None:
        deployment = self.latest()
        try:
            return (
                self.registry.open(deployment.generation)
                if deployment and deployment.generation
                else None
            )
        except UnavailableError:
            return None  # a damaged model must not stand in the way of its replacement


def _choose(book: "Book", old: ModelVersion | None, new: ModelVersion) -> Deployment:
    from core.credit.training.challenger import challenge

    card = new.card
    trained = (
        f"Model {card.version} was trained on {card.trained}, "
        f"with a validation AUC of {card.validation.results[0].auc:.3f}."
    )
    if not card.validation.better_than_chance:
        trained += " That is no better than chance, so it would refer every application."
    if old is None:
        return Deployment(book.name, new.generation, trained)
    try:
        takes_over, why = challenge(old, new)
    except DAMAGE:
        takes_over, why = True, f"the validation data of {old.card.version} is damaged"
    if takes_over:
        return Deployment(book.name, new.generation, f"{trained} It takes over: {why}.")
    return Deployment(
        book.name,
        old.generation,
        f"{trained} It does not replace {old.card.version}: {why}. "
        "To use it anyway, run `munshi model train --force`.",
    )


def _without_new_model(book: "Book", old: ModelVersion | None, lack: str) -> Deployment:
    from core.credit.training.challenger import incompatibility
    from core.credit.training.train import provenance

    explanation = f"No credit model can be trained on this book. {lack}"
    # The lender's own last model is the best there is. Somebody else's loans are no substitute.
    if (
        old
        and old.card.book.origin == "own"
        and not incompatibility(old.card.book, provenance(book))
    ):
        return Deployment(
            book.name, old.generation, f"{explanation} {old.card.version} still serves."
        )
    return Deployment(book.name, None, explanation)
