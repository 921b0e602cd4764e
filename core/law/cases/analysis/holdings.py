"""The sentences in which a court states its own rule or conclusion."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from functools import cache

from core.law.cases.analysis.disposition import dissent_start
from core.law.cases.analysis.orders import orders_in, plain, states
from core.law.cases.analysis.voices import (
    another_judges,
    between_quotations,
    court_text,
    has_sign,
    retold_positions,
)
from core.law.cases.judgment import Judgment, Sentence
from core.retrieval.keywords import stems
from core.text.data_files import data_file

MOST = 5
_FEWEST_WORDS = 7
_FULL_WORDS = 22
_LEAST_SCORE = 1.5
_SURE_SCORE, _WITHIN_BEST = 4.0, 0.6
"""Under this score, or this share of the best, a further sentence may well be another's."""
_ON_ISSUE = 4.0
_LATE = 2.0
_SUMMING_UP = 3.0
_UNDER_HEADING = 1.0
_ORDER = -2.5
_DIRECTION = -0.5
_LISTED = 14
_ASKS = re.compile(r"\b(?:question|issue|point)s?\b.{0,120}\b(?:whether|is as to)\b|^\W*whether\b")


def holdings(judgment: Judgment) -> tuple[int, ...]:
    """Up to five positions, best first. The sentences must have their roles and `quoted` marks."""
    sentences = judgment.sentences
    body = court_text(sentences)
    dissent = dissent_start(judgment)
    if dissent is not None and dissent > body.start:
        body = range(body.start, dissent)
    retold = retold_positions(sentences) | between_quotations(sentences) | another_judges(sentences)
    own = [
        at
        for at in body
        if not sentences[at].quoted
        and at not in retold
        and sentences[at].role not in ("None", "Issue")
        and sentences[at].text.count(" ") + 1 >= _FEWEST_WORDS
        and not has_sign("quotation", "lead_in", sentences[at].text[-60:])
    ]
    on_issue, summing_up = _closeness_to_issue(sentences, body), _summing_up(sentences, body)
    wording = {at: _wording(sentences[at]) + summing_up.get(at, 0) for at in own}
    scores = {
        at: wording[at]
        + _ON_ISSUE * on_issue[at]
        + _LATE * ((at - body.start + 1) / len(body)) ** 2
        for at in own
        if wording[at] > 0
    }
    best = sorted(scores, key=lambda at: -scores[at])[:MOST]
    if not best or scores[best[0]] < _LEAST_SCORE:
        return ()
    least = max(_SURE_SCORE, _WITHIN_BEST * scores[best[0]])
    return (best[0], *(at for at in best[1:] if scores[at] >= least))


@cache
def _signs() -> list[tuple[re.Pattern[str], float]]:
    return [
        (re.compile(each["sign"], re.IGNORECASE | re.VERBOSE), each["weight"])
        for each in data_file(__file__, "voices")["holding"]
    ]


def _wording(sentence: Sentence) -> float:
    score = sum(weight for sign, weight in _signs() if sign.search(sentence.text))
    if score > 0:  # "We agree with this view" has the voice of a holding and none of its content
        score *= min(1, (sentence.text.count(" ") + 1) / _FULL_WORDS)
    if sentence.role == "Decision":
        score += _ORDER if _is_order(sentence.text) else _DIRECTION
    return float(score)


def _is_order(text: str) -> bool:
    words = plain(text)
    signs = ("set_aside", "remanded", "upheld")
    return any(orders_in(words, "")) or any(states(sign, words) for sign in signs)


def _closeness_to_issue(sentences: Sequence[Sentence], body: range) -> dict[int, float]:
    """From 0 to 1: how much a sentence speaks of the question posed and the recurring subject."""
    terms = {at: set(stems(sentences[at].text)) for at in body}
    spread = Counter(term for its_terms in terms.values() for term in its_terms)
    asked = {
        term
        for at in body
        if not sentences[at].quoted
        and (sentences[at].role == "Issue" or _ASKS.search(sentences[at].text.lower()))
        for term in terms[at]
    }
    weights = {
        term: math.log(count) * math.log((len(body) + 1) / count) * (3 if term in asked else 1)
        for term, count in spread.items()
    }
    found = {
        at: sum(weights[term] for term in its_terms) / math.sqrt(len(its_terms) + _FULL_WORDS)
        for at, its_terms in terms.items()
    }
    most = max(found.values(), default=0) or 1
    return {at: value / most for at, value in found.items()}


def _summing_up(sentences: Sequence[Sentence], body: range) -> dict[int, float]:
    """The gain of what follows "we summarise our conclusions:", or the heading "Conclusion"."""
    found: dict[int, float] = {}
    for at in body[len(body) // 2 : -1]:
        sentence = sentences[at]
        if sentence.quoted:
            continue
        listing = has_sign("summing_up", "opening", sentence.text[-160:])
        if listing or has_sign("summing_up", "heading", sentence.text[:40]):
            number = _major(sentences[at + 1])
            following = range(at + 1, min(at + 1 + (_LISTED if listing else 3), body.stop))
            gain = _SUMMING_UP if listing else _UNDER_HEADING
            found |= {n: gain for n in following if _major(sentences[n]) == number}
    return found


def _major(sentence: Sentence) -> str:
    return (sentence.paragraph or "").partition(".")[0]
