"""Sentences on a topic, by keywords and meaning together."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from core.law.cases.index import bm25
from core.law.cases.index.semantic import SemanticSearch
from core.law.cases.index.view import Mask, Scores, View
from core.law.cases.judgment import ROLES
from core.law.cases.wording import words
from core.query import Role
from core.retrieval.postings import pairs_of, words_of

WEAK = 0.38
"""A sentence that scores less is called a weak match."""
_TOO_WEAK = 0.2
_CANDIDATES = 120
_NEAREST = 60
_PER_CASE = 3
_PAIR_SHARE = 0.2
_CASE_SHARE = 0.4
"""A decision rarely names its subject, so a sentence also scores by its whole judgment's words."""
_MEANING_SHARE = 0.5
_FULL_SENTENCE_WORDS = 6
_FORMAL_PARTS = 0.75


@dataclass(frozen=True)
class SentenceMatch:
    place: int
    position: int
    score: float


def topic(text: str) -> str:
    """Without the words that only ask for judgments."""
    idle = words("question_filler")
    kept = re.sub(r"[^\W_]+", lambda word: "" if word[0].lower() in idle else word[0], text)
    return " ".join(kept.split()) if len(words_of(kept)) else ""


def search(
    view: View, meaning: SemanticSearch | None, text: str, roles: Sequence[Role], among: Mask
) -> list[SentenceMatch]:
    """Best first."""
    in_roles = view.in_roles(roles or ROLES)
    wanted = among[view.owners] & in_roles
    one_case = among.sum() == 1
    scores = _by_words(view, text, one_case) * wanted
    substance = _substance(view, roles)
    numbers = _leading(view, scores * substance, _CANDIDATES if one_case else _PER_CASE)
    if meaning:
        question = meaning.embed_question(text)
        few = wanted.sum() < in_roles.sum() / 2
        cosines = meaning.nearest(question, roles, among, limit=_NEAREST, narrow=bool(few))
        unscored = meaning.vectors(number for number in numbers if number not in cosines)
        cosines |= {number: float(vector @ question) for number, vector in unscored.items()}
        for number, cosine in cosines.items():
            scores[number] += _MEANING_SHARE * (max(0, cosine) - scores[number])
        numbers = [number for number in {*numbers, *cosines} if wanted[number]]
    scores *= substance
    return [
        SentenceMatch(int(view.owners[number]), view.locate(number)[1], float(scores[number]))
        for number in sorted(numbers, key=lambda number: (-scores[number], number))
        if scores[number] >= _TOO_WEAK
    ]


def _by_words(view: View, text: str, one_case: bool) -> Scores:
    terms = words_of(text)
    pairs = pairs_of(terms)
    everywhere = view.everything()
    own = bm25.by_sentence(view, terms)
    whole = bm25.by_case(view, terms, everywhere)
    if len(pairs):
        own += _PAIR_SHARE * (bm25.by_sentence(view, pairs) - own)
        whole += _PAIR_SHARE * (bm25.by_case(view, pairs, everywhere) - whole)
    own = np.minimum(own, 1)
    if one_case:
        return own
    return own + _CASE_SHARE * (whole[view.owners] / bm25.CEILING - own)


def _substance(view: View, roles: Sequence[Role]) -> Scores:
    """Fragments, cause titles and signatures match words well and tell the reader little."""
    weight: Scores = np.sqrt(np.minimum(view.sentence_lengths / _FULL_SENTENCE_WORDS, 1))
    if roles:
        return np.maximum(weight, _FORMAL_PARTS)  # "Appeal allowed." is a whole decision
    return weight * np.where(view.in_roles(["None"]), _FORMAL_PARTS, 1)


def _leading(view: View, scores: Scores, per_case: int) -> list[int]:
    """The best sentences, without letting one long judgment supply them all."""
    scoring = np.flatnonzero(scores)
    taken = np.zeros(len(view.entries), dtype=np.int64)
    found = []
    for number in scoring[np.argsort(-scores[scoring], kind="stable")]:
        taken[view.owners[number]] += 1
        if taken[view.owners[number]] <= per_case:
            found.append(int(number))
            if len(found) == _CANDIDATES:
                break
    return found
