"""Takes out the stray spaces that text extraction leaves inside words and around punctuation."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import cache
from itertools import pairwise

_LONGEST_SPLIT = 4
_RUN = re.compile(r"[A-Za-z]+(?: [A-Za-z]+)+")
_SHORT_WORDS = {
    *("a", "i", "am", "an", "as", "at", "be", "by", "do", "go", "he", "if", "in", "is", "it"),
    *("me", "my", "no", "of", "on", "or", "so", "to", "up", "us", "we"),
}
_NAMED_BY_A_LETTER = {"part", "form", "chapter", "schedule", "table", "class", "group", "column"}
_PUNCTUATION = (
    (re.compile(r"(?<=[(“‘\[]) | (?=[)”\],;:]|\.(?!\w)|’(?!\w\w))"), ""),
    (re.compile(r"(?<=[\w)]) ?- (?=\w)|(?<=\w) -(?=\w|$)", re.MULTILINE), "-"),
    (re.compile(r"(?<=\w’) (?=s\b)|(?<=\d) (?=(?:st|nd|rd|th)\b)"), ""),
    (re.compile(r"\((\d{1,2}) ([A-Z]{1,2})\)"), r"(\1\2)"),
    (re.compile(r"\(([a-z]{1,2}) ([a-z]{1,2})\)"), r"(\1\2)"),
)


def mend_spacing(pages: Sequence[str]) -> list[str]:
    """Only spaces are removed. The text's own words are the best guide, then a dictionary."""
    mender = _Mender([run.lower().split() for page in pages for run in _RUN.findall(page)])
    mended = []
    for page in pages:
        for pattern, replacement in _PUNCTUATION:
            page = pattern.sub(replacement, page)
        mended.append(_RUN.sub(lambda run: mender.mend(run[0]), page))
    return mended


class _Mender:
    def __init__(self, runs: Sequence[Sequence[str]]) -> None:
        self._counts = Counter(word for run in runs for word in run)
        self._pairs = Counter(pair for run in runs for pair in pairwise(run))
        self._words = {word for word in self._counts if self._is_word(word)}
        # Two words, such as "trans act", are one only where the text mostly has them as one.
        self._split = {
            pair
            for pair, count in self._pairs.items()
            if self._counts["".join(pair)] >= 4 * count + 2 and "".join(pair) in self._words
        }

    def mend(self, run: str) -> str:
        pieces, lower = run.split(), run.lower().split()
        if self._words.issuperset(lower) and self._split.isdisjoint(pairwise(lower)):
            return run
        # best[n] is the cheapest reading of the first n pieces: its cost, and its words.
        best: list[tuple[float, list[str]]] = [(0.0, [])]
        for end in range(1, len(pieces) + 1):
            readings = [
                (best[start][0] + cost, [*best[start][1], "".join(pieces[start:end])])
                for start in range(max(0, end - _LONGEST_SPLIT), end)
                if (cost := self._cost(pieces, start, end)) is not None
            ]
            best.append(min(readings, key=lambda reading: reading[0]))
        return " ".join(best[-1][1])

    def _cost(self, pieces: Sequence[str], start: int, end: int) -> float | None:
        """Of reading these pieces as one word, or None if they cannot be."""
        parts = tuple(piece.lower() for piece in pieces[start:end])
        word, written = "".join(parts), "".join(pieces[start:end])
        rarity = 1 / (2 + self._counts[word])
        if len(parts) == 1:
            lettered = start and pieces[start - 1].lower() in _NAMED_BY_A_LETTER
            return rarity if word in self._words or (lettered and written.isupper()) else 10.0
        if not (written.islower() or written.isupper() or written.istitle()):
            return None
        if not self._is_word(word):
            return None
        if parts in self._split:
            return rarity - 1
        return None if self._words.issuperset(parts) else rarity + 1

    def _is_word(self, word: str) -> bool:
        if len(word) < 3:
            return word in _SHORT_WORDS
        american = re.sub(r"is(?=e|at|ing)", "iz", word).replace("our", "or")
        in_dictionary = word in _dictionary() or american in _dictionary()
        return in_dictionary or (len(word) > 5 and self._counts[word] >= 5)


@cache
def _dictionary() -> frozenset[str]:
    from spellchecker import SpellChecker

    return frozenset(SpellChecker(language="en"))
