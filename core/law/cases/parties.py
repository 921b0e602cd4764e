"""The names of parties, and whether two ways of writing a title mean the same case."""

import re
from dataclasses import dataclass
from functools import cache, lru_cache

from rapidfuzz import fuzz

from core.law.cases.wording import short_forms, words

VERSUS = re.compile(
    r"(?<![A-Z]\.)\s(?:-\s?)?(?:v/?s?\.?|V/?[sS]\.?|[vV]ersus|VERSUS|[vV]rs\.?)(?:\s?-)?\s"
    r"|(?<=[A-Z]\.)\s(?:vs?\.?|V[sS]\.?|[vV]ersus)\s|(?<=[a-z.])\s?\b[vV]s\.(?=[A-Z])|\sv\.(?=[A-Z])"
    r"|(?:(?<=Ltd\.)|(?<=Ors\.)|(?<=Anr\.)|(?<=Others)|(?<=Another)|(?<=Limited))\sV\.?\s"
    r"|\sV\.?\s(?=State\b|Union\b|STATE\b|UNION\b)"
)
_SAME_SPELLING = 84
"""Lets "Chaudhary" find "Choudhary", but not "Ramesh" find "Rakesh"."""


@lru_cache(maxsize=2**16)
def name_words(name: str) -> tuple[str, ...]:
    """Without initials, honorifics and "and others", and with short forms written out."""
    joined = re.sub(r"\b(?:[^\W\d_]\.){2,}", _known_initials, name.casefold())
    written = (short_forms().get(word, word) for word in re.findall(r"[^\W_]+", joined))
    idle = words("party_filler")
    return tuple(
        word
        for form in written
        for word in form.split()
        if word not in idle and (len(word) > 2 or word.isdecimal())
    )


def alike(word: str, other: str) -> bool:
    """Numbers must be exact, or file_42 would find file_422."""
    if word == other or not word.isalpha() or len(word) < 5:
        return word == other
    return fuzz.ratio(word, other) >= _SAME_SPELLING


@cache
def common_words() -> frozenset[str]:
    return words("common_parties") | words("states")


@dataclass(frozen=True)
class Title:
    first: tuple[str, ...]
    second: tuple[str, ...]
    """Empty for a title that has no two sides."""

    @staticmethod
    def of(title: str, *, typed: bool = False) -> "Title":
        """`typed`: by a user, who may write "V" for "v."."""
        first, second, *_ = (*VERSUS.split(title.lower() if typed else title, maxsplit=1), "")
        return Title(name_words(first), name_words(second))

    def same_as(self, other: "Title") -> bool:
        """Each side of one is a shorter or longer form of the other's."""
        return _same_party(self.first, other.first) and _same_party(self.second, other.second)


def _same_party(one: tuple[str, ...], other: tuple[str, ...]) -> bool:
    shorter, longer = sorted((one, other), key=len)
    if not shorter:
        return not longer
    return all(any(alike(word, each) for each in longer) for word in shorter[:3])


def _known_initials(found: re.Match[str]) -> str:
    letters = found[0].replace(".", "")
    return f"{letters} " if letters in short_forms() else found[0]
