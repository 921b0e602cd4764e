"""What is indexed of an instrument, and how a hit leads back to its provision."""

import hashlib
import re
import zlib
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from core.law.citations import short_act_name
from core.law.statutes import wording
from core.law.statutes.library.snapshot import StatuteLibrary
from core.law.statutes.provision import Instrument
from core.law.statutes.search.descriptions import descriptions
from core.law.statutes.search.passages import MOST_PASSAGES, passages_of

FORMAT = 1
"""Raise it when the same text would give other records, so that indexes are built again."""
_PLACES = 4096


class SearchRecord(NamedTuple):
    section: str
    place: int
    """The number of a passage. A provision's descriptions are numbered from MOST_PASSAGES."""
    heading: str
    text: str

    @property
    def id(self) -> int:
        return section_id(self.section) * _PLACES + self.place


class RecordHit(NamedTuple):
    instrument: str
    id: int
    score: float

    @property
    def section_id(self) -> int:
        return self.id // _PLACES

    @property
    def place(self) -> int:
        return self.id % _PLACES


def section_id(section: str) -> int:
    return zlib.crc32(section.encode())


def stamp_of(instrument: Instrument) -> str:
    """Names all that an instrument's records are made from."""
    return f"{FORMAT}-{instrument.digest}-{_descriptions_digest(instrument.act)}"


def records_of(library: StatuteLibrary, code: str) -> Iterator[SearchRecord]:
    for provision in library.provisions_of(code):
        if provision.repealed:
            continue
        for place, passage in enumerate(passages_of(provision.text)):
            heading = f"{provision.title}. {passage.lead_in}".strip()
            yield SearchRecord(provision.section, place, heading, passage.text)
        for place, each in enumerate(descriptions().get(provision.key, ()), MOST_PASSAGES):
            yield SearchRecord(provision.section, place, "", each.phrase)


def short_title(instrument: Instrument) -> str:
    """Without its year, to stand before a passage for the models."""
    name = short_act_name(instrument.act)
    return re.sub(r"^The |,? \d{4}$", "", instrument.name if name == instrument.act else name)


@cache
def _descriptions_digest(act: str) -> str:
    path = next((path for path in wording.FOLDER.glob("plain/*.toml") if path.stem == act), None)
    return hashlib.sha256(path.read_bytes()).hexdigest()[:8] if path else ""
