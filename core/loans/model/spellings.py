"""Other ways to write a column's values: states and their codes, and the trade's short forms."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from functools import cache

from core.loans.model.roles import phrases
from core.loans.model.semantic import Cell
from core.text.data_files import data_file

_MOSTLY = 0.7


def fold(text: str) -> str:
    """Letters and digits alone, without case or accents: "P I F" and "pif" are one word."""
    text = unicodedata.normalize("NFKD", text).casefold()
    # An Indic vowel sign is a mark, as an accent is, but it makes another word.
    return re.sub(r"[^\w\u0900-\u0dff]+|_+", "", text)


def states_among(values: Iterable[Cell], currency: str | None) -> dict[str, tuple[str, ...]]:
    """Every spelling of each value's state, its name first. Empty unless most are states.

    TN, GA and MN are codes in both countries, so the other values decide, or else the currency.
    """
    texts = [value for value in values if isinstance(value, str)]
    readings = [
        {text: known[fold(text)] for text in texts if fold(text) in known}
        for known in map(_groups, ("india", "us") if currency == "INR" else ("us", "india"))
    ]
    best = max(readings, key=len)
    return best if len(best) >= _MOSTLY * len(texts) else {}


def other_spellings(
    values: Sequence[Cell], name: str, currency: str | None, *, loans: bool
) -> dict[str, Cell]:
    """A spelling is left out if it is itself a value, or if two values share it."""
    texts = [value for value in values if isinstance(value, str)]
    groups = states_among(texts, currency) if "state" in name or len(texts) > 5 else {}
    if not groups and loans:
        groups = {text: _groups("terms").get(fold(text), ()) for text in texts}
    held = set(map(fold, texts))
    meant: dict[str, set[str]] = {}
    for text, spellings in groups.items():
        for spelling in spellings:
            if fold(spelling) not in held:
                meant.setdefault(spelling, set()).add(text)
    return {spelling: found.pop() for spelling, found in meant.items() if len(found) == 1}


@cache
def _groups(section: str) -> dict[str, tuple[str, ...]]:
    listed = data_file(__file__, "spellings")[section].items()
    groups = [(name, *phrases(others)) for name, others in listed]
    return {fold(spelling): group for group in groups for spelling in group}


def term_for(text: str) -> str:
    """The trade's full name for a short form such as "LAP", or else the text itself."""
    return _groups("terms").get(fold(text), (text,))[0]


def in_india(states: Sequence[str]) -> bool:
    known = [sum(fold(it) in _groups(land) for it in states) for land in ("india", "us")]
    return known[0] > max(known[1], len(states) / 2)
