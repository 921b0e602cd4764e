"""How similar cases ended: one vote a case, weighed by similarity."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import get_args

import numpy as np

from core.law.cases.analysis.disposition import VOTES
from core.law.cases.index.view import View
from core.law.cases.judgment import LenderResult
from core.law.cases.search.similarity import Comparison, RankedCase

OUTCOMES = ("Favorable", "Unfavorable", "Neutral")
MOST_VOTERS = 20


@dataclass(frozen=True)
class Vote:
    voters: Sequence[RankedCase]
    distribution: dict[str, float]
    base_rate: dict[str, float]
    """The same shares, unweighted, over all the cases that could have voted."""
    decided: int

    @property
    def winner(self) -> str | None:
        """None when nobody voted, or in a dead heat."""
        first, second = sorted(self.distribution, key=lambda outcome: -self.distribution[outcome])[
            :2
        ]
        return first if self.distribution[first] > self.distribution[second] else None


def vote(view: View, comparison: Comparison, count: int = MOST_VOTERS) -> Vote:
    """The comparison must be of a matter as if pending, or its own reasoning would pick voters."""
    votes = [VOTES.get(e.disposition, "") if e.has("Decision") else "" for e in view.entries]
    return _counted(comparison, votes, OUTCOMES, count)


def lender_vote(view: View, comparison: Comparison, count: int = MOST_VOTERS) -> Vote:
    """Among the cases that had a lender as a party, and from its side."""
    votes = [entry.lender_result or "" for entry in view.entries]
    return _counted(comparison, votes, get_args(LenderResult), count)


def _counted(
    comparison: Comparison, votes: Sequence[str], outcomes: Sequence[str], count: int
) -> Vote:
    decided = np.array([bool(outcome) for outcome in votes], dtype=bool) & comparison.among
    voters = comparison.best(min(count, MOST_VOTERS), decided)
    return Vote(
        voters=voters,
        distribution=_shares(outcomes, ((votes[v.place], v.similarity) for v in voters)),
        base_rate=_shares(
            outcomes, ((votes[place], 1) for place in np.flatnonzero(decided).tolist())
        ),
        decided=int(decided.sum()),
    )


def _shares(outcomes: Sequence[str], ballots: Iterable[tuple[str, float]]) -> dict[str, float]:
    totals = dict.fromkeys(outcomes, 0.0)
    for outcome, weight in ballots:
        totals[outcome] += weight
    whole = sum(totals.values()) or 1
    return {outcome: total / whole for outcome, total in totals.items()}
