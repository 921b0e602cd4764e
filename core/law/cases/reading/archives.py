"""The yearly archives of the open data set of Supreme Court judgments (CC BY 4.0).

A year is `english.tar` or `.zip`, of files named `<path>_EN.pdf`, and a `metadata.parquet` with a
row for each `path`. Any other archive of judgments is read too, without metadata.
"""

import re
import shutil
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory
from typing import IO

from core.datasets.loadable import Progress
from core.documents import reader
from core.errors import InputError
from core.law.cases.judgment import Judgment
from core.law.cases.reading import files
from core.law.cases.reading.dates import first_date
from core.law.cases.reading.parties import title_case

SUFFIXES = frozenset({".tar", ".zip"})
_METADATA = "metadata.parquet"
_COLUMNS = ("path", "petitioner", "respondent", "citation", "case_id", "decision_date")
_LANGUAGE = re.compile(r"_(?P<code>[A-Z]{2,3})$")
_SIDE_FILE = re.compile(r".*\.index\.json|.*(?:regional|metadata)\.(?:tar|zip)")

Row = Mapping[str, str]


def is_metadata(path: Path) -> bool:
    return path.name.lower().endswith(_METADATA)


def is_side_file(path: Path) -> bool:
    """A list of an archive's contents, its raw metadata, or its translations."""
    return bool(_SIDE_FILE.fullmatch(path.name)) or "regional" in path.parts[-2:-1]


def read_archive(
    path: Path, tables: Sequence[Path], skipped: Callable[[str], None], progress: Progress
) -> Iterator[Judgment]:
    """`tables` are metadata files. One beside the archive is used too."""
    beside = [path.with_name(_METADATA)] if path.with_name(_METADATA).is_file() else []
    year = [part for part in path.parts if part.startswith("year=")]
    own = [table for table in tables if set(year) <= set(table.parts)] or tables
    rows = {row["path"]: row for table in {*beside, *own} for row in _rows(table)}
    with TemporaryDirectory(prefix="munshi-") as folder:
        copy = Path(folder) / "member"
        try:
            for member, size, content in _members(path, progress):
                if size > reader.MAX_BYTES:
                    skipped(f"{member.name} is larger than {reader.MAX_BYTES // 2**20} MB.")
                    continue
                with copy.open("wb") as target:
                    shutil.copyfileobj(content, target)
                try:
                    read = files.read_judgments(copy, name=member.name)
                except InputError as error:
                    skipped(str(error))
                    continue
                row = rows.get(_LANGUAGE.sub("", member.stem))
                yield from (_described(judgment, row) if row else judgment for judgment in read)
        except (tarfile.TarError, zipfile.BadZipFile, zlib.error, EOFError, RuntimeError):
            raise InputError(f"{path.name} is damaged, encrypted or cut short.") from None
        except OSError as error:
            raise InputError(f"Cannot read {path.name}: {error.strerror}.") from None


def _members(path: Path, progress: Progress) -> Iterator[tuple[PurePosixPath, int, IO[bytes]]]:
    """Nothing is unpacked under its own name, so a name cannot lead outside the archive."""
    task = f"Reading {path.name}"
    if path.suffix.lower() == ".zip":
        with zipfile.ZipFile(path) as archive:
            listed = [info for info in archive.infolist() if _wanted(info.filename)]
            for done, info in enumerate(listed, start=1):
                with archive.open(info) as content:
                    yield PurePosixPath(info.filename), info.file_size, content
                progress(task, done, len(listed))
        return
    with tarfile.open(path) as tar:
        for entry in tar:
            if entry.isfile() and _wanted(entry.name) and (file := tar.extractfile(entry)):
                name = entry.name.encode(errors="replace").decode()
                yield PurePosixPath(name), entry.size, file
                progress(f"{task} (KB)", entry.offset_data // 1024, path.stat().st_size // 1024)


def _wanted(name: str) -> bool:
    member = PurePosixPath(name)
    return member.suffix.lower() in reader.SUFFIXES - {".json"} and not member.name.startswith(".")


def _rows(table: Path) -> list[Row]:
    import pyarrow
    import pyarrow.parquet  # slow to import, and most loads have no archive

    try:
        rows = pyarrow.parquet.ParquetFile(table).read(columns=list(_COLUMNS)).to_pylist()
    except (pyarrow.ArrowException, OSError):
        raise InputError(f"{table.name} is damaged, or is not a Parquet file.") from None
    if missing := [name for name in _COLUMNS if rows and name not in rows[0]]:
        raise InputError(f"{table.name} has no column {', '.join(missing)}.")
    return [{name: " ".join(str(value or "").split()) for name, value in r.items()} for r in rows]


def _described(judgment: Judgment, row: Row) -> Judgment:
    """The registry's record is surer than what is read from a scanned report's first page."""
    petitioner = title_case(row["petitioner"]) or judgment.petitioner
    respondent = title_case(row["respondent"].strip(".")) or judgment.respondent
    neutral = row["case_id"] if "INSC" in row["case_id"] else None
    cited = (neutral, row["citation"], judgment.citation, *judgment.parallel_citations)
    distinct: list[str | None] = [*dict.fromkeys(filter(None, cited))]
    first, *others = distinct or [None]
    return judgment.but(
        case_id=neutral.replace(" ", "-") if neutral else judgment.case_id,
        title=" v. ".join(filter(None, (petitioner, respondent))) or judgment.title,
        petitioner=petitioner,
        respondent=respondent,
        court="Supreme Court of India",
        date=first_date(row["decision_date"]) or judgment.date,
        citation=first,
        parallel_citations=tuple(others),
    )
