"""Columns of words, brought to one spelling for each value: the commonest in the book."""

import re
from collections import defaultdict
from collections.abc import Iterable

import numpy as np

from core.loans.ingest.source.cells import ColumnCells
from core.loans.ingest.source.words import fold, synonyms
from core.loans.model.semantic import Cell, Column
from core.loans.model.spellings import states_among, term_for
from core.text.prose import listed

_MOST_COMPARED = 20_000
_JOINER = re.compile(r"(?<=[^\W\d_])[\s_.-]+(?=\w)|(?<=\d)[\s_-]+(?=[^\W\d_])|\s+|(?<=[^\W\d])\.$")
"""Not the sign of A+ or A-, nor the dash of 1-30."""
_WITH_SYNONYMS = {"home_ownership": "home", "purpose": "purpose", "verification": "verification"}
_WITH_SHORT_FORMS = ("product", "branch")


class Spellings:
    """Shared by the files of a book, so that "PUNE" this month is last month's "Pune"."""

    def __init__(self, columns: Iterable[Column] = ()) -> None:
        self._chosen: dict[str, dict[str, str]] = defaultdict(dict)
        for column in columns:
            texts = [value for value in column.values if isinstance(value, str)]
            self._chosen[column.name] = dict(zip(_keys(column, texts), texts, strict=True))

    def labels(self, column: Column, cells: ColumnCells, remarks: list[str]) -> list[str | None]:
        """One for each distinct cell."""
        texts = [" ".join(cell.split()) for cell in cells.distinct]
        if column.role in ("grade", "sub_grade"):
            texts = [re.sub(r"(?i)^grade[ _-]?(?=\w)|(?<=^\d)\.0$", "", it) for it in texts]
            texts = [text.upper() if len(text) <= 3 else text for text in texts]
        if len(texts) > _MOST_COMPARED:
            return [text or None for text in texts]
        keys, chosen = _keys(column, texts), self._chosen[column.name]
        for place in np.argsort(-cells.counts, kind="stable"):
            chosen.setdefault(keys[place], texts[place])
        labels = [chosen[key] or None for key in keys]
        merged = {f"“{t}” as “{it}”" for t, it in zip(texts, labels, strict=True) if it and t != it}
        if merged:
            remarks.append(f"In “{cells.heading}”, read {listed(sorted(merged), most=4)}.")
        return labels


def trade_spellings(column: Column, labels: Iterable[str | None]) -> dict[str, Cell]:
    """The names that a credit model has for the values: RENT for the file's "Rented"."""
    if column.role not in _WITH_SYNONYMS:
        return {}
    known = synonyms(_WITH_SYNONYMS[column.role])
    meant = {known.get(fold(label)): label for label in labels if label}
    return {name: label for name, label in meant.items() if name and name != label}


def _keys(column: Column, texts: list[str]) -> list[str]:
    """Two spellings of one value have the same key."""
    if column.role == "state":
        states = states_among(filter(None, texts), None)
        texts = [states.get(text, (text,))[0] for text in texts]
    elif column.role in _WITH_SYNONYMS:
        known = synonyms(_WITH_SYNONYMS[column.role])
        texts = [known.get(fold(text), text) for text in texts]
    elif column.role in _WITH_SHORT_FORMS:
        texts = [term_for(text) for text in texts]
    return [_JOINER.sub("", text).casefold() for text in texts]
