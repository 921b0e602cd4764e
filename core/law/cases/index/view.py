"""The judgments that one conversation can see, with their sentences numbered in one run."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from core.law.cases.index.keywords import KeywordSearch, TermKind
from core.law.cases.index.precedents import PrecedentResolver
from core.law.cases.judgment import ROLES, Precedent
from core.law.cases.storage.catalogue import CaseCatalogue
from core.law.cases.storage.entry import CaseRecord, Provision
from core.query import Role

Mask = NDArray[np.bool_]
Scores = NDArray[np.float64]


class View:
    """A case is known by its place in `entries`, and a sentence by its number across them all."""

    def __init__(
        self,
        entries: Sequence[CaseRecord],
        catalogue: CaseCatalogue,
        scopes: Sequence[str],
        keywords: KeywordSearch,
        waiting: int,
    ) -> None:
        """`waiting` counts the judgments whose keywords or findings are not up to date."""
        self.entries = entries
        self.places = {entry.case_id: place for place, entry in enumerate(entries)}
        self.catalogue = catalogue
        self.keywords = keywords
        self.waiting = waiting
        self._scopes = scopes
        sizes = np.array([entry.size for entry in entries], dtype=np.int64)
        self.starts = np.cumsum(sizes) - sizes
        self.owners = np.repeat(np.arange(len(entries)), sizes)
        digits = "".join(entry.roles for entry in entries).encode()
        self._roles = np.frombuffer(digits, dtype=np.uint8) - ord("0")

    def everything(self) -> Mask:
        return np.ones(len(self.entries), dtype=bool)

    def in_roles(self, roles: Sequence[Role]) -> Mask:
        """For each sentence, whether it has one of these roles."""
        return np.isin(self._roles, [ROLES.index(role) for role in roles])

    def with_role(self, role: Role) -> Mask:
        """For each case, whether it has a sentence in this role."""
        return np.array([entry.has(role) for entry in self.entries], dtype=bool)

    def locate(self, number: int) -> tuple[CaseRecord, int]:
        place = self.owners[number]
        return self.entries[place], int(number - self.starts[place])

    def by_case(self, kind: TermKind, terms: Sequence[str], *, copies: int = 0) -> Scores:
        """Each case's BM25, where 1 is a text of average length that has each term once."""
        scores = np.zeros(len(self.entries))
        for case_id, _, share in self.keywords.shares("cases", kind, terms, copies=copies):
            if case_id in self.places:
                scores[self.places[case_id]] = share
        return scores

    def by_sentence(self, kind: TermKind, terms: Sequence[str], among: Mask) -> Scores:
        """The same for each sentence of the cases in `among`."""
        scores, starts = np.zeros(len(self.owners)), self.starts.tolist()
        only = (
            None
            if among.all()
            else [self.entries[p].case_id for p in np.flatnonzero(among).tolist()]
        )
        for case_id, position, share in self.keywords.shares("sentences", kind, terms, among=only):
            place = self.places.get(case_id)
            if place is not None and position < self.entries[place].size:
                scores[starts[place] + position] = share
        return scores

    @cached_property
    def provisions(self) -> list[Mapping[Provision, int]]:
        cited = self.catalogue.provisions(self._scopes)
        return [cited.get(entry.case_id, {}) for entry in self.entries]

    @cached_property
    def precedents(self) -> list[Sequence[Precedent]]:
        cited = self.catalogue.precedents(self._scopes)
        return [cited.get(entry.case_id, ()) for entry in self.entries]

    @cached_property
    def resolver(self) -> PrecedentResolver:
        return PrecedentResolver(self.entries)

    @cached_property
    def links(self) -> NDArray[np.int64]:
        """A row for each citation of one case by another: the citing, then the cited."""
        found = {
            (citing, cited)
            for citing, its_precedents in enumerate(self.precedents)
            for precedent in its_precedents
            for cited in self.resolver.places(precedent, self.entries[citing])
        }
        return np.array(sorted(found), dtype=np.int64).reshape(-1, 2)

    @cached_property
    def citing(self) -> Mapping[Provision, Sequence[int]]:
        """The cases that cite each provision."""
        found = defaultdict(list)
        for place, cited in enumerate(self.provisions):
            for provision in cited:
                found[provision].append(place)
        return dict(found)
