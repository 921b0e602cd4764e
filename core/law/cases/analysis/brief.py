"""A judgment in a dozen of its own sentences."""

import math
from collections import Counter

from core.law.cases.analysis.voices import court_text
from core.law.cases.judgment import Judgment
from core.law.cases.wording import sounds_like
from core.query import Role
from core.retrieval.keywords import stems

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
_CUE = 1.7
_COVERED = 0.4
"""What is left of a word's weight once a chosen sentence has used it."""


def key_sentences(judgment: Judgment, role: Role, count: int) -> list[int]:
    """The positions, in order, of the sentences that best cover what the judgment dwells on."""
    sentences = judgment.sentences
    operative = list(judgment.operative[:count]) if role == "Decision" else []
    chosen = [position for position in operative if sentences[position].role == role]
    in_role = [p for p, s in enumerate(sentences) if s.role == role and p not in chosen]
    left = [position for position in in_role if not sentences[position].quoted]
    if chosen:  # beside the operative order, only further orders are worth the space
        left = [position for position in left if sounds_like("order", sentences[position].text)]
    terms = [{stem for stem in stems(s.text) if stem.isalpha()} for s in sentences]
    spread = Counter(term for its_terms in terms for term in its_terms)
    # Words that recur carry the subject; those in nearly every sentence carry nothing.
    weights = {t: math.log(n) * math.log((len(terms) + 1) / n) for t, n in spread.items()}
    merits = {position: _merit(judgment, position, len(terms[position])) for position in left}

    while left and len(chosen) < count:
        best = max(left, key=lambda p: merits[p] * (1 + sum(weights[term] for term in terms[p])))
        left.remove(best)
        chosen.append(best)
        for term in terms[best]:
            weights[term] *= _COVERED
    return sorted(chosen)


def ruling_positions(judgment: Judgment, most: int | None = None) -> tuple[list[int], list[int]]:
    """The `most` best sentences of the holding, and the rest of the order, each in its order."""
    held = sorted([p for p in judgment.holdings if p not in judgment.operative][:most])
    return held, [position for position in order_positions(judgment) if position not in held]


def order_positions(judgment: Judgment) -> list[int]:
    """The whole of the closing order: the operative sentences, and the directions around them."""
    sentences = judgment.sentences
    decision = {p for p in court_text(sentences) if sentences[p].role == "Decision"}
    decision = {p for p in decision if not sentences[p].quoted}
    start = min(judgment.operative, default=max(decision, default=0))
    while start - 1 in decision:
        start -= 1
    found = sorted({*judgment.operative, *(p for p in decision if p >= start)})
    # A direction that the model took for reasoning is still part of its numbered paragraph.
    numbers = {sentences[p].paragraph for p in found} - {None}
    between = range(start, max(found, default=start))
    return sorted({*found, *(p for p in between if sentences[p].paragraph in numbers)})


def _merit(judgment: Judgment, position: int, size: int) -> float:
    sentence = judgment.sentences[position]
    text, place = sentence.text, position / len(judgment.sentences)
    merit = sentence.confidence**2 / math.sqrt(size + _FULL_SENTENCE_WORDS)
    merit *= min(1, _LONG_SENTENCE_CHARS / max(1, len(text)))
    if sentence.role == "Facts":
        merit *= 1 - place / 2  # the story is told early
    if sentence.role == "Reasoning":
        # The court's own conclusion comes after the statute and the authorities that it quotes.
        merit *= place * (_CUE if sounds_like("own_voice", text) else 1)
    if sentence.role == "Decision" and sounds_like("order", text):
        merit *= _CUE**2
    return merit
