"""What kind of answer a statute question wants, from the cues in `wording/intents.toml`."""

import re
from dataclasses import dataclass
from functools import cache

from rapidfuzz.distance import OSA

from core.law.statutes import wording
from core.law.statutes.questions.spelling import in_english
from core.law.statutes.settings import StatuteSettings
from core.query import Intent
from core.value import Value

_EDGE_CHARS = 300  # cues sit at a question's start or end, and some patterns are quadratic
_CLAUSE = re.compile(r"[,;:?!]|(?<!\bv)(?<!\bvs)\.\s(?!\d)|\s[-–—]+\s|[–—]")
_PLEASANTRY = re.compile(
    r"^(?:(?:hi|hey|hello|ok|okay|so|and|but|also|then|now|please|pls|plz|kindly|quick question|"
    r"(?:can|could|would) (?:you|u)|any idea|do you know|munshi)\b\s*)+"
)
_CONTRACTION = re.compile(r"\b(what|who|how|where|when)'?s\b")
_TELLING = 0.4  # weaker cues are only the shape of a sentence, and are not reported
_SUPPORT = 0.2
_DOUBT = 0.2


class Detection(Value):
    intent: Intent = "unknown"
    confidence: float = 0.0
    matched: tuple[str, ...] = ()


@dataclass(frozen=True)
class _Cue:
    intent: Intent
    pattern: re.Pattern[str]
    strength: float


class IntentDetector:
    def __init__(self, settings: StatuteSettings) -> None:
        built_in = wording.table("intents")
        self._spellings: list[str] = built_in["spellings"]
        cues = dict(built_in["cues"])
        for intent, patterns in settings.statute_patterns.items():
            cues[intent] = cues.get(intent, {}) | patterns
        self._cues = [
            _Cue(intent, re.compile(rf"(?<!\w)(?:{pattern})(?!\w)"), strength)
            for intent, patterns in cues.items()
            for pattern, strength in patterns.items()
            if strength
        ]

    def detect(self, text: str, *, given: Intent = "unknown") -> Detection:
        """With an intent `given`, say how well the words bear that one out."""
        found = self._found(text)
        if not found:
            return Detection(intent=given)
        intent = found[0][0].intent if given == "unknown" else given
        own = [(cue.strength, words) for cue, words in found if cue.intent == intent]
        if not own:
            return Detection(intent=intent)
        best = own[0][0]
        rival = max((cue.strength for cue, _ in found if cue.intent != intent), default=0.0)
        support = (
            _SUPPORT * (1 - best) * min(sum(strength >= _TELLING for strength, _ in own[1:]), 2)
        )
        doubt = _DOUBT * max(0.0, 1 - 5 * max(best - rival, 0.0))
        return Detection(
            intent=intent,
            confidence=round(max(best + support - doubt, 0.0), 2),
            matched=tuple(dict.fromkeys(w for strength, w in own if strength >= _TELLING)),
        )

    def _found(self, text: str) -> list[tuple[_Cue, str]]:
        """Strongest first, each with the words that it matched."""
        clauses = self._clauses(text)
        whole = [" ".join(clauses)] if len(clauses) > 1 else []
        found = []
        for cue in self._cues:
            matches = (cue.pattern.search(part) for part in (*clauses, *whole))
            if match := next(filter(None, matches), None):
                found.append((cue, _shortened(match[0])))
        return sorted(found, key=lambda pair: -pair[0].strength)

    def _clauses(self, text: str) -> list[str]:
        if len(text) > 2 * _EDGE_CHARS:
            text = f"{text[:_EDGE_CHARS]}; {text[-_EDGE_CHARS:]}"
        text = _CONTRACTION.sub(r"\1 is", in_english(text).lower().replace("’", "'"))
        clauses = []
        for clause in _CLAUSE.split(text):
            words = (self._respelled(word) for word in re.findall(r"[\w/']+", clause))
            clauses.append(_PLEASANTRY.sub("", " ".join(words)))
        return [clause for clause in clauses if clause]

    def _respelled(self, word: str) -> str:
        if len(word) < 6 or word in self._spellings:
            return word
        near = (s for s in self._spellings if OSA.distance(word, s, score_cutoff=1) <= 1)
        return next((s for s in near if not word.startswith(s)), word)


def _shortened(matched: str) -> str:
    words = matched.split()
    return matched if len(words) <= 5 else " ".join([*words[:2], "…", *words[-2:]])


@cache
def _detector() -> IntentDetector:
    return IntentDetector(StatuteSettings())


def detect_intent(text: str) -> Detection:
    return _detector().detect(text)
