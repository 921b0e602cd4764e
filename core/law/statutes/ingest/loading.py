"""Taking Acts in: the sample, the public pack or the user's files, over what is already there."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from core.datasets.loadable import LoadReport, Progress
from core.errors import InputError
from core.law.citations import CitationFinder, act_codes
from core.law.statutes.ingest.assembly import Assembled, Part, assemble, split_parts
from core.law.statutes.ingest.correspondence import TABLES, read_table
from core.law.statutes.ingest.equivalents import replacements
from core.law.statutes.ingest.readers import SUFFIXES, read_acts
from core.law.statutes.ingest.references import references
from core.law.statutes.ingest.summaries import add_limitation_periods, sample_acts
from core.law.statutes.library.facts import replaced_acts
from core.law.statutes.library.reading import LibraryReader
from core.law.statutes.library.snapshot import StatuteLibrary
from core.law.statutes.library.storage import LibraryWriter
from core.law.statutes.provision import Instrument, Link
from core.storage.home import Home

MAX_FILES = 2_000
LOCK = "statute-corpus"


class Loader:
    def __init__(self, home: Home) -> None:
        self._home = home
        self._reader = LibraryReader(home.db)

    def sample(self) -> None:
        with self._home.generations.lock(LOCK):
            if not self._real():
                self._store(sample_acts(), [], sample=True)

    def pack(self, progress: Progress) -> LoadReport:
        paths = self._home.packs.fetch("statutes", progress)
        listed = [link for path in paths if path.name in TABLES for link in read_table(path)]
        texts = [path for path in paths if path.name not in TABLES and path.suffix in SUFFIXES]
        parts, skipped = _read(texts, texts, progress)
        acts = assemble(parts, {}, own=False)
        with self._home.generations.lock(LOCK):
            own = [code for code, act in self._real().items() if act.own]
            skipped += [f"Kept your own copy of {a.act.code}." for a in acts if a.act.code in own]
            lines = self._store([a for a in acts if a.act.code not in own], listed)
        return LoadReport(lines=(*lines, *skipped))

    def files(self, paths: Sequence[Path], progress: Progress) -> LoadReport:
        parts, skipped = _read(_files_in(paths), paths, progress)
        if not parts:
            where = ", ".join(path.name for path in paths)
            formats = f"The formats are {', '.join(SUFFIXES)}."
            raise InputError(
                " ".join([f"No Act was found in {where}.", *(skipped[:5] or [formats])])
            )
        with self._home.generations.lock(LOCK):
            acts = assemble(parts, {code: act.name for code, act in self._real().items()}, own=True)
            lines = self._store(acts, [x for x in self._reader.links() if x.kind == "listed"])
        return LoadReport(lines=(*lines, *skipped))

    def _real(self) -> dict[str, Instrument]:
        """What a load adds to. Real Acts never mix with the sample."""
        held = StatuteLibrary(self._reader)
        return {} if held.origin == "sample" else held.acts

    def _store(
        self, new: list[Assembled], listed: list[Link], *, sample: bool = False
    ) -> list[str]:
        library, held = StatuteLibrary(self._reader), self._real()
        changed = {each.act.code: each for each in sorted(new, key=lambda e: _rank(e.act.code))}
        names = {code: act.name for code, act in held.items()}
        finder = CitationFinder(names | {code: each.act.name for code, each in changed.items()})
        lines: list[str] = []
        for each in changed.values():
            add_limitation_periods(each)
            lines += _described(each, held)
        parts = [part for each in changed.values() for part in split_parts(each)]
        cited = [references(part.provisions, finder) for part in parts]
        texts = {
            code: changed[code].provisions if code in changed else library.provisions_of(code)
            for pair in replaced_acts().items()
            for code in pair
            if code in changed or code in held
        }
        links, remarks = replacements(texts, listed)
        with self._home.db.write() as connection:
            writer = LibraryWriter(connection)
            stored = library.instruments.values()
            writer.remove(x.code for x in stored if x.act in changed or x.act not in held)
            for part, its_references in zip(parts, cited, strict=True):
                writer.put(part.act, part.provisions, its_references)
            writer.put_links([*listed, *links])
            summary = writer.finish(sample=sample)
        lines += [remark for pair, remark in remarks.items() if changed.keys() & set(pair)]
        return [*lines, f"Loaded in all: {summary}."]


def _rank(code: str) -> tuple[int, str]:
    known = act_codes()
    return known.index(code) if code in known else len(known), code


def _files_in(paths: Sequence[Path]) -> list[Path]:
    files: dict[Path, Path] = {}
    for path in paths:
        for file in _walk(path) if path.is_dir() else [path]:
            files.setdefault(file.resolve(), file)
            if len(files) > MAX_FILES:
                raise InputError(
                    f"There are more than {MAX_FILES:,} files, the limit for one load."
                )
    return list(files.values())


def _walk(folder: Path) -> Iterator[Path]:
    for file in sorted(folder.rglob("*")):
        hidden = any(part.startswith(".") for part in file.relative_to(folder).parts)
        if file.is_file() and not hidden:
            yield file


def _read(
    files: Sequence[Path], named: Sequence[Path], progress: Progress
) -> tuple[list[Part], list[str]]:
    """A bad file stops the load if it was named, and is skipped if it only lay in a folder."""
    parts: list[Part] = []
    skipped = []
    for done, path in enumerate(files, 1):
        try:
            parts += [(path, draft) for draft in read_acts(path)]
        except InputError as error:
            if path in named:
                raise
            skipped.append(f"Skipped. {error}")
        progress("Reading Acts", done, len(files))
    return parts, skipped


def _described(each: Assembled, held: dict[str, Instrument]) -> list[str]:
    sections = [p for p in each.provisions if p.section[0].isdigit()]
    line = f"{each.act.name} ({each.act.code}): {len(sections):,} "
    line += "article" if each.act.code == "COI" else "section"
    line += "s" * (len(sections) != 1)
    if repealed := sum(provision.repealed for provision in sections):
        line += f", {repealed} of them repealed"
    if others := sum(not p.section[0].isdigit() and not p.summary for p in each.provisions):
        line += f"; other provisions, such as Schedules and Rules: {others:,}"
    if each.act.own and (old := held.get(each.act.code)):
        line += f". It replaces the copy from {old.source}, which had {old.provisions:,} provisions"
    return [f"{line}.", *(f"  {remark}" for remark in each.remarks)]
