"""The orders in a sentence: what the court allowed or dismissed, and how much that matters."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from typing import Literal

from core.text.data_files import data_file

_LONGEST = 1500
_BELOW = 1.5
"""The rank of an appeal in a court below: after this court's own appeal or petition."""


@dataclass(frozen=True)
class Order:
    result: Literal["allowed", "dismissed"]
    rank: float
    """0 for an appeal, and higher for matters that an appeal outranks."""
    partly: bool


def _compiled(pattern: str) -> re.Pattern[str]:
    return re.compile(
        re.sub(
            r"\{([a-z]+)\}", lambda name: data_file(__file__, "orders")["parts"][name[1]], pattern
        )
    )


@cache
def _pattern(table: str, name: str) -> re.Pattern[str]:
    patterns = data_file(__file__, "orders")[table][name]
    return _compiled(patterns if isinstance(patterns, str) else "|".join(patterns))


@cache
def _ranked() -> list[re.Pattern[str]]:
    return [_compiled(pattern) for pattern in data_file(__file__, "orders")["matters"]["ranked"]]


def plain(text: str) -> str:
    """As the patterns expect it: lower case, no paragraph number, and no punctuation."""
    words = " ".join(re.findall(r"[a-z]+|\d+|;", text[-_LONGEST:].lower()))
    words = _pattern("spelling", "broken").sub(lambda found: found[0].replace(" ", ""), words)
    return re.sub(r"^(?:\d+ |[ivx]+ (?=the))+", "", words)


def shows(sign: str, text: str) -> bool:
    return bool(_pattern("signs", sign).search(text))


def states(sign: str, text: str) -> bool:
    """Whether the sign is there in the court's own voice."""
    found = _pattern("signs", sign).finditer(text)
    # With its first word, since "cannot stand and is set aside" is no negation.
    return any(
        not shows("not_ordered", text[: match.start()] + "and " * match[0].startswith("and "))
        for match in found
    )


def orders_in(text: str, previous: str) -> Iterator[Order]:
    """`previous` is the sentence before, which may name what "it is dismissed" is about."""
    results: tuple[Literal["allowed", "dismissed"], ...] = ("allowed", "dismissed")
    found = sorted(
        (match.end(), match.start(), result)
        for result in results
        for match in _pattern("orders", result).finditer(text)
    )
    clause_start, rank = 0, _rank(previous)
    for end, start, result in found:
        verb = text[max(start, clause_start) : end]
        takes_object = verb.endswith(" ")
        subject = text[clause_start : max(start, clause_start)].rpartition(";")[2]
        about = " ".join(text[end:].split()[:9]) if takes_object else subject + verb
        if takes_object and _rank(about) is None:
            rank = next((r for r in (_rank(subject + verb), rank) if r is not None), None)
        elif _pattern("matters", "ancillary").search(about) and _rank(about) != 0:
            rank = None
        elif (named := _rank(about)) is not None:
            rank = named if takes_object or _is_subject(about) else None
        elif not _pattern("matters", "same").search(subject):
            rank = None
        if rank is not None and not shows("not_ordered", text[:start] + verb):
            around = f"{subject[-30:]}{verb} {' '.join(text[end:].split()[:7])}"
            yield Order(result, rank, partly=result == "allowed" and shows("partly", around))
        clause_start = end


def _rank(text: str) -> float | None:
    rank = next((at for at, nouns in enumerate(_ranked()) if nouns.search(text)), None)
    if rank is not None and _pattern("matters", "below").search(text):
        return rank + _BELOW
    return rank


def _is_subject(about: str) -> bool:
    """False where the matter is named, but something else is allowed or rejected."""
    return not _pattern("matters", "not_the_subject").search(about)
