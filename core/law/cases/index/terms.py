"""The terms that judgments are matched on: stems, and pairs of neighbouring stems."""

import re
from collections.abc import Iterable, Sequence
from itertools import pairwise

from core.retrieval.keywords import stems

_TELLING = re.compile(r"[^\W\d]{2,}|[1-9](?!00)\d\d[a-z]?")
"""A word, or a number that looks like a section's: 138, 498a."""


def pairs_of(words: Sequence[str]) -> list[str]:
    return [f"{first}_{second}" for first, second in pairwise(words)]


def story_terms(texts: Iterable[str]) -> tuple[list[str], list[str]]:
    """The words and pairs of a narrative. Its dates, amounts and initials match only by chance."""
    words: list[str] = []
    pairs: list[str] = []
    for text in texts:
        found = [stem if _TELLING.fullmatch(stem) else "" for stem in stems(text)]
        words += filter(None, found)
        pairs += [f"{first}_{second}" for first, second in pairwise(found) if first and second]
    return words, pairs
