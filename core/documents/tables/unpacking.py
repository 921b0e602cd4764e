"""From a path to the plain files in it. Kinds are told by content, since names mislead."""

import bz2
import gzip
import lzma
import tarfile
import tempfile
import weakref
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path, PurePosixPath
from typing import IO, Any

from core.errors import InputError

MAX_BYTES = 8 << 30
MAX_RATIO = 200
"""A packed file may unpack to this many times its size, or to `_ALWAYS_ALLOWED`."""
MAX_MEMBERS = 1_000
TABLE_SUFFIXES = (
    ".csv", ".tsv", ".txt", ".xlsx", ".xlsm", ".parquet", ".pq",
    ".gz", ".tgz", ".bz2", ".xz", ".zst", ".zip", ".tar",
)  # fmt: skip
_ALWAYS_ALLOWED = 256 << 20
_MAX_DEPTH = 3
_BLOCK = 1 << 20


class UnpackedFile:
    """An open, seekable file, which closes when the last table that reads it is let go."""

    def __init__(self, name: str, file: IO[bytes]) -> None:
        self.name = name
        self.file = file
        weakref.finalize(self, file.close)

    def head(self, size: int) -> bytes:
        self.file.seek(0)
        head = self.file.read(size)
        self.file.seek(0)
        return head


class Allowance:
    """How many more bytes one packed file may turn into."""

    def __init__(self, name: str, packed: int, *, least: int, most: int) -> None:
        self._name = name
        self._limit = self._left = min(most, max(least, MAX_RATIO * packed))

    def blocks(self, stream: IO[bytes]) -> Iterator[bytes]:
        while block := stream.read(_BLOCK):
            self._left -= len(block)
            if self._left < 0:
                raise InputError(
                    f"{self._name} unpacks to more than {self._limit >> 20:,} MB, the limit for "
                    "a file of its size. If it is real data, unpack it, or save it as CSV."
                )
            yield block


def unpack(path: Path) -> Iterator[UnpackedFile]:
    try:
        if not path.is_file():
            raise InputError(f"{path} is not a file.")
        size = path.stat().st_size
        if size > MAX_BYTES:
            raise InputError(f"{path.name} is over the limit of {MAX_BYTES >> 30} GB.")
        source = UnpackedFile(path.name, path.open("rb"))
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from None
    allowance = Allowance(path.name, size, least=_ALWAYS_ALLOWED, most=MAX_BYTES)
    yield from _unpack(source, allowance, depth=0)


def is_table_name(name: str) -> bool:
    """Hidden files, Excel's lock files and macOS's archive litter are not."""
    parts = PurePosixPath(name).parts
    litter = any(part.startswith((".", "~$", "__MACOSX")) for part in parts)
    return name.lower().endswith(TABLE_SUFFIXES) and not litter


@contextmanager
def damage_explained(name: str) -> Iterator[None]:
    try:
        yield
    except (
        EOFError,
        OSError,
        OverflowError,
        RuntimeError,
        ValueError,
        lzma.LZMAError,
        tarfile.TarError,
        zipfile.BadZipFile,
        zlib.error,
    ) as error:
        if isinstance(error, OSError) and error.errno == 28:
            raise InputError(f"There is no room on the disk to unpack {name}.") from None
        cause = str(error).partition("\n")[0][:120]
        raise InputError(f"{name} is damaged, cut short or locked: {cause}") from None


def _zstandard(file: IO[bytes]) -> Any:
    import pyarrow as pa

    return pa.CompressedInputStream(file, "zstd")


_COMPRESSIONS: dict[bytes, Callable[[IO[bytes]], Any]] = {
    b"\x1f\x8b": gzip.open,
    b"BZh": bz2.open,
    b"\xfd7zXZ\x00": lzma.open,
    b"\x28\xb5\x2f\xfd": _zstandard,
}


def _unpack(source: UnpackedFile, allowance: Allowance, depth: int) -> Iterator[UnpackedFile]:
    with damage_explained(source.name):
        members = _members(source)
        if members is None:
            yield source
            return
        if depth == _MAX_DEPTH:
            raise InputError(f"{source.name} is packed more than {_MAX_DEPTH} layers deep.")
        for count, (name, stream) in enumerate(members):
            if count == MAX_MEMBERS:
                raise InputError(f"{source.name} holds over the limit of {MAX_MEMBERS:,} files.")
            # A file with no name leaves no borrower's data behind if the process is killed.
            plain = UnpackedFile(name, tempfile.TemporaryFile())  # noqa: SIM115
            with stream:
                plain.file.writelines(allowance.blocks(stream))
            yield from _unpack(plain, allowance, depth + 1)


def _members(source: UnpackedFile) -> Iterator[tuple[str, IO[bytes]]] | None:
    """What a packed file holds. None for a plain one."""
    head = source.head(512)
    for magic, opener in _COMPRESSIONS.items():
        if head.startswith(magic):
            return iter([(source.name, opener(source.file))])
    if head[257:263] in (b"ustar\x00", b"ustar ") and b"\x00" in head[:100]:
        return _tar_members(source)
    if head.startswith(b"PK\x03\x04"):
        archive = zipfile.ZipFile(source.file)
        if "xl/workbook.xml" not in (names := archive.namelist()):
            wanted = filter(is_table_name, sorted(set(names)))
            return ((f"{source.name}/{name}", archive.open(name)) for name in wanted)
    return None


def _tar_members(source: UnpackedFile) -> Iterator[tuple[str, IO[bytes]]]:
    with tarfile.open(fileobj=source.file, mode="r:") as archive:
        for member in archive:
            wanted = member.isfile() and is_table_name(member.name)
            if wanted and (stream := archive.extractfile(member)):
                yield f"{source.name}/{member.name}", stream
