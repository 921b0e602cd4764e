"""A header of two rows, where "Overdue" stands over "Principal" and "Interest"."""

import re
from collections.abc import Callable
from itertools import pairwise, zip_longest

from core.documents.tables.delimited import Row

_WITHIN = 20


def with_headers_joined(top: list[Row], are_headings: Callable[[list[str]], bool]) -> list[Row]:
    """The first rows of a table, with such a pair as one row on the lower one's line."""
    for place, ((first, upper), (second, lower)) in enumerate(pairwise(top[:_WITHIN])):
        pairs = [(a.strip(), b.strip()) for a, b in zip_longest(upper, lower, fillvalue="")]
        above, below = ([cell for cell in row if cell] for row in zip(*pairs, strict=True))
        if len(below) > 2 and not are_headings(below):
            break
        if second == first + 1 and len(above) > 1 and _are_stacked(pairs, above, below):
            return [*top[:place], (second, _joined(pairs)), *top[place + 2 :]]
    return top


def _are_stacked(pairs: list[tuple[str, str]], above: list[str], below: list[str]) -> bool:
    spans = any(a and b and a != b and not c and d for (a, b), (c, d) in pairwise(pairs))
    incomplete = len(set(below)) < len(below) or any(a and b in ("", a) for a, b in pairs)
    wordy = all(re.search(r"[^\W\d_]", cell) for cell in below)
    return spans and incomplete and wordy and not any(":" in cell for cell in above)


def _joined(pairs: list[tuple[str, str]]) -> list[str]:
    headings, group = [], ""
    for above, below in pairs:
        if above:
            group = above if below and below != above else ""
        headings.append(f"{group} {below}".strip() if below else above)
    return headings
