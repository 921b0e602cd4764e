"""Typos, put right when one word of the vocabulary is a slip of the finger away."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from functools import cached_property, lru_cache
from itertools import pairwise

from core.routing.phrases import VOCABULARY
from core.routing.tokens import MessageToken, singular

_MOST_TYPOS = 200
"""Unknown words looked up in one message. A longer text is pasted, and is searched as it is."""


class Speller:
    def __init__(self, phrases: Collection[str], *others: Iterable[str]) -> None:
        """Of two equally near words, one from `phrases` wins, and then one from the first other."""
        self._phrases = phrases
        tiers = (" ".join(phrases).split(), *others)
        self._tier: dict[str, int] = {}
        for n, tier in reversed(list(enumerate(tiers))):
            self._tier |= dict.fromkeys(tier, n)
        self._nearest = lru_cache(maxsize=4096)(self._look_up)

    def respell(self, tokens: list[MessageToken]) -> None:
        known = self._tier
        unknown = [
            token
            for token in tokens
            if token.kind == "word" and token.text not in known and token.singular not in known
        ]
        previous = {id(token): left for left, token in pairwise(tokens)} if unknown else {}
        for token in unknown[:_MOST_TYPOS]:
            left = previous.get(id(token))
            meant = self._nearest(token.text) or (left and self._completes(left.text, token.text))
            if not meant:
                continue
            first, _, word = meant.rpartition(" ")
            if first:
                middle = min(token.start + len(first), token.end - 1)
                tokens.insert(
                    tokens.index(token), MessageToken("word", first, first, token.start, middle)
                )
                token.start = middle
            token.text, token.singular, token.respelled = word, singular(word), not first

    def _completes(self, left: str, word: str) -> str | None:
        """A word too short to put right alone, where it ends a phrase: "how meny", "bad rat"."""
        if not 3 <= len(word) <= 4:
            return None
        for meant in self._followers.get(left, ()):
            changed = len(meant) == len(word) == 4 and sum(map(str.__ne__, meant, word)) == 1
            if meant[:-1] == word or (
                changed and meant[0] == word[0] and word not in self._english
            ):
                return meant
        return None

    @cached_property
    def _followers(self) -> dict[str, list[str]]:
        followers = defaultdict(list, by=["grade", "term", "year"], per=["grade", "term"])
        for phrase in sorted(each for each in self._phrases if each.count(" ") == 1):
            first, second = phrase.split()
            if second in ("rate", "many", "year", "size", "loan", "term", "grade"):
                followers[first].append(second)
        return followers

    def _near(self, word: str) -> str | None:
        from rapidfuzz import process
        from rapidfuzz.distance import OSA

        if word in self._tier or singular(word) in self._tier:
            return None
        near = process.extract(
            word,
            self._by_initial.get(word[0], ()),
            scorer=OSA.distance,
            score_cutoff=1 if len(word) < 9 else 2,
            limit=8,
        )
        slips = [
            (distance, self._tier.get(meant, 9), sorted(meant) != sorted(word), -len(meant), meant)
            for meant, distance, _ in near
            if _is_slip(word, meant)
        ]
        return min(slips)[-1] if slips else None

    def _look_up(self, word: str) -> str | None:
        if not 3 <= len(word) <= 20 or not word.isalpha() or word in self._english:
            return None
        if meant := self._run_together(word) or self._near(word):
            return meant
        stem = singular(word)
        meant = self._near(stem) if stem != word and len(stem) > 3 else None
        return meant if not meant or meant.endswith("s") else f"{meant}s"

    def _run_together(self, word: str) -> str | None:
        """Parts "howmany" and "bygrade"."""
        for cut in range(2, len(word) - 2):
            first, second = word[:cut], word[cut:]
            grouping = first in ("by", "avg") and second in self._phrases
            if grouping or f"{first} {singular(second)}" in self._phrases:
                return f"{first} {second}"
        return None

    @cached_property
    def _by_initial(self) -> dict[str, list[str]]:
        by_initial = defaultdict(list)
        for word in sorted(self._tier):
            if len(word) >= 3:
                by_initial[word[0]].append(word)
        return by_initial

    @cached_property
    def _english(self) -> frozenset[str]:
        lines = (VOCABULARY / "not_typos.txt").read_text(encoding="utf-8").splitlines()
        return frozenset(word for line in lines if line[:1] != "#" for word in line.split())


def _is_slip(typed: str, meant: str) -> bool:
    """The shorter the word, the more other words are near it, and the less may be put right."""
    swapped = sorted(typed) == sorted(meant)
    return swapped or len(typed) >= 5 or len(meant) == len(typed) + 1
