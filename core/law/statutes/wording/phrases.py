"""Finds the phrases of a vocabulary in a text, in any inflection."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import Generic, TypeVar

from core.retrieval.keywords import stems

T = TypeVar("T")
WORD = re.compile(r"[^\W_]+")


@lru_cache(maxsize=20_000)
def stem_of(word: str) -> str:
    """A stop word stands for itself, as "set off" is not "set"."""
    return "".join(stems(word)) or word.lower()


class PhraseTable(Generic[T]):
    def __init__(self, entries: Iterable[tuple[T, str]]) -> None:
        """Each entry is a meaning and its phrases, parted by commas."""
        self._meanings: dict[tuple[str, ...], list[T]] = defaultdict(list)
        for meaning, phrases in entries:
            for phrase in phrases.split(", "):
                self._meanings[tuple(map(stem_of, WORD.findall(phrase)))].append(meaning)
        self._longest = max(map(len, self._meanings))

    def find(self, words: list[str]) -> Iterator[tuple[range, list[T]]]:
        """The places of each phrase's words, and its meanings. Phrases may overlap."""
        stemmed = tuple(map(stem_of, words))
        for start in range(len(words)):
            for stop in range(min(start + self._longest, len(words)), start, -1):
                if meanings := self._meanings.get(stemmed[start:stop]):
                    yield range(start, stop), meanings
