"""A page's lines with their places and type sizes, whether they were typed or scanned."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby


@dataclass(frozen=True, slots=True)
class Line:
    """Distances are in points, from the page's left and top edges."""

    text: str
    left: float
    right: float
    baseline: float
    size: float
    """The type size of most of its characters."""
    raised: tuple[tuple[int, int], ...] = ()
    """The spans of `text` set as superscripts: footnote marks, and the `th` of `5th`."""


@dataclass(frozen=True, slots=True)
class Page:
    number: int
    width: float
    height: float
    lines: tuple[Line, ...]
    """In the order in which the file draws them. Slanted text (watermarks) is left out."""
    scanned: bool = False
    """It shows something, but gave little or no text. A blank page is not scanned."""
    by_ocr: bool = False
    """Its lines were read from its picture."""


def scan_notes(name: str, *, by_ocr: Sequence[int], unread: Sequence[int]) -> list[str]:
    """Tells the user which pages were scans. The numbers ascend."""
    notes = []
    if by_ocr:
        notes.append(
            f"In {name}, {_named(by_ocr)} read by OCR, which can misread figures and names. "
            "Check them against the original."
        )
    if unread:
        notes.append(
            f"In {name}, {_named(unread)} scanned and could not be read, so what is there is "
            "left out."
        )
    return notes


def _named(numbers: Sequence[int]) -> str:
    runs = [[n for _, n in run] for _, run in groupby(enumerate(numbers), lambda p: p[1] - p[0])]
    listed = ", ".join(f"{run[0]}-{run[-1]}" if run[1:] else str(run[0]) for run in runs)
    return f"pages {listed} were" if numbers[1:] else f"page {listed} was"
