"""Nearest sentences by meaning, among those of one View.

A hit from the vector store counts only if SQL says that its case is visible and that its vectors
are current.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from typing import TypeVar

import numpy as np
import sqlalchemy as sa

from core.errors import UnavailableError
from core.law.cases.index.vectors import space, unindexed, vector_id
from core.law.cases.index.view import Mask, View
from core.law.cases.storage.tables import judgments
from core.query import Role
from core.retrieval.runtimes import Vectors
from core.retrieval.store import Field, Space
from core.storage.home import Home

T = TypeVar("T")
_LEAST_READY = 0.9
"""With fewer cases indexed than this, those that happen to be would win every search."""


class SemanticSearch:
    """Every method raises UnavailableError when the store or the encoder is away."""

    def __init__(self, home: Home, view: View, ready: Mask) -> None:
        self._view = view
        self._encoder = home.search.encoder
        self._store = home.search.case_store
        self.ready = ready

    def embed_question(self, text: str) -> Vectors:
        vector: Vectors = self._encoder.embed_queries([text])[0]
        return vector

    def embed_sentences(self, texts: Sequence[str]) -> Vectors:
        return self._encoder.embed_documents(texts, cache=False)

    def nearest(
        self, vector: Vectors, roles: Sequence[Role], among: Mask, *, limit: int, narrow: bool
    ) -> dict[int, float]:
        """Cosines by sentence number.

        `narrow` has the store itself filter by case, which is slow but finds the few among many.
        Uploads always are, or other conversations' would crowd them out.
        """
        view, found = self._view, {}
        wanted = among & self.ready
        for where, places in self._by_space(np.flatnonzero(wanted)).items():
            filters: dict[str, Sequence[Field]] = {"role": roles} if roles else {}
            if narrow or view.entries[places[0]].origin == "upload":
                filters["case_id"] = [view.entries[place].case_id for place in places]
            firsts = {vector_id(view.entries[place].case_id, 0): place for place in places}
            for hit in self._store.query(where, vector, limit=limit, where=filters):
                stem, _, number = hit.id.rpartition("_")
                place, position = firsts.get(f"{stem}_0"), int(number)
                if place is not None and position < view.entries[place].size:
                    found[int(view.starts[place]) + position] = hit.score
        return dict(sorted(found.items(), key=lambda hit: -hit[1])[:limit])

    def vectors(self, numbers: Iterable[int]) -> dict[int, Vectors]:
        """By sentence number. Those of cases that are not indexed yet are left out."""
        named: dict[Space, dict[str, int]] = defaultdict(dict)
        for number in numbers:
            if self.ready[self._view.owners[number]]:
                entry, position = self._view.locate(number)
                where = space(entry.origin, self._encoder.fingerprint)
                named[where][vector_id(entry.case_id, position)] = number
        return {
            ids[id_]: vector
            for where, ids in named.items()
            for id_, vector in self._store.fetch(where, list(ids)).items()
        }

    def _by_space(self, places: Iterable[int]) -> dict[Space, list[int]]:
        grouped = defaultdict(list)
        for place in places:
            origin = self._view.entries[place].origin
            grouped[space(origin, self._encoder.fingerprint)].append(place)
        return grouped


def with_meaning(
    home: Home, view: View, work: Callable[[SemanticSearch | None], T]
) -> tuple[T, tuple[str, ...]]:
    """Do `work` with vectors if they can be had, else without, and give the notes that say so."""
    if home.search.encoder.model.name == "none":
        return work(None), ("Matched on keywords alone: no encoder is set.",)
    try:
        ready = _ready(home, view)
        waiting = int((~ready).sum())
        if waiting > (1 - _LEAST_READY) * len(ready):
            return work(None), (
                f"Matched on keywords alone: {waiting:,} of {len(ready):,} judgments are not "
                "indexed by meaning yet (`munshi index` does that).",
            )
        late = f"Matched on keywords alone in {waiting:,} not yet indexed by meaning."
        return work(SemanticSearch(home, view, ready)), (late,) if waiting else ()
    except UnavailableError as error:
        return work(None), (f"Matched on keywords alone. {error}",)


def _ready(home: Home, view: View) -> Mask:
    with home.db.read() as connection:
        begun = connection.scalar(sa.select(sa.exists().where(judgments.c.store.is_not(None))))
    if not begun:  # spares opening the store
        return ~view.everything()
    pending = sa.select(judgments.c.case_id).where(unindexed(home))
    with home.db.read() as connection:
        waiting = set(connection.scalars(pending))
    return np.array([entry.case_id not in waiting for entry in view.entries], dtype=bool)
