"""How many provisions each kind of question gets, and how relevant they must be."""

from dataclasses import dataclass

from core.law.statutes.questions.intent import Detection
from core.law.statutes.settings import MAX_SOURCES, StatuteSettings
from core.query import Intent

_SURE = 0.8
_FAIRLY_SURE = 0.6


@dataclass(frozen=True)
class _Rule:
    counts: tuple[int, int]
    threshold: float
    wants: str


_RULES: dict[Intent, _Rule] = {
    "definitional": _Rule((2, 3), 0.5, "the definition, with its source"),
    "factual": _Rule((2, 4), 0.5, "the provision, by section and Act"),
    "procedural": _Rule((3, 5), 0.4, "the steps"),
    "comparative": _Rule((4, 7), 0.4, "the provisions on each side"),
    "temporal": _Rule((2, 4), 0.5, "the time limit"),
    "exploratory": _Rule((6, 10), 0.3, "an overview"),
    "unknown": _Rule((3, 5), 0.4, "the best matches"),
}


@dataclass(frozen=True)
class Strategy:
    count: int
    threshold: float
    reasoning: str


def choose_strategy(
    detection: Detection, settings: StatuteSettings, *, count: int | None = None, sure: bool = True
) -> Strategy:
    """The less sure the intent or the match, the more provisions. `count` is the asker's own."""
    intent, confidence = detection.intent, detection.confidence
    rule = _RULES[intent]
    fewest, most = settings.statute_counts.get(intent, rule.counts)
    if count is not None:
        count, why = min(max(count, 1), MAX_SOURCES), "as asked"
    elif confidence >= _SURE and sure:
        count, why = fewest, f"the fewest of {fewest} to {most}"
    elif confidence >= _FAIRLY_SURE:
        count, why = (fewest + most + 1) // 2, f"the middle of {fewest} to {most}"
    else:
        count, why = most, f"the most of {fewest} to {most}"
    return Strategy(
        count=count,
        threshold=settings.statute_thresholds.get(intent, rule.threshold),
        reasoning=(
            f"The intent is {intent} (confidence {confidence:.2f}), which wants {rule.wants}. "
            f"Up to {count} shown: {why}."
        ),
    )
