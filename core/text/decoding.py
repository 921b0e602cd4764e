"""Bytes to text, for every file that a user gives. chardet decides the encoding."""

import io
import re
from typing import IO

import chardet

# With more candidates, a few accents or pound signs in a table are taken for Cyrillic or Thai.
_ENCODINGS = (
    *("ascii", "utf-8", "utf-8-sig", "cp1252"),
    *("utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le", "utf-32-be"),
)
_BLOCK = 1 << 16


def text_encoding(file: IO[bytes]) -> str | None:
    """The codec that reads a file, or None when it is not text. The file is read in blocks."""
    sample = _sample(file)
    found = chardet.detect(sample, include_encodings=_ENCODINGS, compat_names=False)
    return found["encoding"]


def decode_text(content: bytes) -> str | None:
    """None when it is not text."""
    encoding = text_encoding(io.BytesIO(content))
    return content.decode(encoding, errors="replace") if encoding else None


def split_lines(text: str) -> list[str]:
    """At line ends alone: `str.splitlines` would also split at form feeds and separators."""
    return re.split(r"\r\n|\r|\n", text)


def _sample(file: IO[bytes]) -> bytes:
    """The file's start and its first stretch beyond ASCII, which may be a million rows down."""
    file.seek(0)
    head = file.read(_BLOCK)
    block = file.read(_BLOCK)
    while head.isascii() and block and block.isascii():
        block = file.read(_BLOCK)
    return head + block + file.read(_BLOCK)
