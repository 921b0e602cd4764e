"""A judgment in a dozen of its own sentences."""

import math
from collections import Counter

from core.cases.judgment import Judgment
from core.query import Role
from core.search.keywords import stems

SHARES: dict[Role, int] = {
    "Facts": 3,
    "Issue": 2,
    "Arguments of Petitioner": 2,
    "Arguments of Respondent": 2,
    "Reasoning": 3,
    "Decision": 2,
}
_FULL_SENTENCE_WORDS = 10
_LONG_SENTENCE_CHARS = 450
_COVERED = 0.4
"""What is left of a word's weight once a chosen sentence has used it."""


def key_sentences(judgment: Judgment, role: Role, count: int) -> list[int]:
    """The positions, in order, of the sentences that best cover what the judgment dwells on."""
    sentences = judgment.sentences
    operative = list(judgment.operative[:count]) if role == "Decision" else []
    chosen = [position for position in operative if sentences[position].role == role]
    left = [p for p, s in enumerate(sentences) if s.role == role and p not in chosen]
    terms = [{stem for stem in stems(s.text) if stem.isalpha()} for s in sentences]
    spread = Counter(term for its_terms in terms for term in its_terms)
    # Words that recur carry the subject; those in nearly every sentence carry nothing.
    weights = {t: math.log(n) * math.log((len(terms) + 1) / n) for t, n in spread.items()}

    def worth(position: int) -> float:
        sentence, size = sentences[position], len(terms[position])
        cover = sum(weights[term] for term in terms[position])
        fit = min(1, _LONG_SENTENCE_CHARS / max(1, len(sentence.text)))
        place = position / len(sentences)
        # The story is told early, and the court's own conclusion comes after the authorities.
        timing = {"Facts": 1 - place / 2, "Reasoning": place}.get(role, 1)
        return cover / math.sqrt(size + _FULL_SENTENCE_WORDS) * fit * timing * sentence.confidence

    while left and len(chosen) < count:
        best = max(left, key=worth)
        left.remove(best)
        chosen.append(best)
        for term in terms[best]:
            weights[term] *= _COVERED
    return sorted(chosen)
