"""Sentences on a topic, by keywords and meaning together."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from core.law.cases.index.semantic import SemanticSearch
from core.law.cases.index.terms import pairs_of
from core.law.cases.index.view import Mask, Scores, View
from core.law.cases.judgment import ROLES
from core.law.cases.wording import words
from core.query import Role
from core.retrieval.keyword_index import SATURATION
from core.retrieval.keywords import stems

WEAK = 0.38
"""A sentence that scores less is called a weak match."""
_TOO_WEAK = 0.2
_CANDIDATES = 120
_NEAREST = 60
_PER_CASE = 4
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
    return " ".join(kept.split()) if stems(kept) else ""


def search(
    view: View, meaning: SemanticSearch | None, text: str, roles: Sequence[Role], among: Mask
) -> list[SentenceMatch]:
    """Best first."""
    in_roles = view.in_roles(roles or ROLES)
    wanted = among[view.owners] & in_roles
    one_case = among.sum() == 1
    scores = _by_words(view, text, among) * wanted
    formal = np.where(view.in_roles(["None"]) & (not roles), _FORMAL_PARTS, 1)
    numbers = _leading(view, scores * formal, _CANDIDATES if one_case else _PER_CASE)
    if meaning:
        question = meaning.embed_question(text)
        few = wanted.sum() < in_roles.sum() / 2
        cosines = meaning.nearest(question, roles, among, limit=_NEAREST, narrow=bool(few))
        unscored = meaning.vectors(number for number in numbers if number not in cosines)
        cosines |= {number: float(vector @ question) for number, vector in unscored.items()}
        for number, cosine in cosines.items():
            scores[number] += _MEANING_SHARE * (max(0, cosine) - scores[number])
        numbers = [number for number in {*numbers, *cosines} if wanted[number]]
    scores[numbers] *= formal[numbers] * _substance(view, numbers, roles)
    return [
        SentenceMatch(int(view.owners[number]), view.locate(number)[1], float(scores[number]))
        for number in sorted(numbers, key=lambda number: (-scores[number], number))
        if scores[number] >= _TOO_WEAK
    ]


def _by_words(view: View, text: str, among: Mask) -> Scores:
    terms = stems(text)
    pairs = pairs_of(terms)
    own, whole = view.by_sentence("words", terms, among), view.by_case("words", terms)
    if pairs:
        own += _PAIR_SHARE * (view.by_sentence("pairs", pairs, among) - own)
        whole += _PAIR_SHARE * (view.by_case("pairs", pairs) - whole)
    own = np.minimum(own, 1)
    if among.sum() == 1:
        return own
    return own + _CASE_SHARE * (whole[view.owners] / SATURATION - own)


def _substance(view: View, numbers: Sequence[int], roles: Sequence[Role]) -> Scores:
    """Fragments match words well and tell the reader little."""
    keys = [(entry.case_id, position) for entry, position in map(view.locate, numbers)]
    texts = view.catalogue.texts_at(keys)
    lengths = np.array([len(stems(texts[key])) for key in keys])
    weight: Scores = np.sqrt(np.minimum(lengths / _FULL_SENTENCE_WORDS, 1))
    # "Appeal allowed." is a whole decision.
    return np.maximum(weight, _FORMAL_PARTS) if roles else weight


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
