"""From paths to drafts: walking folders, reading each file, and joining copies cut by page."""

from collections.abc import Callable, Collection, Iterator, Sequence
from itertools import groupby
from pathlib import Path

from core.datasets.loadable import Progress
from core.documents.kinds import advice, wrong_kind
from core.documents.reader import glance
from core.errors import InputError
from core.law.statutes.ingest.assembly import Part
from core.law.statutes.ingest.readers import read_acts
from core.law.statutes.ingest.readers.draft import ActDraft
from core.law.statutes.ingest.readers.paged import read_paged

MAX_FILES = 2_000


def files_in(paths: Sequence[Path]) -> list[Path]:
    files: dict[Path, Path] = {}
    for path in paths:
        for file in _walk(path) if path.is_dir() else [path]:
            files.setdefault(file.resolve(), file)
            if len(files) > MAX_FILES:
                raise InputError(
                    f"There are more than {MAX_FILES:,} files, the limit for one load."
                )
    return list(files.values())


def read_own_acts(path: Path) -> list[ActDraft]:
    """The numbered paragraphs of a judgment or an agreement would read as sections."""
    kind = glance(path)
    if kind in ("judgment", "agreement", "notice"):
        raise wrong_kind(path.name, kind, wanted="statute")
    try:
        return read_acts(path)
    except InputError as error:
        if kind != "table":
            raise
        raise InputError(f"{error} {advice('table')}") from None


def read_files(
    files: Sequence[Path],
    named: Collection[Path],
    progress: Progress,
    read: Callable[[Path], list[ActDraft]] = read_acts,
) -> tuple[list[Part], list[str]]:
    """A bad file stops the load if it was named, and is skipped if it only lay in a folder."""
    parts: list[Part] = []
    skipped = []

    def refuse(path: Path, error: InputError) -> None:
        if path in named:
            raise error
        skipped.append(f"Skipped. {error}")

    for done, path in enumerate(files, 1):
        try:
            parts += [(path, draft) for draft in read(path)]
        except InputError as error:
            refuse(path, error)
        progress("Reading Acts", done, len(files))

    paged = sorted((part for part in parts if part[1].pages), key=_place)
    parts = [part for part in parts if not part[1].pages]
    for _, group in groupby(paged, lambda part: _place(part)[0]):
        paths, drafts = zip(*group, strict=True)
        try:
            parts.append((paths[0], read_paged(drafts)))
        except InputError as error:
            refuse(paths[0], InputError(f"Cannot read {paths[0].name} as an Act: {error}."))
    return parts, skipped


def _place(part: Part) -> tuple[str, tuple[int, int]]:
    """The Act to which a file belongs, and its place among that Act's files."""
    path, draft = part
    return (draft.name, draft.part) if draft.name and draft.part else (str(path), (1, 1))


def _walk(folder: Path) -> Iterator[Path]:
    for file in sorted(folder.rglob("*")):
        hidden = any(part.startswith(".") for part in file.relative_to(folder).parts)
        if file.is_file() and not hidden:
            yield file
