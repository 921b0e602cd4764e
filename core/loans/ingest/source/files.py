"""From the paths of a load to the tables in them."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from fnmatch import fnmatch
from pathlib import Path, PurePosixPath

from core.documents.tables.table import Table, headless_table, tables_in
from core.documents.tables.unpacking import UnpackedFile, is_table_name, unpack
from core.errors import InputError
from core.loans.ingest.source.headings import column_for, has_keywords
from core.loans.ingest.source.mapping import Mapping
from core.loans.ingest.source.reporting_dates import date_in
from core.loans.model.roles import LIVE_ROLES

_ALIKE = 0.75


def tables_of(
    paths: Sequence[Path], mapping: Mapping, lines: list[str]
) -> Iterator[tuple[Table, Path]]:
    """Each table, with the path of its file inside the folder that was given."""
    files = _files(paths)
    for path, within in files:
        for source in unpack(path):
            if headings := _given_header(source, mapping):
                yield headless_table(source, headings), within
                continue
            tables = tables_in(source, lambda heading: _recognise(heading, mapping))
            best = max(tables, key=lambda it: (len(it.known), len(it.header)), default=None)
            named = path in paths and source.name == path.name
            if best is None and named:
                raise InputError(f"{source.name} is empty, or has no row of column names.")
            # Folders and archives come with notes and data dictionaries.
            if best is None or (not named and len(best.known) < 2 and _is_a_note(best)):
                lines.append(f"Left out {source.name}: it has no loan columns.")
                continue
            for table in tables:
                if _belongs(table, best):
                    yield table, within
                else:
                    lines.append(f"Left out {table.name}: its columns are not the loans'.")


def holds_live_book(path: Path) -> bool:
    """Whether some table in it has loan ids and their balances, by its headings alone."""
    with suppress(InputError):
        for table, _ in tables_of([path], Mapping(), []):
            named = any(
                has_keywords(it, role) for it in table.header for role in ("outstanding", "dpd")
            )
            if "loan_id" in table.known and (named or table.known.intersection(LIVE_ROLES)):
                return True
    return False


def _recognise(heading: str, mapping: Mapping) -> str | None:
    for name, headings in mapping.headings.items():
        if heading.casefold() in (" ".join(it.split()).casefold() for it in headings):
            return name
    dated = date_in(heading)
    return column_for(dated.rest if dated else heading)


def _given_header(source: UnpackedFile, mapping: Mapping) -> dict[int, str] | None:
    name = PurePosixPath(source.name).name.casefold()
    return next(
        (it for pattern, it in mapping.headers.items() if fnmatch(name, pattern.casefold())), None
    )


def _is_a_note(table: Table) -> bool:
    return len(table.header) < 3 or table.name.lower().endswith(".txt")


def _belongs(table: Table, best: Table) -> bool:
    """A sheet like the best one, or another sheet about the same loans."""
    if "loan_id" in table.known & best.known:
        return len(table.known) > 2 or table is best or any(map(date_in, table.header))
    if len(best.known) < 3:
        return table.header == best.header
    return len(table.known & best.known) >= _ALIKE * len(best.known)


def _files(paths: Sequence[Path]) -> list[tuple[Path, Path]]:
    """Each file once."""
    files: dict[Path, tuple[Path, Path]] = {}
    for path in paths:
        if not path.is_dir():
            files[path.resolve()] = (path, Path(path.name))
            continue
        for inner in sorted(path.rglob("*")):
            if inner.is_file() and is_table_name(inner.relative_to(path).as_posix()):
                files.setdefault(inner.resolve(), (inner, path.name / inner.relative_to(path)))
    return list(files.values())
