"""Spells out abbreviations, mends typing slips, and adds the Acts' words for everyday ones."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache

from rapidfuzz import process
from rapidfuzz.distance import OSA

from core.law.statutes import wording
from core.law.statutes.wording.cues import FAINT, topic_stems
from core.retrieval.keywords import stems

_WORD = re.compile(r"[A-Za-z]+(?:-[A-Za-z]+)?")
_LONGEST_TERM = 3
_SHORTEST_MENDED = 6
_SYNONYM_WEIGHT = 0.5


@dataclass(frozen=True)
class Expanded:
    text: str
    """What is embedded."""
    terms: dict[str, float]
    """The stems to look for, with their weights. Those that the asker used weigh 1."""
    typed: tuple[str, ...]
    """The asker's own stems, in order."""


@cache
def _glossary() -> tuple[dict[str, str], dict[str, str], dict[tuple[str, ...], list[str]]]:
    table = wording.table("glossary")
    synonyms: dict[tuple[str, ...], list[str]] = {}
    for legal, everyday in table["synonyms"].items():
        for term in everyday.split(", "):
            synonyms.setdefault(tuple(stems(term)), []).extend(stems(legal))
    return table["abbreviations"], table["spellings"], synonyms


def expand(text: str, *, knows: Callable[[str], bool], words: Sequence[str]) -> Expanded:
    """`knows` says whether a stem occurs in the Acts. A slip is mended to one of `words`."""
    abbreviations, spellings, synonyms = _glossary()

    def mended(match: re.Match[str]) -> str:
        word = match[0].lower()
        if word in spellings:
            return spellings[word]
        if len(word) < _SHORTEST_MENDED or all(map(knows, topic_stems(word))):
            return match[0]
        if tuple(stems(word)) in synonyms or word in abbreviations:
            return match[0]
        near = process.extractOne(word, words, scorer=OSA.distance, score_cutoff=1)
        return near[0] if near and near[0][0] == word[0] else match[0]

    def spelled_out(match: re.Match[str]) -> str:
        full = abbreviations.get(match[0].lower())
        return f"{match[0]} ({full})" if full else match[0]

    typed = _WORD.sub(mended, text)
    text = _WORD.sub(spelled_out, typed)
    every = stems(typed)
    terms = dict.fromkeys([*topic_stems(text), *filter(FAINT.__contains__, every)], _SYNONYM_WEIGHT)
    for size in range(1, _LONGEST_TERM + 1):
        for start in range(len(every) - size + 1):
            legal = synonyms.get(tuple(every[start : start + size]), ())
            terms |= dict.fromkeys(legal, _SYNONYM_WEIGHT)
    own = tuple(topic_stems(typed))
    return Expanded(text, terms | dict.fromkeys(own, 1.0), own)
