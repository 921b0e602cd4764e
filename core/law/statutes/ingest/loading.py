"""Loading and removing instruments: the sample, the public packs and the user's own files."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from core.datasets.loadable import LawPack, LoadReport, Progress
from core.errors import InputError
from core.law.citations import CitationFinder, act_codes, pack_of, short_act_name
from core.law.statutes.ingest import reports
from core.law.statutes.ingest.assembly import Assembled, assemble, split_parts
from core.law.statutes.ingest.changes import LibraryChange
from core.law.statutes.ingest.files import files_in, read_files, read_own_acts
from core.law.statutes.ingest.naming import Namer
from core.law.statutes.ingest.public import PublicText, fetch_pack
from core.law.statutes.ingest.readers import SUFFIXES
from core.law.statutes.ingest.summaries import is_summarised, sample_acts
from core.law.statutes.library.register import how_to_load
from core.law.statutes.provision import Instrument
from core.storage.home import Home

LOCK = "statute-corpus"
_TEXTS_A_TRANSACTION = 64
"""The shelf goes in whole. The other Acts go in steps, so that an interrupted pull resumes."""
_LEAST_LOSS = 5


class Loader:
    def __init__(self, home: Home) -> None:
        self._home = home

    def sample(self) -> None:
        with self._home.generations.lock(LOCK):
            change = LibraryChange(self._home.db)
            if not change.held:
                for act in sample_acts():
                    change.put(act)
                change.commit(sample=True)

    def pack(self, pack: LawPack, progress: Progress, only: Sequence[str] = ()) -> LoadReport:
        """`only` picks Acts of the `acts` pack, by code or by title."""
        codes = [_code_in_acts_pack(name) for name in only]
        texts, listed = fetch_pack(self._home.packs, pack, progress, codes)
        loaded: list[Assembled] = []
        kept: list[str] = []
        closing: list[str] = []
        for start in range(0, len(texts), _TEXTS_A_TRANSACTION):
            with self._home.generations.lock(LOCK):
                change = LibraryChange(self._home.db)
                namer = Namer(_titles(change.held), own=False)
                for done, text in enumerate(texts[start : start + _TEXTS_A_TRANSACTION], start + 1):
                    loaded += _put_public(change, text, namer, kept)
                    progress(f"Reading the {pack} pack", done, len(texts))
                closing = change.commit(listed)
        too_many = pack == "acts" and not only
        lines = reports.pack_summary(loaded) if too_many else reports.described(loaded, {})
        if not loaded and not kept:
            lines = [f"Already loaded: {', '.join(codes) or f'the {pack} pack'}."]
        return LoadReport(lines=(*lines, *closing, *kept))

    def files(self, paths: Sequence[Path], progress: Progress) -> LoadReport:
        parts, skipped = read_files(files_in(paths), paths, progress, read_own_acts)
        with self._home.generations.lock(LOCK):
            change = LibraryChange(self._home.db)
            accepted = []
            for text in assemble(parts, Namer(_titles(change.held), own=True)):
                if not (refusal := _refusal(text, change.held)):
                    accepted.append(text)
                    _put_own(change, text)
                elif set(text.paths) & set(paths):
                    raise InputError(f"{refusal} Nothing was changed.")
                else:
                    skipped.append(f"Skipped. {refusal}")
            if not accepted:
                where = ", ".join(path.name for path in paths)
                causes = skipped[:5] or [f"The formats are {', '.join(SUFFIXES)}."]
                raise InputError(" ".join([f"No Act was found in {where}.", *causes]))
            closing = change.commit()
        return LoadReport(lines=(*reports.described(accepted, change.held), *closing, *skipped))

    def remove(self, names: Sequence[str]) -> LoadReport:
        with self._home.generations.lock(LOCK):
            change = LibraryChange(self._home.db)
            by_code = {code.lower(): code for code in change.held}
            gone: dict[str, Instrument] = {}
            for name in names:
                code = by_code.get(name.lower()) or change.library.resolve_act(name)
                found = {c: each for c, each in change.held.items() if code in (c, each.act)}
                if not found:
                    raise InputError(
                        f"No loaded instrument has the code or title “{name[:100]}”. "
                        "Nothing was removed."
                    )
                gone |= found
            change.remove(gone)
            return LoadReport(lines=(*map(reports.removed, gone.values()), *change.commit()))


def _code_in_acts_pack(name: str) -> str:
    by_code = {code.lower(): code for code in act_codes()}
    code = by_code.get(name.lower()) or CitationFinder().code_of(name)
    if not code:
        raise InputError(f"No central Act has the code or title “{name[:100]}”.")
    if pack_of(code) != "acts":
        raise InputError(f"The {short_act_name(code)} is not in that pack. {how_to_load(code)}")
    return code


def _titles(held: Mapping[str, Instrument]) -> dict[str, str]:
    return {instrument.act: instrument.name for instrument in held.values()}


def _put_public(
    change: LibraryChange, text: PublicText, namer: Namer, kept: list[str]
) -> list[Assembled]:
    """A pull never replaces the user's own copy. `kept` is told of each that it leaves."""
    if any(instrument.edition == text.edition for instrument in change.held.values()):
        return []
    loaded = []
    for whole in text.read(namer):
        parts = split_parts(whole)
        held = [change.held.get(part.act.code) for part in parts]
        if own := [old.code for old in held if old and old.own and not is_summarised(old)]:
            kept.append(f"Kept your own copy of {own[0]}.")
            continue
        loaded.append(whole)
        for part in parts:
            change.put(part)
    return loaded


def _put_own(change: LibraryChange, text: Assembled) -> None:
    """The Orders and Schedules that came with the old copy go with it."""
    parts = split_parts(text)
    old = change.held.get(text.act.code)
    if old and any(part.act.code == old.code for part in parts):
        came_with_it = (old.act, old.source, old.edition)
        change.remove(
            c for c, x in change.held.items() if (x.act, x.source, x.edition) == came_with_it
        )
    for part in parts:
        public = change.held.get(part.act.code)
        if public and not public.own and _loss(part, public):
            text.remarks.append(f"The loaded {public.code} is fuller than this copy's, and stays.")
        else:
            change.put(part)


def _refusal(text: Assembled, held: Mapping[str, Instrument]) -> str | None:
    """Why a text must not be loaded, if it looks misread or would displace a fuller one."""
    subject = f"{text.paths[0].name} was read as the {text.act.name}"
    if text.fault:
        return f"{subject}, but its numbering is broken: {text.fault}."
    main = split_parts(text)[0]
    if (old := held.get(main.act.code)) and (loss := _loss(main, old)):
        remedy = f"To load it all the same, first run `munshi remove statutes {old.code}`."
        return f"{subject}, but {loss}. {remedy}"
    return None


def _loss(new: Assembled, old: Instrument) -> str | None:
    """What would be lost by replacing `old`, if it is too much to be an amendment."""
    count, skipped = len(new.provisions), len(set(new.act.gaps) - set(old.gaps))
    if is_summarised(old):
        return None
    if count * 2 < old.provisions and old.provisions - count >= _LEAST_LOSS:
        found = f"{count:,} provision{'s' * (count != 1)}"
        return f"it has only {found}, where the loaded copy has {old.provisions:,}"
    if skipped >= _LEAST_LOSS and skipped * 4 > old.provisions and count < old.provisions:
        return f"its numbering is broken: it skips {skipped:,} numbers that the loaded copy has"
    return None
