"""Similar cases, role with role.

Each role of the matter gives every other case a score, from meaning, words and shared
provisions. A case then gains from the similar cases that cite it, because a precedent is
often worded unlike the matters that rely on it. The overall score is the weighted mean of the
roles that both have.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from core.law.cases.index.semantic import SemanticSearch
from core.law.cases.index.terms import story_terms
from core.law.cases.index.view import Mask, Scores, View
from core.law.cases.provisions import Counterparts, with_counterparts
from core.law.cases.search.dispute import WEIGHTS, Dispute
from core.law.cases.storage.entry import Provision
from core.query import Role
from core.retrieval.keyword_index import idf
from core.retrieval.runtimes import Vectors

_PAIR_WEIGHT = 8
"""Pairs of words are shared far less often than words. This gives both about the same spread."""
_FEW_PAIRS = 30
"""In a text with this many, pairs count half: one chance match must not decide a short one."""
_MEANING_WEIGHT = 1.0
_PROVISION_WEIGHT = 0.75
_CITED_GAIN = 0.7
"""The part of citing cases' lead over the average case that passes to the case they cite."""
_WORD_SCALE = 2.0
"""Evidence has no upper bound. This much of it, in words alone, is shown as 0.63."""
_NEAREST_SENTENCES = 200
_ROUNDS = 4


@dataclass(frozen=True)
class RankedCase:
    place: int
    similarity: float
    role_scores: dict[Role, float]
    provisions: Sequence[Provision]
    """Those that both cite, the rarest first."""
    cited_by: int | None
    """The place of the similar case whose citation raised this one."""


@dataclass
class _RoleMatch:
    words: Scores
    cosines: Scores | None = None
    """Each case's best sentence against the mean of the matter's."""
    exact: set[int] = field(default_factory=set)
    """The cases whose cosine is known. The others have the lowest that the store returned."""
    mean: Vectors | None = None


