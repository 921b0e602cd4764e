"""Whether a file is a table, told by its shape and without reading its values."""

import csv
import re
import zipfile
from collections import Counter
from itertools import islice
from pathlib import Path

from core.documents.tables.delimited import DELIMITERS
from core.documents.tables.unpacking import is_table_name
from core.text.decoding import split_lines

_LINES_SEEN = 200
_CHARACTERS_SEEN = 200_000
_PACKED = (b"PAR1", b"\x1f\x8b", b"BZh9", b"\xfd7zXZ\x00", b"\x28\xb5\x2f\xfd")
_SHORT_CELL = 5  # words
_FIGURE = re.compile(r"\W{0,4}\d[\d\s.,:/%-]*")
_ITEM = re.compile(r"\(?(?:\d{1,3}(?:\.\d{1,2})*|[a-z]{1,4})[.)]|\d{1,2}\.\d{1,2}")
_GROUPED_DIGITS = re.compile(r"(?i)(?:rs\.?|inr|₹) ?\d[\d,]*\d")


def is_table_format(path: Path, head: bytes) -> bool:
    """A workbook, Parquet, or a packed file, which only the table readers open."""
    if not head.startswith(b"PK\x03\x04"):
        return head.startswith(_PACKED)
    try:
        with zipfile.ZipFile(path) as archive:
            names = archive.namelist()
    except (zipfile.BadZipFile, OSError, ValueError, NotImplementedError):
        return False
    sheets = (name for name in names if is_table_name(name) and not name.endswith(".txt"))
    return "xl/workbook.xml" in names or ("word/document.xml" not in names and any(sheets))


def is_delimited(text: str) -> bool:
    """Most of its text is in rows with the same number of cells, and those are not prose."""
    lines = list(islice(filter(str.strip, split_lines(text[:_CHARACTERS_SEEN])), _LINES_SEEN))
    return any(_is_table(lines, delimiter) for delimiter in DELIMITERS)


def _is_table(lines: list[str], delimiter: str) -> bool:
    if sum(delimiter in line for line in lines) < 2:
        return False
    try:
        rows = list(csv.reader(lines, delimiter=delimiter))
    except csv.Error:
        return False
    widths = Counter(len(row) for row in rows if len(row) > 1)
    if not widths:
        return False
    width, count = widths.most_common(1)[0]
    regular = [row for row in rows if len(row) == width]
    if count < 2 or _size(regular) < 0.6 * _size(rows):
        return False
    if delimiter in ",;" and _is_punctuation(regular):
        return False
    columns = [[cell.strip() for cell in column] for column in zip(*regular, strict=True)]
    short = [column for column in columns if _holds_values(column)]
    return len(short) >= 2 and all(len(cell.split()) <= 3 * _SHORT_CELL for cell in regular[0])


def _size(rows: list[list[str]]) -> int:
    return sum(len(cell) + 1 for row in rows for cell in row)


def _is_punctuation(rows: list[list[str]]) -> bool:
    """In prose a space follows each comma, or it groups the digits of a sum of money."""
    spaced = [cell for row in rows for cell in row[1:] if cell.startswith(" ") or not cell]
    cells = [cell.strip() for row in rows for cell in row]
    figures = sum(bool(_FIGURE.fullmatch(cell)) for cell in cells)
    if any(_GROUPED_DIGITS.search(",".join(row)) for row in rows[:1]):
        return True
    return len(spaced) > 0.8 * len(rows) * (len(rows[0]) - 1) and figures < len(rows) - 1


def _holds_values(column: list[str]) -> bool:
    """Paragraph numbers and indents are also followed by tabs."""
    values = [cell for cell in column if cell and len(cell.split()) <= _SHORT_CELL]
    numbering = all(_ITEM.fullmatch(cell) for cell in values[:3])
    return len(values) >= max(2, 0.7 * len(column)) and not numbering
