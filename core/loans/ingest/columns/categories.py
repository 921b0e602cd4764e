"""Columns of words, brought to one spelling for each value."""

import re
from collections import Counter
from collections.abc import Callable

from core.loans.ingest.source.cells import ColumnCells
from core.loans.ingest.source.words import fold, synonyms

MAX_VALUES = 500
_LONGEST_VALUE = 80
_FEW_VALUES = 60
_SPELLINGS: dict[str, Callable[[str], str]] = {
    "grade": lambda text: re.sub(r"^GRADE[ _-]?(?=\w)|(?<=^\d)\.0$", "", text.upper()),
    "home": lambda text: text.upper().replace(" ", "_"),
    "purpose": lambda text: re.sub(r"[\s_-]+", "_", text.lower()),
    "state": lambda text: text.upper() if len(text) == 2 else text,
}
_WITH_SYNONYMS = ("home", "purpose", "state", "verification")


def read_categories(kind: str, column: ColumnCells) -> list[str | None] | None:
    """A label for each distinct cell. None for free text, which may be a borrower's own words."""
    if len(column.distinct) > 10 * MAX_VALUES:
        return None
    known = synonyms(kind) if kind in _WITH_SYNONYMS else {}
    spell = _SPELLINGS.get(kind, str)
    labels = [known.get(fold(cell)) or spell(" ".join(cell.split())) for cell in column.distinct]
    counts: Counter[str] = Counter()
    for label, count in zip(labels, column.counts.tolist(), strict=True):
        counts[label] += count
    commonest = {label.casefold(): label for label, _ in reversed(counts.most_common()) if label}
    varied = len(commonest) > min(MAX_VALUES, max(_FEW_VALUES, len(column.codes) / 2))
    if varied or any(len(label) > _LONGEST_VALUE for label in commonest):
        return None
    return [commonest.get(label.casefold()) for label in labels]
