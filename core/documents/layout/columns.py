"""The column of body text on a page, and the order in which its lines are read."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from core.documents.pages import Line


@dataclass(frozen=True)
class TextColumn:
    size: float
    """The type size of the body text."""
    left: float
    right: float


def text_column(lines: Sequence[Line], usual: TextColumn | None = None) -> TextColumn:
    """Facing pages may have different margins, so each page with enough text has its own."""
    sizes = Counter[float]()
    for line in lines:
        sizes[line.size] += len(line.text.replace("_", ""))
    size = usual.size if usual else max(sizes, key=sizes.__getitem__)
    full = [line for line in lines if line.size > 0.88 * size and len(line.text) > 40]
    if len(full) < 5:
        return usual or TextColumn(size, 0, max(line.right for line in lines))
    rights = sorted(line.right for line in full)
    left, right = min(line.left for line in full), rights[len(rights) * 9 // 10]
    if usual:
        left = min(left, right - (usual.right - usual.left))
    else:
        left = sorted(line.left for line in full)[len(full) // 10]
    return TextColumn(size, left, right)


def top_to_bottom(lines: Sequence[Line]) -> list[Line]:
    """Column by column where the page has two."""
    if not lines:
        return []
    middle = (min(line.left for line in lines) + max(line.right for line in lines)) / 2
    prose = [line for line in lines if len(line.text) > 25]
    second = [line for line in prose if line.left > middle - 5]
    first = [line for line in prose if line.right < middle + 5]
    if min(len(first), len(second)) < max(0.3 * len(prose), 8):
        return sorted(lines, key=lambda line: (round(line.baseline / 3), line.left))
    top = min(line.baseline for line in first + second) - 3
    bottom = max(line.baseline for line in first + second) + 3
    return sorted(
        lines,
        key=lambda line: (line.left > middle - 5 and top < line.baseline < bottom, line.baseline),
    )


def as_drawn(lines: Sequence[Line]) -> list[Line]:
    """Drawing order keeps a table's cells apart, but a masthead may be drawn after the text."""
    top = lines[0].baseline - lines[0].size if lines else 0
    above = sorted((x for x in lines if x.baseline < top), key=lambda line: line.baseline)
    return above + [line for line in lines if line.baseline >= top]
