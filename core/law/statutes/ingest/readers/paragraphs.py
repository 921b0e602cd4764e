"""Where each numbered paragraph of a direction starts: "7.", "4.2.1", "24A".

Contents, lists and wrapped dates also begin lines with numbers. So the paragraphs are taken to be
the longest run of numbers that follow on from one another and have text below them.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from core.documents.layout import Row

_NUMBER = re.compile(
    r"(?:\^1)?\[?(?:(?P<dotted>\d{1,3}[A-Z]?(?:\.\d{1,2}[A-Z]?){1,4})\.?"
    r"|(?P<plain>\d{1,3}[A-Z]?)\.|(?P<lettered>\d{1,3}[A-Z]) )"
    r"(?:\s*(?:\^1)?\s*(?=[A-Z‘“\"(\[]|[a-z]{1,3}\))|$)"
)
_SOME_TEXT = 120
_LOOK_BACK = 150
_LONGEST_SKIP = 4


@dataclass(frozen=True)
class ParagraphStart:
    row: int
    number: str
    text_from: int
    """Where the words begin in its row."""

    @property
    def levels(self) -> tuple[int, ...]:
        return tuple(int(level) for level in re.findall(r"\d+", self.number))


def paragraph_starts(rows: Sequence[Row]) -> tuple[list[ParagraphStart], float]:
    """The best run, and roughly how many of its paragraphs have text."""
    found = [
        ParagraphStart(index, match["dotted"] or match["plain"] or match["lettered"], match.end())
        for index, row in enumerate(rows)
        if (match := _NUMBER.match(row.text))
    ]
    levels = [start.levels for start in found]
    scores: list[float] = []
    previous: list[int | None] = []
    for at, (first, end) in enumerate(pairwise([*(start.row for start in found), len(rows)])):
        worth = 1.0 if sum(len(row.text) for row in rows[first:end]) > _SOME_TEXT else 0.1
        options: list[tuple[float, int | None]] = [(-0.5 * _skipped((0,), levels[at]), None)]
        for before in range(max(0, at - _LOOK_BACK), at):
            lettered = found[before].number < found[at].number and levels[before] == levels[at]
            skipped = 0 if lettered else _skipped(levels[before], levels[at])
            if skipped <= _LONGEST_SKIP:
                options.append((scores[before] - 0.2 * skipped, before))
        score, chosen = max(reversed(options), key=lambda option: option[0])
        scores.append(score + worth)
        previous.append(chosen)
    run = []
    last = max(range(len(found)), key=scores.__getitem__, default=None)
    while last is not None:
        run.append(found[last])
        last = previous[last]
    return run[::-1], max(scores, default=0)


def _skipped(before: Sequence[int], after: Sequence[int]) -> int:
    """How many numbers are left out between two. 4.2.9 is followed by 4.2.10, 4.3, 5 or 5.1."""
    for depth, level in enumerate(after):
        reached = before[depth] if depth < len(before) else 0
        if level > reached:
            return level - reached - 1 + sum(abs(lower - 1) for lower in after[depth + 1 :])
        if level < reached:
            break
    return 1_000
