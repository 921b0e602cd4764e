"""Whether the loaded Acts answer a question at all.

No score alone tells. So the best provision is also set against the best of the described
subjects that are not covered, and the words that name such a subject count against it.
"""

import math
from collections.abc import Mapping
from dataclasses import dataclass

from core.statutes.index import Index
from core.statutes.signals import Scores, Signals
from core.statutes.subjects import Subject

TRUSTED = 0.5
_WIDEST_LEAD = 6.0


@dataclass(frozen=True)
class Doubt:
    confidence: float
    """That the loaded Acts hold the answer, from 0 to 1."""
    subject: Subject | None
    """What the question seems to be about instead."""
    evidence: dict[str, float]


def assess(
    text: str,
    index: Index,
    signals: Signals,
    provisions: Scores,
    subjects: Scores,
    weights: Mapping[str, float],
    *,
    act_named: bool,
) -> Doubt:
    best = int(provisions.argmax())
    score = float(provisions[best])
    if not math.isfinite(score):
        return Doubt(0.0, None, {})
    lead = score - float(subjects.max(initial=score - _WIDEST_LEAD))
    cued = [n for n, subject in enumerate(index.subjects) if subject.named_in(text)]
    evidence = {name: float(values[best]) for name, values in signals.by_name.items()} | {
        "bias": 1.0,
        "score": score,
        "lead": max(lead, -_WIDEST_LEAD),
        "subject_named": float(bool(cued)),
        "act_named": float(act_named),
        "unknown_words": signals.unknown_share,
    }
    odds = sum(weight * evidence[name] for name, weight in weights.items())
    rivals = cued or (range(len(index.subjects)) if lead < 0 else ())
    rival = max(rivals, key=lambda number: float(subjects[number]), default=None)
    subject = None if rival is None else index.subjects[rival]
    return Doubt(1 / (1 + math.exp(-odds)), subject, evidence)
