"""Rows of a text file, in whatever encoding and with whatever separator it has."""

import csv
import io
from collections.abc import Iterator

from core.documents.tables.unpacking import UnpackedFile
from core.errors import InputError

Row = tuple[int, list[str]]
"""The line that a row starts on, and its cells."""

DELIMITERS = (",", ";", "\t", "|")
MAX_LINE_CHARS = 1_000_000
_END = "\ufffe"
"""Put after the last line. If it lands inside a cell, a quotation mark was never closed."""


def delimited_rows(source: UnpackedFile, encoding: str, delimiter: str) -> Iterator[Row]:
    reader = csv.reader(_lines(source, encoding), delimiter=delimiter, skipinitialspace=True)
    line = 1
    try:
        for cells in reader:
            if cells and cells[-1].endswith(_END):
                if cells == [_END]:
                    return
                raise csv.Error
            yield line, cells
            line = reader.line_num + 1
    except csv.Error:
        raise InputError(
            f"{source.name}, line {line:,}: a quotation mark is never closed, or a cell is over "
            f"the limit of {csv.field_size_limit():,} characters."
        ) from None


def _lines(source: UnpackedFile, encoding: str) -> Iterator[str]:
    # A reader of its own, so that letting go of it leaves the source open for the next pass.
    source.file.flush()
    with open(source.file.fileno(), "rb", closefd=False) as raw:
        raw.seek(0)
        text = io.TextIOWrapper(raw, encoding=encoding, errors="replace", newline="")
        while line := text.readline(MAX_LINE_CHARS):
            if len(line) == MAX_LINE_CHARS:
                raise InputError(
                    f"{source.name} has a line over the limit of {MAX_LINE_CHARS:,} characters."
                )
            yield line
    yield _END
