"""The pieces of text that are searched. Each belongs to a provision or an uncovered subject."""

import hashlib
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import IntEnum

from core.law.citations import short_act_name
from core.law.statutes.library.snapshot import StatuteLibrary
from core.law.statutes.provision import Key, Provision
from core.law.statutes.search.descriptions import Description, descriptions
from core.law.statutes.search.subjects import UncoveredSubject

CHUNK_CHARS = 600
_MAX_CHUNKS = 200
_CHUNKS_OF_REPLACED = 1  # the rest says much the same as its twin, and embedding is the slow part
_SUBSECTION = re.compile(r"\(\d+[A-Z]*\)")
_MIN_CHUNK_CHARS = 150


class PassageKind(IntEnum):
    TITLE = 0
    LAW = 1
    PLAIN = 2


@dataclass(frozen=True)
class Passage:
    owner: int
    """The row of its provision. The subjects' rows follow those of the provisions."""
    act: str
    """Empty for a subject."""
    name: str
    """Its provision's section, or its subject's name."""
    kind: PassageKind
    text: str
    span: tuple[int, int] = (0, 0)
    """Where a chunk of the law lies in its provision's text."""
    part: str = ""

    @property
    def id(self) -> str:
        """A digest of the content, so that an index is brought up to date by its ids alone."""
        content = f"{self.act}\0{self.name}\0{self.kind}\0{self.text}".encode(errors="replace")
        return hashlib.blake2b(content, digest_size=10).hexdigest()


def searchable(snapshot: StatuteLibrary) -> list[Provision]:
    return [provision for provision in snapshot.all_provisions() if not provision.repealed]


def passages_of(snapshot: StatuteLibrary, subjects: Sequence[UncoveredSubject]) -> list[Passage]:
    provisions = searchable(snapshot)
    described = _descriptions_by_key(snapshot)
    found: list[Passage] = []
    for row, provision in enumerate(provisions):
        found += _of_law(row, provision, snapshot)
        found += [
            Passage(row, *provision.key, PassageKind.PLAIN, phrase, part=description.part)
            for description in described.get(provision.key, ())
            for phrase in description.phrases
        ]
    for row, subject in enumerate(subjects, len(provisions)):
        found += [
            Passage(row, "", subject.name, PassageKind.PLAIN, phrase) for phrase in subject.phrases
        ]
    return list({passage.id: passage for passage in found}.values())


def chunk_spans(text: str) -> Iterator[tuple[int, int]]:
    """Whole lines packed together. A sub-section starts a new chunk, and a long line is split."""
    start = end = 0
    for piece in re.finditer(rf"\S.{{0,{CHUNK_CHARS}}}(?=\s|$)|\S{{1,{CHUNK_CHARS}}}", text):
        opens = end - start >= _MIN_CHUNK_CHARS and _SUBSECTION.match(piece[0])
        if end > start and (opens or piece.end() - start > CHUNK_CHARS):
            yield start, end
            start = piece.start()
        end = piece.end()
    if end > start:
        yield start, end


def _of_law(row: int, provision: Provision, snapshot: StatuteLibrary) -> Iterator[Passage]:
    act = snapshot.acts[provision.act]
    name = short_act_name(act.code) if short_act_name(act.code) != act.code else act.name
    name = re.sub(r",? \d{4}$", "", name)
    yield Passage(row, *provision.key, PassageKind.TITLE, provision.title or provision.label)
    twins = () if provision.in_force else snapshot.equivalents(*provision.key)
    most = _CHUNKS_OF_REPLACED if any(snapshot.get(*t.key) for t in twins) else _MAX_CHUNKS
    for _, (start, end) in zip(range(most), chunk_spans(provision.text), strict=False):
        text = f"{name}. {provision.title}. {provision.text[start:end]}"
        yield Passage(row, *provision.key, PassageKind.LAW, text, (start, end))


def _descriptions_by_key(snapshot: StatuteLibrary) -> dict[Key, list[Description]]:
    """One that describes a provision that is not loaded goes to that provision's twins."""
    found = defaultdict(list)
    for description in descriptions():
        if snapshot.get(*description.key):
            found[description.key].append(description)
        else:
            for twin in snapshot.equivalents(*description.key):
                found[twin.key].append(Description(twin.key, "", description.phrases))
    return found
