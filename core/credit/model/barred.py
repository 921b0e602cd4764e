"""Tells from its words that a column is a protected trait, a place, an age or a later event."""

import re
from collections.abc import Iterable
from functools import lru_cache

from core.loans.model.roles import phrases
from core.text.data_files import data_file

_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Za-z][a-z]*")


def protected_trait(heading: str, values: Iterable[object] = ()) -> str | None:
    held = [_spaced(str(value)) for value in values]
    for trait, known in data_file(__file__, "barred")["protected"].items():
        telling = phrases(known.get("values", ""))
        matching = sum(any(f" {word} " in value for word in telling) for value in held)
        if _says(heading, known["headings"]) or matching >= max(2, len(held) / 2):
            return str(trait)
    return None


def is_barred(heading: str) -> bool:
    return bool(protected_trait(heading)) or is_place(heading)


def is_place(heading: str) -> bool:
    # "Years at current address" is a length of time.
    timed = _says(heading, "years, months, time, since")
    return _says(heading, _other("place")) and not timed


def is_age(heading: str) -> bool:
    return _says(heading, _other("age")) and not _says(heading, _other("not_a_persons_age"))


def tells_of_afterwards(*wordings: str) -> bool:
    text = " ".join(wordings)
    return _says(text, _other("afterwards")) and not _says(text, _other("beforehand"))


def _other(key: str) -> str:
    return str(data_file(__file__, "barred")["other"][key])


def _says(text: str, listing: str) -> bool:
    return any(f" {phrase} " in _spaced(text) for phrase in phrases(listing))


@lru_cache(maxsize=1024)
def _spaced(text: str) -> str:
    return f" {' '.join(_WORD.findall(text)).lower()} "
