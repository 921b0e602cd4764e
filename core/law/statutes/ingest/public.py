"""The public packs of law: which files make one text, and what is taken from each."""

import hashlib
from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from pathlib import Path

from core.datasets.loadable import LawPack, Progress, no_progress
from core.datasets.packs import Packs, catalogue
from core.law.statutes.ingest.assembly import Assembled, Part, assemble
from core.law.statutes.ingest.correspondence import TABLES, read_table
from core.law.statutes.ingest.files import read_files
from core.law.statutes.ingest.naming import Namer
from core.law.statutes.ingest.readers import SUFFIXES
from core.law.statutes.ingest.readers.offences import read_offence_table
from core.law.statutes.provision import Link

READER_VERSION = 1
"""Raise it when the readers improve, so that the next pull reads the same files again."""

_OFFENCE_TABLE = "(BNSS).pdf"


@dataclass(frozen=True)
class PublicText:
    pack: LawPack
    paths: Sequence[Path]
    edition: str

    def read(self, namer: Namer) -> list[Assembled]:
        texts = assemble(self._parts(), namer)
        for text in texts:
            text.act = text.act.but(edition=self.edition, on_shelf=self.pack != "acts")
        return texts

    def _parts(self) -> list[Part]:
        if self.paths[0].name.endswith(_OFFENCE_TABLE):
            return [(self.paths[0], read_offence_table(self.paths[0]))]
        parts, _ = read_files(self.paths, self.paths, no_progress)
        if self.pack == "orders":  # India Code's sections are the newer
            for path, draft in parts:
                draft.name = path.stem
                draft.sections = [
                    s for s in draft.sections if s.number.startswith(("Order ", "Article "))
                ]
        return parts


def fetch_pack(
    packs: Packs, pack: LawPack, progress: Progress, only: Collection[str] = ()
) -> tuple[list[PublicText], list[Link]]:
    """The pack's texts, not yet read, and the rows of its tables of equivalents."""
    files = [file for file in catalogue() if file.pack == pack and (not only or file.act in only)]
    paths = dict(zip(files, packs.fetch_files(files, progress), strict=True))
    listed = [link for path in paths.values() if path.name in TABLES for link in read_table(path)]
    groups = defaultdict(list)
    for file, path in paths.items():
        if path.name not in TABLES and path.suffix.lower() in SUFFIXES:
            groups[path.parent if path.name.startswith("part-") else path].append(file)
    texts = []
    for group in groups.values():
        content = " ".join([str(READER_VERSION), *(file.sha256 for file in group)])
        edition = hashlib.sha256(content.encode()).hexdigest()[:16]
        texts.append(PublicText(pack, [paths[file] for file in group], edition))
    return texts, listed
