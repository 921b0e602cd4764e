"""Every model ever trained, and a log of which one served each book.

A version's folder holds all that scoring needs, so old decisions replay after the book has gone.
"""

import zipfile
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

import sqlalchemy as sa

from core.credit.model.card import ModelCard
from core.credit.tables import model_events
from core.errors import InputError, UnavailableError
from core.storage.generations import GenerationKind
from core.storage.home import Home
from core.storage.schema import now

if TYPE_CHECKING:
    from core.credit.application.reader import ApplicationReader
    from core.credit.model.default_model import DefaultModel
    from core.credit.training.bands import TrainingBands

MODELS = GenerationKind("model", format=2, keep=None)
_LATEST = sa.select(model_events).order_by(model_events.c.id.desc()).limit(1)
_LATEST_FOR = _LATEST.where(model_events.c.book == sa.bindparam("book"))
BY_REQUEST = "serves, by request."
DAMAGE = (OSError, ValueError, KeyError, EOFError, zipfile.BadZipFile)


@dataclass(frozen=True)
class Deployment:
    """Which model serves a book, and why."""

    book: str
    generation: str | None
    """None when the book cannot support a model."""
    explanation: str

    @property
    def by_request(self) -> bool:
        return self.explanation.endswith(BY_REQUEST)


@dataclass(frozen=True, eq=False)
class ModelVersion:
    generation: str
    folder: Path
    card: ModelCard
    model: "DefaultModel"
    reader: "ApplicationReader"
    reference: "TrainingBands"


class ModelRegistry:
    def __init__(self, home: Home) -> None:
        self._home = home
        self.open = lru_cache(maxsize=4)(self._open)
        self.card = lru_cache(maxsize=16)(self._card)

    def deployment(self, book: str | None = None) -> Deployment | None:
        """The latest deployment for that book, or for any book."""
        with self._home.db.read() as connection:
            row = connection.execute(_LATEST_FOR if book else _LATEST, {"book": book}).first()
        return Deployment(row.book, row.generation, row.account) if row else None

    def record(self, deployment: Deployment) -> Deployment:
        with self._home.db.write() as connection:
            connection.execute(
                model_events.insert().values(
                    at=now(),
                    book=deployment.book,
                    generation=deployment.generation,
                    account=deployment.explanation,
                )
            )
        return deployment

    def cards(self) -> dict[str, ModelCard]:
        """By generation, oldest first."""
        stored = self._home.generations.history(MODELS)
        return {each.name: ModelCard.model_validate(each.meta) for each in stored}

    def next_version(self) -> str:
        """Counted from the log too, so that a lost folder's number is not given out again."""
        count = sa.select(sa.func.count(model_events.c.generation.distinct()))
        with self._home.db.read() as connection:
            served = connection.scalar(count) or 0
        numbers = [int(card.version[1:]) for card in self.cards().values()]
        return f"v{max([served, *numbers]) + 1}"

    def find(self, version: str) -> str:
        generations = {card.version: name for name, card in self.cards().items()}
        if name := generations.get(f"v{version.lower().removeprefix('v')}"):
            return name
        raise InputError(
            f"There is no model {version}. Stored: {', '.join(generations) or 'none'}."
        )

    def _card(self, generation: str) -> ModelCard:
        return ModelCard.model_validate(self._home.generations.get(MODELS, generation).meta)

    def ever_served(self) -> set[str]:
        with self._home.db.read() as connection:
            return set(connection.scalars(sa.select(model_events.c.generation).distinct())) - {None}

    def _open(self, generation: str) -> ModelVersion:
        from core.credit.application.reader import ApplicationReader
        from core.credit.model.default_model import DefaultModel
        from core.credit.training.bands import TrainingBands

        stored, card = self._home.generations.get(MODELS, generation), self.card(generation)
        try:
            model, reference = (
                DefaultModel.load(stored.path / "served"),
                TrainingBands.load(stored.path),
            )
        except DAMAGE as error:
            raise UnavailableError(
                f"Model {card.version} is damaged. Run `munshi model train`, or restore a backup."
            ) from error
        reader = ApplicationReader(model)
        return ModelVersion(generation, stored.path, card, model, reader, reference)
