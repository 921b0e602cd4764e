"""Plain-language descriptions of provisions, and the questions that people ask about them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from core.law.statutes import wording
from core.law.statutes.provision import Key

_PLACE = re.compile(r"(?P<section>[^(/]+)/?(?P<part>.*)")


@dataclass(frozen=True)
class Description:
    key: Key
    part: str
    """A sub-section in its brackets, a term that the provision defines, or nothing."""
    phrases: tuple[str, ...]


def descriptions() -> Iterator[Description]:
    for path in sorted(wording.FOLDER.glob("plain/*.toml")):
        for place, phrases in wording.table(f"plain/{path.stem}")["provisions"].items():
            if found := _PLACE.fullmatch(place):
                yield Description(Key(path.stem, found["section"]), found["part"], tuple(phrases))
