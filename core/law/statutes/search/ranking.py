"""Ranks passages by a weighted sum of their features, and says how far the best can be trusted.

Scores are log-odds against "none of these", whose score is 0. The weights are in `weights.toml`.
"""

import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from core.law.statutes import wording
from core.law.statutes.provision import Key, Provision
from core.law.statutes.search.features import Evidence, Features
from core.law.statutes.search.terms import SearchTerms

_SUREST = 0.99  # only a citation is certain
_REACH = 9.0  # a provision this far behind the best has about a third of its relevance
_CLEAR_LEAD = 5.0  # in log-odds. A longer lead says no more
_FADE = 0.04  # and each place down the list costs this share of it


@dataclass(frozen=True)
class ProvisionMatch:
    provision: Provision
    score: float
    passages: list[tuple[Evidence, float]]
    """Best first, each with its probability of being the part that answers."""


@dataclass(frozen=True)
class Ranking:
    terms: SearchTerms
    evidence: Sequence[Evidence]
    weights: Mapping[str, Mapping[str, float]]
    """The tables `ranking`, `trust`, `claim` and `period` of one way of searching."""
    without_vectors: str | None = None
    """Why keywords alone were used, if they were."""

    @cached_property
    def matches(self) -> list[ProvisionMatch]:
        """Best first."""
        scored: dict[Key, list[tuple[Evidence, float]]] = defaultdict(list)
        for each in self.evidence:
            scored[each.provision.key].append(
                (each, weighed(each.features, self.weights["ranking"]))
            )
        matches = []
        for passages in scored.values():
            passages.sort(key=lambda pair: -pair[1])
            total = _log_sum([score for _, score in passages])
            shares = [(each, math.exp(score - total)) for each, score in passages]
            matches.append(ProvisionMatch(passages[0][0].provision, total, shares))
        return sorted(matches, key=lambda match: -match.score)

    @cached_property
    def grounds(self) -> Features:
        """What `trust` and `certainty` are judged by."""
        best, *others = self.matches
        evidence, share = best.passages[0]
        rivals = _log_sum([match.score for match in others] or [best.score - _CLEAR_LEAD])
        return evidence.features | {
            "score": best.score,
            "lead": min(best.score - rivals, _CLEAR_LEAD),
            "passage_share": share,
            "period_lead": self._period_lead() if evidence.features["has_period"] else 0.0,
            "unknown_words": self.terms.unknown_share,
        }

    @property
    def trust(self) -> float:
        """The probability that the library answers the question at all."""
        return _probability(self.grounds, self.weights["trust"]) if self.matches else 0.0

    @property
    def certainty(self) -> float:
        """The probability that the best passage answers, with the period that is asked for."""
        if not self.matches:
            return 0.0
        table = "period" if self.grounds["has_period"] else "claim"
        return _probability(self.grounds, self.weights[table])

    def relevance(self, place: int) -> float:
        """The best match has `trust` as its relevance, and the rest fall away."""
        behind = self.matches[0].score - self.matches[place].score
        return round(
            min(self.trust, _SUREST) * math.exp(-((behind / _REACH) ** 2) - _FADE * place), 3
        )

    def _period_lead(self) -> float:
        """The log-odds of the best passage's period against those that other passages set."""
        periods = {limit.period for limit in self.matches[0].passages[0][0].passage.time_limits}
        same: list[float] = []
        other: list[float] = []
        for match in self.matches:
            for each, _ in match.passages:
                own = {limit.period for limit in each.passage.time_limits}
                if own:
                    score = weighed(each.features, self.weights["ranking"])
                    (same if own & periods else other).append(score)
        return min(_log_sum(same) - _log_sum(other), _CLEAR_LEAD) if other else _CLEAR_LEAD

    def match_of(self, key: Key) -> ProvisionMatch | None:
        return next((match for match in self.matches if match.provision.key == key), None)


def weights_for(search: Literal["keywords", "hybrid", "reranked"]) -> dict[str, dict[str, float]]:
    return dict(wording.table("weights")[search])


def weighed(features: Features, weights: Mapping[str, float]) -> float:
    return sum(weight * features[name] for name, weight in weights.items())


def _probability(features: Features, weights: Mapping[str, float]) -> float:
    return (1 + math.tanh(weighed(features, weights) / 2)) / 2


def _log_sum(scores: Sequence[float]) -> float:
    most = max(scores)
    return most + math.log(sum(math.exp(score - most) for score in scores))
