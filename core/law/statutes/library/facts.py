"""What is known about the Acts beyond what their files say."""

import hashlib
from pathlib import Path

from core.datasets.packs import catalogue
from core.law.statutes.provision import Instrument
from core.text.data_files import data_file
from core.value import Value


class Copy(Value):
    """One file, or set of files, of the public pack."""

    source: str
    as_of: str
    abridged: bool = False
    gaps: tuple[str, ...] = ()
    damage: dict[str, str] = {}

    def damage_in(self, act: str) -> dict[str, str]:
        return {k.split()[1]: fault for k, fault in self.damage.items() if k.split()[0] == act}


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


def note_on(act: str, section: str) -> str | None:
    notes: dict[str, str] = data_file(__file__, "facts")["notes"].get(act, {})
    return notes.get(section, notes.get("*"))


def known_copy(path: Path) -> Copy | None:
    """A file of the public pack is known by its content, however it came to be loaded."""
    size = path.stat().st_size
    for file in catalogue():
        if file.bytes == size and file.sha256 == hashlib.sha256(path.read_bytes()).hexdigest():
            copies = data_file(__file__, "facts")["copies"].items()
            return next((Copy(**about) for part, about in copies if part in file.name), None)
    return None
