"""The words of words.toml, found in a message."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache

from core.text.data_files import data_file

_GOVERNED = re.compile(
    r"(?i)\b(?:to|against|under|after|in|u/s|by|via|vide|through)\s+(?:(?:the|our|his|their|its|a|an|that|said)\s+)*"
    r"(?:[\w().]+\s+)?$"
)
_NEGATED = re.compile(r"(?i)(?:\b(?:no|not|never|without|yet to)|n't)\s+(?:\w+\s+){0,2}$")


@dataclass(frozen=True)
class Tag:
    name: str
    kind: str
    """Its table in words.toml."""
    start: int
    end: int
    governed: bool = False
    """Like the notice in "objections to our notice", it is not what the clause is about."""
    negated: bool = False


def tags_in(text: str) -> list[Tag]:
    """In order. A phrase hides the shorter ones of its own kind within it, and any thing or act."""
    found = [
        Tag(
            name,
            kind,
            *match.span(),
            governed=bool(_GOVERNED.search(text[max(match.start() - 40, 0) : match.start()])),
            negated=bool(_NEGATED.search(text[max(match.start() - 40, 0) : match.start()])),
        )
        for kind, name, pattern in _patterns()
        for match in pattern.finditer(text)
    ]
    kept = [tag for tag in found if not any(_hides(other, tag) for other in found)]
    return sorted(kept, key=lambda tag: (tag.start, tag.end))


def best_match(patterns: Iterable[str], names: set[str]) -> set[str]:
    """The largest of the patterns whose tags are all among `names`."""
    wanted = (set(pattern.split()) for pattern in patterns)
    return max((tags for tags in wanted if tags <= names), key=len, default=set())


def _hides(outer: Tag, inner: Tag) -> bool:
    longer = outer.end - outer.start > inner.end - inner.start
    within = longer and outer.start <= inner.start and inner.end <= outer.end
    return within and inner.kind != "asking" and (outer.kind != "asking" or inner.kind == "acts")


@cache
def _patterns() -> list[tuple[str, str, re.Pattern[str]]]:
    return [
        (kind, name, re.compile(rf"(?<!\w)(?:{pattern})(?!\w)", re.IGNORECASE))
        for kind, table in data_file(__file__, "words").items()
        for name, pattern in table.items()
    ]
