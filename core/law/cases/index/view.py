"""The judgments that one conversation can see, with their sentences numbered in one run."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from core.law.cases.index import precedents
from core.law.cases.judgment import ROLES
from core.law.cases.storage.entry import CaseRecord, Provision
from core.query import Role
from core.retrieval.postings import Numbers, Postings, Terms

Mask = NDArray[np.bool_]
Scores = NDArray[np.float64]


@dataclass(frozen=True)
class Segment:
    """What is derived from the text of some judgments. Roles can change without touching it."""

    postings: Postings
    mentions: Sequence[Sequence[precedents.Mention]]


class View:
    """A case is known by its place in `entries`, and a sentence by its number across them all."""

    def __init__(
        self,
        entries: Sequence[CaseRecord],
        segments: Sequence[Segment],
        provisions: Mapping[str, Mapping[Provision, int]],
    ) -> None:
        """The segments hold the entries' sentences, in the same order."""
        self.entries = entries
        self.places = {entry.case_id: place for place, entry in enumerate(entries)}
        self.provisions = [provisions.get(entry.case_id, {}) for entry in entries]
        self._segments = segments
        sizes = np.array([entry.size for entry in entries], dtype=np.int64)
        self.starts = np.cumsum(sizes) - sizes
        self.owners = np.repeat(np.arange(len(entries)), sizes)
        digits = "".join(entry.roles for entry in entries).encode()
        self._roles = np.frombuffer(digits, dtype=np.uint8) - ord("0")
        self.sentence_lengths = np.concatenate([s.postings.lengths for s in segments])
        totals = np.bincount(self.owners, self.sentence_lengths, len(entries))
        self.case_lengths = totals.astype(np.float64)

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

    def occurrences(self, terms: Terms) -> tuple[Numbers, Numbers]:
        """Term and sentence of each occurrence. Those of a term in one case lie together."""
        which, sentences, offset = [], [], 0
        for segment in self._segments:
            found = segment.postings.occurrences(terms)
            which.append(found[0])
            sentences.append(found[1] + offset)
            offset += len(segment.postings.lengths)
        return np.concatenate(which), np.concatenate(sentences)

    @cached_property
    def links(self) -> Numbers:
        """A row for each citation of one case by another: the citing, then the cited."""
        said = [mentions for segment in self._segments for mentions in segment.mentions]
        return np.array(precedents.links(self.entries, said), dtype=np.int64).reshape(-1, 2)

    @cached_property
    def citing(self) -> Mapping[Provision, Sequence[int]]:
        """The cases that cite each provision."""
        found = defaultdict(list)
        for place, cited in enumerate(self.provisions):
            for provision in cited:
                found[provision].append(place)
        return dict(found)
