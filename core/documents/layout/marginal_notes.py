"""Notes printed in the margin, where the Gazette puts each section's title."""

import math
import re
from collections.abc import Sequence

from core.documents.layout.columns import TextColumn
from core.documents.layout.rows import NUMBERED, Row
from core.documents.pages import Line

_ACT_NUMBER = re.compile(r"\b\d{1,3} of \d{4}\s?\.")


def margin_lines(lines: Sequence[Line], column: TextColumn) -> set[Line]:
    """A Schedule's table is small type from edge to edge, and has no margin."""
    small = {line for line in lines if line.size < 0.95 * column.size}
    beside = {x for x in small if x.left < column.left - 25 or x.left > column.right}
    inside = sum(len(line.text) for line in small - beside)
    tabular = inside > sum(len(line.text) for line in lines if line not in small)
    return set() if tabular else beside


def attach_notes(
    margin: set[Line], body: list[Line], rows: list[Row], current: Row | None
) -> Row | None:
    """Give each marginal note to the numbered row beside it.

    `current`, and the result, is a row whose note runs over the page.
    """
    free = [
        (x.baseline, row) for x, row in zip(body, rows, strict=True) if NUMBERED.match(row.text)
    ]
    last = body[0].baseline if body else 0.0
    for line in sorted(margin, key=lambda line: (line.baseline, line.left)):
        if not (words := _ACT_NUMBER.sub("", line.text).strip()):
            continue
        follows = current is not None and line.baseline - last < 1.8 * line.size
        if not (follows and current and (words[0].islower() or current.margin_note[-1] != ".")):
            beside = [(abs(y - line.baseline), row) for y, row in free if not row.margin_note]
            distance, nearest = min(beside, key=lambda pair: pair[0], default=(math.inf, None))
            if distance < (3 if follows else 6) * line.size:
                current = nearest
            elif not follows:
                current = None
        if current:
            joined = current.margin_note.endswith("-") or not current.margin_note
            current.margin_note += words if joined else f" {words}"
        last = line.baseline
    at_foot = bool(body) and last > body[-1].baseline - 3 * body[-1].size
    return current if current and at_foot and not current.margin_note.endswith(".") else None
