"""Text files: their line wrapping, and the page marks of a converted PDF."""

import re
from collections import Counter

from core.documents.layout import Row
from core.text.decoding import split_lines
from core.text.sentences import tidy

_WIDEST_WRAP = 135


def text_rows(text: str) -> list[Row]:
    pages = [[tidy(line) for line in split_lines(page)] for page in text.split("\f")]
    paged = len(pages) > 1
    if paged:
        pages = _without_running_lines(pages)
    lines = [line for page in pages for line in page if line]
    width = _wrap_width(lines)
    blanks = sum(not line for page in pages for line in page)
    double_spaced = blanks > 0.8 * len(lines)
    rows = []
    for number, page in enumerate(pages, start=1):
        for at, line in enumerate(page):
            if line and not (width and line.isdigit() and len(line) < 4):
                apart = at > 0 and not page[at - 1] and not (width and double_spaced)
                short = not width or len(line) < 0.6 * width
                rows.append(Row(line, number if paged else None, apart=apart, short=short))
    return rows


def _wrap_width(lines: list[str]) -> int | None:
    """The usual length of a full line, or None where each line is a whole paragraph."""
    if not lines:
        return None
    width = sorted(map(len, lines))[int(0.85 * len(lines))]
    full = [line for line in lines if len(line) >= 0.8 * width]
    unfinished = sum(not line.endswith((".", "?", ":", '"', "”")) for line in full)
    return width if width <= _WIDEST_WRAP and unfinished > 0.5 * len(full) else None


def _without_running_lines(pages: list[list[str]]) -> list[list[str]]:
    def edges(page: list[str]) -> dict[int, str]:
        filled = [at for at, line in enumerate(page) if line]
        return {at: re.sub(r"\d+", "#", page[at]) for at in filled[:2] + filled[-2:]}

    counts = Counter(shape for page in pages for shape in set(edges(page).values()))
    least = max(2, 0.4 * len(pages))
    cleaned = []
    for number, page in enumerate(pages):
        running = {
            at
            for at, shape in edges(page).items()
            # A running title is also the first page's own title.
            if counts[shape] >= least and not (number == 0 and at == 0 and len(shape) > 20)
        }
        kept = "\n".join(line for at, line in enumerate(page) if at not in running)
        cleaned.append(kept.strip().split("\n"))
    return cleaned
