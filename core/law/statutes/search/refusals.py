"""Whether the loaded Acts answer a question at all.

No score alone tells. So the best provision is also set against the best of the described
subjects that are not covered, and the words that name such a subject count against it.
"""

import math
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from core.law.statutes.search.index import Index
from core.law.statutes.search.signals import Scores, Signals
from core.law.statutes.search.subjects import UncoveredSubject

TRUSTED = 0.5
_CLEARLY_AHEAD = 1.0


@dataclass(frozen=True)
class RefusalReason:
    confidence: float
    """That the loaded Acts hold the answer, from 0 to 1."""
    subject: UncoveredSubject | None
    """What the question seems to be about instead."""
    evidence: dict[str, float]

    @property
    def named(self) -> UncoveredSubject | None:
        """The subject, if the question names it in so many words."""
        return self.subject if self.evidence.get("subject_cued") else None


def assess(
    text: str,
    index: Index,
    signals: Signals,
    scores: Scores,
    allowed: NDArray[np.bool_],
    weights: Mapping[str, float],
) -> RefusalReason:
    if not allowed.any():
        return RefusalReason(0.0, None, {})
    best = int(np.flatnonzero(allowed)[scores[allowed].argmax()])
    subjects = slice(len(index.keys), None)
    evidence = {"bias": 1.0, "unknown_words": signals.unknown_share}
    for name, values in {"score": scores, **signals.by_name}.items():
        evidence[name] = float(values[best])
        evidence[f"subject_{name}"] = float(values[subjects].max(initial=0))
    cued = [n for n, subject in enumerate(index.subjects) if subject.named_in(text)]
    evidence["subject_cued"] = float(bool(cued))
    odds = sum(weight * evidence[name] for name, weight in weights.items())
    ahead = evidence["subject_score"] > evidence["score"] + _CLEARLY_AHEAD
    rivals = cued or (range(len(index.subjects)) if ahead else ())
    rival = max(rivals, key=lambda number: float(scores[subjects][number]), default=None)
    subject = None if rival is None else index.subjects[rival]
    return RefusalReason((1 + math.tanh(odds / 2)) / 2, subject, evidence)
