"""The clauses of one document that answer a question. Nothing is indexed or kept."""

import math
import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from core.errors import UnavailableError
from core.law.review.results import DocumentExcerpt
from core.law.review.terms import PROVIDES, QUOTED_CHARS, parties
from core.law.review.text import DocumentClause, DocumentSentence
from core.law.review.topics import topics_asked
from core.law.review.words import words
from core.retrieval.keywords import stems

Rerank = Callable[[str, Sequence[str]], list[float]]

MOST_QUOTED = 3
_RERANKED = 24
_MARGIN = 3.0
_TOPIC_WEIGHT, _STRONGEST, _WORDS_WEIGHT = 1.0, 8, 5.0
_SURE, _LIKELY = 0.0, -7.0
"""The reranker's log-odds at which it alone, or it with half the words, finds an answer."""


@dataclass
class _Match:
    sentence: DocumentSentence
    clause: DocumentClause
    strength: int
    words: float
    """The share of the question's words that it has, rare ones counting for more."""
    reranked: float | None = None

    @property
    def score(self) -> float:
        topic = _TOPIC_WEIGHT * min(self.strength, _STRONGEST)
        return topic + _WORDS_WEIGHT * self.words + 0.6 * (self.reranked or 0.0)

    @property
    def passage(self) -> str:
        paragraph = self.sentence.paragraph
        lead_in = self.clause.opening.text[-150:] if paragraph.continues else ""
        return " ".join(filter(None, (paragraph.heading[-80:], lead_in, self.sentence.text)))

    def answers(self, *, on_a_topic: bool) -> bool:
        if self.strength >= PROVIDES:
            return True
        if self.reranked is None:
            return self.words >= 0.6
        likely = self.words >= (0.75 if on_a_topic else 0.45) and self.reranked > _LIKELY
        return likely or self.words > 0.99 or (self.reranked > _SURE and not on_a_topic)


def numbered_clauses(
    question: str, clauses: Sequence[DocumentClause]
) -> list[DocumentExcerpt] | None:
    """The clause that a question names, with its sub-clauses. None if it names none."""
    if not (named := words("questions", "numbered").search(question)):
        return None
    wanted = re.compile(rf"(?i){re.escape((named[1] or named[2]).rstrip('?. '))}(?:$|[., ])")
    found = [each for each in clauses if wanted.match(each.opening.clause or "")]
    found = [each for each in found if not each.opening.is_heading] or found
    return [replace(each, subclauses=()).excerpt(limit=2 * QUOTED_CHARS) for each in found]


def closest_clauses(
    question: str, clauses: Sequence[DocumentClause], rerank: Rerank
) -> list[DocumentExcerpt]:
    """The best first, and none when the document seems silent."""
    asked = topics_asked(question)
    if [topic.name for topic in asked] == ["parties"] and (named := parties(clauses).excerpts):
        return list(named)
    matches = sorted(_matches(question, clauses), key=lambda match: -match.score)[:_RERANKED]
    try:
        for match, score in zip(
            matches, rerank(question, [m.passage for m in matches]), strict=True
        ):
            match.reranked = score
    except UnavailableError:
        pass  # the words and the topics still rank them
    matches = [match for match in matches if match.answers(on_a_topic=bool(asked))]
    matches.sort(key=lambda match: -match.score)
    best: dict[DocumentClause, _Match] = {}
    for match in matches:
        if match.score >= matches[0].score - _MARGIN:
            best.setdefault(match.clause, match)
    chosen = list(best.values())[: max(MOST_QUOTED - len(asked[1:]), 1)]
    for topic in asked if asked[1:] else ():  # "the rate and the tenure" are two questions
        own = [m for m in matches if topic.strength(m.sentence, m.clause) >= PROVIDES]
        chosen += [m for m in own[:1] if all(m.clause is not other.clause for other in chosen)]
    return [match.clause.excerpt(match.sentence, limit=QUOTED_CHARS) for match in chosen]


def _matches(question: str, clauses: Sequence[DocumentClause]) -> list[_Match]:
    asked = topics_asked(question)
    matches = [
        _Match(sentence, clause, max((t.strength(sentence, clause) for t in asked), default=0), 0)
        for clause in clauses
        if not (clause.opening.is_heading and len(clause.text.split()) < 4)
        for sentence in clause.sentences
    ]
    wanted = set(stems(words("questions", "filler").sub(" ", question)))
    held = [wanted.intersection(stems(match.passage)) for match in matches]
    counts = Counter(stem for each in held for stem in each)
    weights = {stem: math.log(1 + len(held) / (1 + counts[stem])) for stem in wanted}
    for match, each in zip(matches, held, strict=True):
        match.words = sum(weights[stem] for stem in each) / (sum(weights.values()) or 1)
    return matches
