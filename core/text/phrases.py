"""Lists of phrases as the vocabulary files write them."""

import re
from collections.abc import Iterator
from itertools import product

_CHOICE = re.compile(r"(\([^()]*\)|\[[^\[\]]*\])")


def spelled_out(patterns: str) -> Iterator[str]:
    """Phrases are separated by commas or lines. (a|b) is a choice and [a|b] an optional one."""
    for pattern in patterns.replace("\n", ",").split(","):
        if "(" in pattern or "[" in pattern:
            for parts in product(*map(_choices, _CHOICE.split(pattern))):
                yield " ".join("".join(parts).split())
        elif phrase := pattern.strip():
            yield phrase


def _choices(part: str) -> list[str]:
    if part.startswith(("(", "[")):
        return part[1:-1].split("|") + ([""] if part[0] == "[" else [])
    return [part]
