"""Keeps the role model as a generation, and trains it when it is missing, weak or out of date."""

import hashlib
import logging
import time
import zipfile
from dataclasses import dataclass
from functools import cache

from core.datasets.loadable import Progress
from core.errors import UnavailableError
from core.law.cases.reading.build import distinct
from core.law.cases.reading.pack import build_split
from core.law.cases.roles.cues import wording
from core.law.cases.roles.labels import label_of
from core.law.cases.roles.model import RoleModel
from core.law.cases.roles.training import Labelled, train
from core.law.cases.sample import sample_judgments
from core.storage.generations import Generation, GenerationKind, Live
from core.storage.home import Home

KIND = GenerationKind("role_model", format=2)
_FEATURES = 1
"""Raise it when features.py computes anything differently."""
_FILE = "model.npz"
_RETRY_SECONDS = 600
log = logging.getLogger(__name__)


@dataclass(frozen=True)
class StoredRoleModel:
    model: RoleModel
    weak: bool


class ModelStore:
    def __init__(self, home: Home) -> None:
        self._home = home
        self._live = Live(home.generations, KIND, _open)
        self._retry_at = 0.0

    def get(self, progress: Progress, *, retry: bool = False) -> StoredRoleModel:
        """While the model is weak, BUILD is asked for now and then, or at once on `retry`."""
        stored = self._current()
        if stored and not (stored.weak and (retry or time.monotonic() >= self._retry_at)):
            return stored
        with self._home.generations.lock(KIND.name):
            stored = self._current()  # another process may have trained it meanwhile
            if stored and not stored.weak:
                return stored
            if judgments := self._build():
                return self._keep(StoredRoleModel(train(judgments, progress), weak=False))
            self._retry_at = time.monotonic() + _RETRY_SECONDS
            return stored or self._keep(StoredRoleModel(train(_sample(), networks=0), weak=True))

    def _current(self) -> StoredRoleModel | None:
        try:
            return self._live.get()
        except (UnavailableError, OSError, ValueError, KeyError, EOFError, zipfile.BadZipFile):
            log.warning("The stored role model cannot be read, and will be trained again")
            return None

    def _build(self) -> list[Labelled]:
        try:
            documents = distinct(build_split(self._home.packs, "train"))
        except UnavailableError:
            return []
        return [([s.text for s in document.sentences], document.labels) for document in documents]

    def _keep(self, stored: StoredRoleModel) -> StoredRoleModel:
        with self._home.generations.build(KIND) as generation:
            stored.model.save(generation.path / _FILE)
            generation.meta.update(weak=stored.weak, features=_features())
        return stored


def _sample() -> list[Labelled]:
    return [
        ([s.text for s in judgment.sentences], [label_of(s.role) for s in judgment.sentences])
        for judgment in sample_judgments()
    ]


@cache
def _features() -> str:
    """A model is of no use with other cues, or other code, than it was trained with."""
    learned = {name: wording()[name] for name in ("cues", "parties", "speakers")}
    return hashlib.sha256(repr((_FEATURES, learned)).encode()).hexdigest()[:12]


def _open(generation: Generation) -> StoredRoleModel | None:
    if generation.meta["features"] != _features():
        return None
    return StoredRoleModel(RoleModel.load(generation.path / _FILE), weak=generation.meta["weak"])
