"""What is known about the Acts beyond what their files say."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from core.datasets.packs import catalogue
from core.law.citations import section_order
from core.law.statutes.provision import Instrument, Provision
from core.text.data_files import data_file
from core.value import Value

_UNCHECKED = "(This note was not checked against its source.)"


class Copy(Value):
    """One file, or set of files, of the public pack."""

    source: str
    as_of: str = ""
    """Empty when the file states its own date."""
    abridged: bool = False
    gaps: tuple[str, ...] = ()
    damage: dict[str, str] = {}

    def damage_in(self, act: str) -> dict[str, str]:
        return {k.split()[1]: fault for k, fault in self.damage.items() if k.split()[0] == act}


@dataclass(frozen=True)
class Note:
    """Something true of a provision that its text does not tell."""

    text: str
    checked: str | None = None
    """The text against which it was checked, if it was."""
    sections: Sequence[str] = ()
    """Numbers, or ranges such as "78-187". None given means all."""
    in_force: bool = True

    @property
    def worded(self) -> str:
        return self.text if self.checked else f"{self.text} {_UNCHECKED}"

    def covers(self, section: str) -> bool:
        ranges = ((each.partition("-")[0], each.rpartition("-")[2]) for each in self.sections)
        return not self.sections or any(
            section_order(first) <= section_order(section) <= section_order(last)
            for first, last in ranges
        )


def replaced_acts() -> dict[str, str]:
    """The old code that each new one replaced."""
    return dict(data_file(__file__, "facts")["replacements"]["acts"])


def with_replacement(act: Instrument) -> Instrument:
    replaces = replaced_acts().get(act.code)
    replaced_by = {old: new for new, old in replaced_acts().items()}.get(act.code)
    day = data_file(__file__, "facts")["replacements"]["on"] if replaces or replaced_by else None
    return act.but(
        replaces=replaces, replaced_by=replaced_by, replaced_on=day, in_force=not replaced_by
    )


def with_status(instrument: Instrument) -> Instrument:
    status = _status(instrument.act)
    return instrument.but(in_force=False, status=status) if status else instrument


def with_notes(provision: Provision) -> Provision:
    """Facts are laid over a provision as it is read, so a stored library has the latest."""
    status = _status(provision.act)
    notes = [note for note in _notes().get(provision.act, ()) if note.covers(provision.section)]
    if not status and not notes and not provision.note:
        return provision
    in_force = provision.in_force and not status and all(note.in_force for note in notes)
    sentences = filter(None, [status, *(note.worded for note in notes)])
    return provision.but(note=" ".join(sentences) or None, in_force=in_force)


def known_copy(path: Path) -> Copy | None:
    """A file of a public pack is known by its content, however it came to be loaded."""
    size = path.stat().st_size
    for file in catalogue():
        if file.bytes == size and file.sha256 == hashlib.sha256(path.read_bytes()).hexdigest():
            copies = data_file(__file__, "facts")["copies"].items()
            return next((Copy(**about) for part, about in copies if part in file.name), None)
    return None


def _status(code: str) -> str | None:
    entry = _statuses().get(code)
    return entry.worded if entry else None


@cache
def _statuses() -> dict[str, Note]:
    listed = data_file(__file__, "facts")["not_in_force"]
    return {
        code: Note(entry["text"], entry.get("checked"))
        for entry in listed
        for code in entry["codes"]
    }


@cache
def _notes() -> dict[str, list[Note]]:
    listed = data_file(__file__, "facts")["notes"]
    return {code: [Note(**entry) for entry in entries] for code, entries in listed.items()}