class Comparison:
    """One matter against the cases in `among`. Its own text is left out, under whatever id."""

    def __init__(
        self,
        view: View,
        matter: Dispute,
        meaning: SemanticSearch | None,
        counterparts: Counterparts,
        among: Mask | None = None,
    ) -> None:
        self._view = view
        self._meaning = meaning
        own = matter.entry.text_digest if matter.entry else None
        self.among = np.array([entry.text_digest != own for entry in view.entries], dtype=bool)
        self._copies = int((~self.among).sum())
        if among is not None:
            self.among &= among
        self._shared, self._provision_scores = self._provisions(matter.provisions, counterparts)
        self.roles = {role: self._match(matter, role) for role in matter.texts}
        has = {role: view.with_role(role) for role in self.roles}
        # Words are matched in a whole judgment, so one that shares no role can still be compared.
        none = ~np.any(list(has.values()), axis=0)
        self._compared = {role: found | none for role, found in has.items()}

    def best(self, count: int, eligible: Mask | None = None) -> list[RankedCase]:
        """Most similar first, each text once."""
        allowed = self.among if eligible is None else self.among & eligible
        if not self.roles or not allowed.any():
            return []
        # An estimate is an upper bound, so the list is right once none is left in it.
        for _ in range(_ROUNDS):
            ranked = self._ranked(2 * count, allowed)
            if not any(self._estimated(role, ranked[:count]) for role in self.roles):
                return ranked[:count]
            for role in self.roles:
                self._measure(role, self._estimated(role, ranked))
        return self._ranked(count, allowed)

    def _estimated(self, role: Role, neighbours: Sequence[RankedCase]) -> list[int]:
        exact = self.roles[role].exact
        return [n.place for n in neighbours if self._meaning and n.place not in exact]

    def _measure(self, role: Role, places: Sequence[int]) -> None:
        view, match = self._view, self.roles[role]
        if self._meaning is None or match.cosines is None or match.mean is None:
            return
        numbers = np.flatnonzero(np.isin(view.owners, places) & view.in_roles([role]))
        vectors = self._meaning.vectors(numbers.tolist())
        owners = view.owners[list(vectors)]
        match.cosines[owners] = 0
        np.maximum.at(match.cosines, owners, [vector @ match.mean for vector in vectors.values()])
        match.exact.update(places)

    def _ranked(self, count: int, allowed: Mask) -> list[RankedCase]:
        scores, citers = self._role_scores()
        weights = [WEIGHTS[role] * self._compared[role] for role in scores]
        overall = np.average(list(scores.values()), axis=0, weights=weights)
        found: dict[str, RankedCase] = {}
        for place in map(int, np.argsort(-overall, kind="stable")):
            if len(found) == count or overall[place] <= 0:
                break
            text = self._view.entries[place].text_digest
            if allowed[place] and text not in found:
                by_role = {r: float(scores[r][place]) for r in scores if self._compared[r][place]}
                found[text] = RankedCase(
                    place,
                    float(overall[place]),
                    by_role,
                    self._shared.get(place, []),
                    next((citers[r][place] for r in by_role if place in citers[r]), None),
                )
        return list(found.values())

    def _role_scores(self) -> tuple[dict[Role, Scores], dict[Role, dict[int, int]]]:
        scores, citers = {}, {}
        for role, match in self.roles.items():
            evidence, scale = match.words + _PROVISION_WEIGHT * self._provision_scores, _WORD_SCALE
            if match.cosines is not None:
                evidence += _MEANING_WEIGHT * match.cosines
                scale += _MEANING_WEIGHT
            evidence, citers[role] = self._raise_cited(evidence * self.among)
            scores[role] = 1 - np.exp(-evidence / scale)
        return scores, citers

    def _raise_cited(self, scores: Scores) -> tuple[Scores, dict[int, int]]:
        leads = scores - scores[self.among].mean()
        links = self._view.links
        links = links[(leads[links[:, 0]] > 0) & self.among[links[:, 1]]]
        weakest_first = links[np.argsort(leads[links[:, 0]], kind="stable")]
        citers = {cited: citing for citing, cited in weakest_first.tolist()}
        # Added as squares, so that many faint citations do not outweigh one from a close case.
        support = np.sqrt(np.bincount(links[:, 1], leads[links[:, 0]] ** 2, len(scores)))
        return scores + _CITED_GAIN * support, citers

    def _match(self, matter: Dispute, role: Role) -> _RoleMatch:
        view, texts = self._view, matter.texts[role]
        words, pairs = story_terms(texts.values())
        overlap = view.by_case("words", words, copies=self._copies)
        trust = len(pairs) / (len(pairs) + _FEW_PAIRS)
        overlap += _PAIR_WEIGHT * trust * view.by_case("pairs", pairs, copies=self._copies)
        match = _RoleMatch(words=overlap * self.among)
        if self._meaning:
            total = np.sum(_own_vectors(view, self._meaning, matter, role), axis=0)
            match.mean = mean = total / np.linalg.norm(total)
            # The matter's own sentences are the nearest, and must not use up the limit.
            limit = _NEAREST_SENTENCES + (len(texts) if matter.entry else 0)
            hits = self._meaning.nearest(mean, [role], self.among, limit=limit, narrow=False)
            match.cosines = np.full(len(view.entries), max(0, min(hits.values(), default=0)), float)
            for number, cosine in reversed(hits.items()):
                match.cosines[view.owners[number]] = max(0, cosine)
                match.exact.add(int(view.owners[number]))
        return match

    def _provisions(
        self, cited: Sequence[Provision], counterparts: Counterparts
    ) -> tuple[dict[int, list[Provision]], Scores]:
        """What each case shares, and that as a part of the matter's own, weighted by rarity."""
        known = [provision for provision in cited if provision[0]]
        holders = [
            {
                place
                for same in with_counterparts(provision, counterparts)
                for place in self._view.citing.get(same, ())
                if self.among[place]
            }
            for provision in known
        ]
        counts = np.array([len(places) for places in holders], dtype=np.int64)
        weights = np.array([idf(count, int(self.among.sum())) for count in counts.tolist()])
        shared: dict[int, list[Provision]] = {}
        scores = np.zeros(len(self.among))
        for index in np.argsort(counts, kind="stable"):
            for place in holders[index]:
                shared.setdefault(place, []).append(known[index])
                scores[place] += weights[index] / weights.sum()
        return shared, scores


def _own_vectors(view: View, meaning: SemanticSearch, matter: Dispute, role: Role) -> list[Vectors]:
    texts: Mapping[int, str] = matter.texts[role]
    if matter.entry:
        start = int(view.starts[view.places[matter.entry.case_id]])
        stored = meaning.vectors(start + position for position in texts)
        if len(stored) == len(texts):
            return list(stored.values())
    return list(meaning.embed_sentences(list(texts.values())))
