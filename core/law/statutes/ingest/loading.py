"""Taking Acts in: the sample, the public pack or the user's files, over what is already there."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from core.datasets.loadable import LoadReport, Origin, Progress
from core.errors import InputError
from core.law.citations import act_codes
from core.law.statutes.ingest.assembly import Assembled, Part, assemble
from core.law.statutes.ingest.correspondence import TABLES, read_table
from core.law.statutes.ingest.equivalents import replacements
from core.law.statutes.ingest.readers import SUFFIXES, read_acts
from core.law.statutes.ingest.references import references
from core.law.statutes.ingest.summaries import add_limitation_periods, sample_acts
from core.law.statutes.library.snapshot import StatuteLibrary
from core.law.statutes.library.storage import read_snapshot, write_snapshot
from core.law.statutes.provision import Link, Provision
from core.storage.home import Home

MAX_FILES = 2_000
LOCK = "statute-corpus"


class Loader:
    def __init__(self, home: Home) -> None:
        self._home = home

    def sample(self) -> None:
        with self._home.generations.lock(LOCK):
            if not self._real().acts:
                self._store(StatuteLibrary(), sample_acts(), [], origin="sample")

    def pack(self, progress: Progress) -> LoadReport:
        paths = self._home.packs.fetch("statutes", progress)
        listed = [link for path in paths if path.name in TABLES for link in read_table(path)]
        texts = [path for path in paths if path.name not in TABLES and path.suffix in SUFFIXES]
        parts, skipped = _read(texts, texts, progress)
        acts = assemble(parts, {}, own=False)
        with self._home.generations.lock(LOCK):
            held = self._real()
            own = [code for code, act in held.acts.items() if act.own]
            skipped += [f"Kept your own copy of {a.act.code}." for a in acts if a.act.code in own]
            lines = self._store(held, [a for a in acts if a.act.code not in own], listed)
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
            held = self._real()
            acts = assemble(parts, {code: act.name for code, act in held.acts.items()}, own=True)
            lines = self._store(held, acts, [link for link in held.links if link.kind == "listed"])
        return LoadReport(lines=(*lines, *skipped))

    def _real(self) -> StatuteLibrary:
        """What a load adds to. Real Acts never mix with the sample."""
        held = read_snapshot(self._home.db)
        return StatuteLibrary() if held.origin == "sample" else held

    def _store(
        self,
        held: StatuteLibrary,
        new: list[Assembled],
        listed: list[Link],
        origin: Origin | None = None,
    ) -> list[str]:
        acts = dict(held.acts)
        provisions: dict[str, list[Provision]] = {code: [] for code in acts}
        for provision in held.provisions:
            provisions[provision.act].append(provision)
        lines: list[str] = []
        for each in sorted(new, key=lambda each: _rank(each.act.code)):
            add_limitation_periods(each)
            acts[each.act.code] = each.act.but(provisions=len(each.provisions))
            provisions[each.act.code] = each.provisions
            lines += _described(each, held)
        codes = sorted(acts, key=_rank)
        texts = StatuteLibrary((acts[c] for c in codes), (p for c in codes for p in provisions[c]))
        twins, remarks = replacements(texts, listed)
        origin = origin or ("own" if all(act.own for act in acts.values()) else "public")
        links = [*listed, *twins, *references(texts)]
        what = "sample summaries" if origin == "sample" else "provisions"
        summary = f"{len(texts.provisions):,} {what} of {len(acts)} Act{'s' * (len(acts) != 1)}"
        whole = StatuteLibrary(texts.acts.values(), texts.provisions, links, origin=origin)
        write_snapshot(self._home.db, whole, summary)
        changed = {each.act.code for each in new}
        lines += [remark for pair, remark in remarks.items() if changed & set(pair)]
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


def _described(each: Assembled, held: StatuteLibrary) -> list[str]:
    sections = [p for p in each.provisions if p.section[0].isdigit()]
    line = f"{each.act.name} ({each.act.code}): {len(sections):,} "
    line += "article" if each.act.code == "COI" else "section"
    line += "s" * (len(sections) != 1)
    if repealed := sum(provision.repealed for provision in sections):
        line += f", {repealed} of them repealed"
    if others := sum(not p.section[0].isdigit() and not p.summary for p in each.provisions):
        line += f"; other provisions, such as Schedules and Rules: {others:,}"
    if each.act.own and (old := held.acts.get(each.act.code)):
        line += f". It replaces the copy from {old.source}, which had {old.provisions:,} provisions"
    return [f"{line}.", *(f"  {remark}" for remark in each.remarks)]
