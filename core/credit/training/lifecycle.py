"""Trains a model when a book is loaded, decides whether it serves, and rolls back."""

from typing import TYPE_CHECKING

from core.credit.model.card import ModelCard, OutcomeDefinition
from core.credit.settings import CreditSettings
from core.credit.training.registry import BY_REQUEST, MODELS, Deployment, ModelRegistry
from core.datasets.loadable import Progress, no_progress
from core.errors import InputError, UnavailableError
from core.storage.home import Home
from core.text.prose import listed

if TYPE_CHECKING:
    from core.loans.backend import Loans
    from core.loans.model.book import Book


class ModelLifecycle:
    def __init__(self, home: Home, loans: "Loans", settings: CreditSettings) -> None:
        self._home = home
        self._loans = loans
        self._settings = settings
        self.registry = ModelRegistry(home)

    def current(self) -> Deployment | None:
        """None until a model has been chosen for the book now loaded. It never trains."""
        book = self._loans.book()
        deployment = self.registry.deployment(self._key(book)) if book else None
        if not (book and deployment and deployment.generation) or deployment.by_request:
            return deployment
        # Format 1 let a model outlast its book.
        return deployment if self._belongs(deployment.generation, book) else None

    def is_of_the_book(self, generation: str) -> bool:
        return self._belongs(generation, self._book())

    def latest(self) -> Deployment | None:
        return self.current() or self.registry.deployment()

    def ensure_model(self, progress: Progress = no_progress) -> Deployment:
        if deployment := self.current():
            return deployment
        with self._home.generations.lock(MODELS.name):
            return self.current() or self.train(progress)

    def train(self, progress: Progress = no_progress, *, force: bool = False) -> Deployment:
        """A model of the same book with fewer months stays if the new one is no use."""
        from core.credit.training.history import UntrainableError
        from core.credit.training.train import train

        with self._home.generations.lock(MODELS.name):
            book = self._book()
            old = self._incumbent(book)
            try:
                with (
                    self._home.generations.build(MODELS, switch=False) as draft,
                    self._loans.training_book() as rows,
                ):
                    train(rows, self._settings, self.registry.next_version(), draft, progress)
            except UntrainableError as error:
                new, explanation = None, f"No credit model can be trained on this book. {error}"
            else:
                new, explanation = draft.name, _trained(self.registry.card(draft.name))
            worse = old and new and self._is_informed(old) and not self._is_informed(new)
            if old and (new is None or (worse and not force)):
                forcing = " To use the new one, run `munshi model train --force`." * bool(new)
                explanation += f" {self.registry.card(old).version} still serves.{forcing}"
                new = old
            return self.registry.record(Deployment(self._key(book), new, explanation))

    def roll_back(self, version: str | None = None) -> Deployment:
        """Serve the named version, or else the last one that served before the present one."""
        with self._home.generations.lock(MODELS.name):
            book = self._book()
            name = self.registry.find(version) if version else self._previous(book)
            card = self.registry.open(name).card
            if card.book.origin == "sample" and book.origin != "sample":
                raise InputError(f"{card.version} is a model of the sample, not of real loans.")
            explanation = f"Model {card.version} {BY_REQUEST}"
            return self.registry.record(Deployment(self._key(book), name, explanation))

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

    def _key(self, book: "Book") -> str:
        return book.name + self._settings.training_key

    def _belongs(self, generation: str, book: "Book") -> bool:
        lineage = book.lineage + self._settings.training_key
        return self.registry.card(generation).book.is_of(lineage)

    def _is_informed(self, generation: str) -> bool:
        return self.registry.card(generation).validation.better_than_chance

    def _incumbent(self, book: "Book") -> str | None:
        """The serving model, if it is of this book and can be opened."""
        try:
            deployment = self.latest()
            name = deployment.generation if deployment else None
            return name if name and self.registry.open(name) and self._belongs(name, book) else None
        except UnavailableError:
            return None  # a damaged model must not stand in the way of its replacement


def _trained(card: ModelCard) -> str:
    sentences = [
        f"Model {card.version} was trained on {card.trained}, "
        f"with a validation AUC of {card.validation.results[0].auc:.3f}."
    ]
    if not card.validation.better_than_chance:
        sentences.append("That is no better than chance, so it would refer every application.")
    if card.outcome != OutcomeDefinition():
        sentences.append(f"The outcome is {card.outcome.event}.")
    sentences += filter(None, [card.outcome.short_history])
    if leaks := [f"“{it.column}”" for it in card.left_out if it.is_a_hidden_leak]:
        sentences.append(f"Left out for giving the outcome away: {listed(leaks, most=8)}.")
    if card.left_out:
        sentences.append("The model card names every column that was left out, and why.")
    return " ".join(sentences)
