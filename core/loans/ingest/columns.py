"""Which of the book's columns a heading names, and in what unit."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache, lru_cache

from core.loans.ingest.words import fold, phrases, synonyms, wordlist
from core.text.amounts import CURRENCY_SIGNS, HEADING_SCALES

_LONGEST_HEADING = 120
_WORD = re.compile(r"[A-Z]+(?![a-z])|[^\W\d_][^\W\dA-Z_]*|\d+s?")
_MONEY_SCALE = re.compile(
    rf"(?:\b(?:in|rs|inr|usd|eur|gbp)|[{''.join(CURRENCY_SIGNS)}(])\W{{0,3}}"
    rf"(?:{'|'.join(HEADING_SCALES)}|000s?|tsd|mio)\b",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class HeadingMatch:
    column: str
    rank: tuple[int, int]
    """Lower is better: the synonym's tier, then how much of the heading had to be set aside."""


def kinds() -> dict[str, str]:
    """Each column that a file can supply, and how its cells are read."""
    return {name: entry["kind"] for name, entry in wordlist("columns")["columns"].items()}


def column_for(heading: str) -> str | None:
    found = match(heading)
    return found.column if found else None


@lru_cache(maxsize=4096)
def match(heading: str) -> HeadingMatch | None:
    if len(heading) > _LONGEST_HEADING:
        return None
    if heading in wordlist("columns")["columns"]:
        return HeadingMatch(heading, (-1, 0))
    words = _words(heading)
    owners = phrases(wordlist("columns")["owners"])
    for skipped in range(min(3, len(words))):
        if skipped and words[skipped - 1] not in owners:
            break
        if found := _lookup(words[skipped:]):
            return HeadingMatch(found.column, (found.rank[0], found.rank[1] + skipped))
    return None


def unit_factor(heading: str, kind: str) -> float | None:
    """What the heading's unit multiplies values by: 12 for "Term (years)". None if it has none."""
    factor = None
    for group in _unit_groups(kind):
        if stated := [group[word] for word in _words(heading) if word in group]:
            factor = (factor or 1) * stated[-1]
    return factor


def scale_note(notes: Iterable[str]) -> str | None:
    """The first note like "Amounts in Rs. lakhs". It does not say which columns it is about."""
    return next((note for note in notes if _MONEY_SCALE.search(note)), None)


def states_money_unit(heading: str) -> bool:
    return bool(unit_factor(heading, "money") or currency_in(heading))


def states_period(heading: str) -> bool:
    """Whether an income's heading says that it is of a year or of a month."""
    found, periods = match(heading), wordlist("columns")["units"]["income"]
    return bool(found and found.rank[0] <= 0) or any(word in periods for word in _words(heading))


def currency_in(text: str) -> str | None:
    codes = synonyms("currency")
    named = [codes[word] for word in _words(text) if word in codes]
    return next(iter(named + [code for sign, code in CURRENCY_SIGNS.items() if sign in text]), None)


def _lookup(words: list[str]) -> HeadingMatch | None:
    if found := _names().get("".join(words)):
        return HeadingMatch(found[0], (found[1], 0))
    for kind in dict.fromkeys(kinds().values()):
        bare = "".join(word for word in words if word not in _unit_words(kind))
        if (found := _names().get(bare)) and kinds()[found[0]] == kind:
            return HeadingMatch(found[0], (found[1], 0))
    return None


def _words(heading: str) -> list[str]:
    short = wordlist("columns")["abbreviations"]
    return [short.get(word, word) for word in map(fold, _WORD.findall(heading))]


def _unit_groups(kind: str) -> list[dict[str, float]]:
    units = wordlist("columns")["units"]
    units = units | {"money": units["money"] | HEADING_SCALES}
    return [units[name] for name in (kind, *["money"] * (kind == "income")) if name in units]


@cache
def _unit_words(kind: str) -> frozenset[str]:
    if not (groups := _unit_groups(kind)):
        return frozenset()
    idle = wordlist("columns")["units"]["none"]
    words = {*phrases(idle["words"]), *phrases(idle.get(kind, ""))}.union(*groups)
    return frozenset(words | set(synonyms("currency")) if kind in ("money", "income") else words)


@cache
def _names() -> dict[str, tuple[str, int]]:
    """Every spelling, run together, with its column and tier."""
    names: dict[str, tuple[str, int]] = {}
    for column, entry in wordlist("columns")["columns"].items():
        for tier, listing in enumerate(entry["names"]):
            for phrase in [*phrases(listing), *[column] * (tier == 0)]:
                for spelling in (fold(phrase), "".join(_words(phrase))):
                    names.setdefault(spelling, (column, tier))
    return names
