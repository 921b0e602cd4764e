"""A line of body text, with the hints that its place on the page gives about paragraphs."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from core.documents.layout.columns import TextColumn
from core.documents.layout.footnotes import mark_spans
from core.documents.pages import Line, Page

NUMBERED = re.compile(r"\W{0,3}\d{1,4}[A-Z]{0,3}\s?\.")


@dataclass(slots=True)
class Row:
    text: str
    page: int | None = None
    apart: bool = False
    """There is extra space above it."""
    short: bool = False
    """It stops well before the margin."""
    opens: bool = False
    """It looks like a paragraph's first line: set off from the row above, or under a short one."""
    centred: bool = False
    margin_note: str = ""
    """What is printed in the margin beside it, such as a section's title in the Gazette."""


def page_rows(
    lines: list[Line], page: Page, column: TextColumn, leading: float, mark: str
) -> Iterator[Row]:
    """`leading` is the document's usual line spacing."""
    widest = max((line.right - line.left for line in lines), default=0)
    steps = (b.baseline - a.baseline for a, b in pairwise(lines))
    gaps = sorted(step for step in steps if step > 0)
    close = gaps[len(gaps) // 4] if gaps else 0
    for at, line in enumerate(lines):
        before, after = line.left - column.left, column.right - line.right
        centred = before > 20 and abs(before - after) < (26 if before > 45 else 8)
        # Quotations are indented on both sides, so the margin is that of the lines nearby.
        nearby = max(other.right for other in lines[max(at - 2, 0) : at + 3])
        margin = max(nearby, min(0.7 * page.width, line.left + widest))
        row = Row(_text(line, mark), page.number, opens=centred, centred=centred)
        row.short = margin - line.right > 0.17 * page.width
        if at:
            above = lines[at - 1]
            gap = line.baseline - above.baseline
            spaced = gap > max(1.2 * close, 1.3 * line.size)
            row.apart = gap > 1.3 * leading
            row.opens = spaced or above.right < column.right - 8 * line.size
        yield row


def _text(line: Line, mark: str) -> str:
    text = line.text
    for start, end in reversed(mark_spans(line)):
        following = text[end : end + 1]
        joined = following.isdigit() if mark else start and following.isalpha()
        text = text[:start] + mark.format(text[start:end]) + " " * bool(joined) + text[end:]
    return re.sub(r" (?=[,.;](?: |$))", "", text) if line.raised and not mark else text
