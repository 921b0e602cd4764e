"""A file as tables: a header, found under any title rows, and a stream of rows of text."""

import re
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from itertools import islice
from pathlib import Path

from core.documents.tables.delimited import DELIMITERS, Row, delimited_rows
from core.documents.tables.stacked import with_headers_joined
from core.documents.tables.unpacking import UnpackedFile, unpack
from core.errors import InputError
from core.text.decoding import text_encoding

MAX_ROWS = 30_000_000
MAX_COLUMNS = 2_000
_HEADER_WITHIN = 100
_LONGEST_NOTE = 200
_FIGURE = re.compile(r"[-+(]?\W?\s*[0-9][0-9\s.,:/%)-]*")
_PERIOD = re.compile(r"(?:\d\d?[-/.]){0,2}(?:19|20)\d\d(?:[-/.]?\d\d){0,2}")
_OLD_EXCEL = b"\xd0\xcf\x11\xe0"

Recognise = Callable[[str], str | None]
"""A heading's name in the book, if it has one."""


@dataclass
class Table:
    name: str
    header: list[str]
    header_line: int
    known: frozenset[str]
    """The book's columns that the header names."""
    _read: Callable[[Collection[int] | None], Iterator[Row]]
    delimiter: str | None = None
    """None where cells are typed: xlsx and Parquet."""
    encoding: str | None = None
    notes: tuple[str, ...] = ()
    """The cells of the title rows, and of a row of units under the header."""
    blank_rows: int = 0
    short_rows: int = 0

    def rows(self, only: Collection[int] | None = None) -> Iterator[Row]:
        """The rows under the header, but for blank ones. A short row is padded; a long one is not
        cut. Cells outside the columns in `only` may be left blank."""
        width = len(self.header)
        self.blank_rows = self.short_rows = 0
        for count, (line, cells) in enumerate(self._read(only)):
            if count > MAX_ROWS:
                raise InputError(f"{self.name} has over the limit of {MAX_ROWS:,} rows.")
            if line <= self.header_line:
                continue
            if len(cells) == width > 1 and cells[0].strip():
                yield line, cells
                continue
            if not any(map(str.strip, cells)) or cells == ["\x1a"]:
                self.blank_rows += 1
                continue
            if len(cells) < width:
                self.short_rows += len(cells) > 1
                cells += [""] * (width - len(cells))
            elif len(cells) > width and not any(map(str.strip, cells[width:])):
                del cells[width:]
            yield line, cells


def read_table(path: Path, recognise: Recognise) -> Table:
    """The one table of a file. Of a workbook's sheets, it is the one that names most columns."""
    sources = list(islice(unpack(path), 2))
    if len(sources) > 1:
        raise InputError(f"{path.name} holds several files. Give one at a time.")
    tables = [table for source in sources for table in tables_in(source, recognise)]
    if not tables:
        raise InputError(f"{path.name} has no table in it: I found no row of column names.")
    return max(tables, key=lambda table: len(table.known))


def headless_table(source: UnpackedFile, headings: Mapping[int, str]) -> Table:
    """A text file with no header. `headings` are by position, from 1."""
    if not (encoding := text_encoding(source.file)):
        raise InputError(f"{source.name} is not CSV or TSV, so it cannot be given a header.")
    firsts = {it: next(delimited_rows(source, encoding, it), (0, []))[1] for it in DELIMITERS}
    delimiter = max(firsts, key=lambda it: len(firsts[it]))
    if (width := len(firsts[delimiter])) < max(headings, default=0):
        raise InputError(f"{source.name} has {width} columns, and the mapping names more.")
    header = _headings(source.name, [headings.get(place + 1, "") for place in range(width)])
    rows = partial(delimited_rows, source, encoding, delimiter)
    return Table(source.name, header, 0, frozenset(), lambda only: rows(), delimiter, encoding)


def tables_in(source: UnpackedFile, recognise: Recognise) -> list[Table]:
    head = source.head(4)
    if head == _OLD_EXCEL:
        raise InputError(
            f"{source.name} is an old .xls workbook, or has a password. Save it as .xlsx or CSV."
        )
    if head == b"PAR1":
        from core.documents.tables.parquet import parquet_header, parquet_rows

        header = _headings(source.name, parquet_header(source))
        read = partial(parquet_rows, source)
        return [Table(source.name, header, 0, _known(header, recognise), read)]
    if head == b"PK\x03\x04":
        from core.documents.tables.workbooks import sheets

        found = [
            _under_header(f"{source.name}, sheet {name}", rows, recognise)
            for name, rows in sheets(source)
        ]
        return [table for table in found if table]
    return _delimited(source, recognise)


def _delimited(source: UnpackedFile, recognise: Recognise) -> list[Table]:
    if source.head(4) == b"%PDF" or not (encoding := text_encoding(source.file)):
        raise InputError(f"{source.name} is not CSV, TSV, xlsx or Parquet.")
    readings = []
    for delimiter in DELIMITERS:
        rows = partial(delimited_rows, source, encoding, delimiter)
        if table := _under_header(source.name, rows, recognise):
            table.delimiter, table.encoding = delimiter, encoding
            readings.append(table)
    if not readings:
        list(islice(delimited_rows(source, encoding, ","), _HEADER_WITHIN))  # raises any fault
        return []
    return [max(readings, key=lambda table: (len(table.known), len(table.header)))]


def _under_header(
    name: str, rows: Callable[[], Iterator[Row]], recognise: Recognise
) -> Table | None:
    """The header is a row of words about as wide as the data: the best known, else the first."""
    top: list[Row] = []
    with suppress(InputError):  # it may be the wrong separator; the right one raises it again
        top.extend(islice((row for row in rows() if any(map(str.strip, row[1]))), _HEADER_WITHIN))
    if not top:
        return None
    top = with_headers_joined(top, _are_headings)
    filled = [[cell for cell in cells[: MAX_COLUMNS + 1] if cell.strip()] for _, cells in top]
    widths = Counter(map(len, filled))
    usual = max(widths, key=lambda width: (widths[width] * width, width))
    candidates = [
        (line, cells, _known(words, recognise))
        for (line, cells), words in zip(top, filled, strict=True)
        if len(words) >= 0.6 * usual and _are_headings(words)
    ]
    if not candidates:
        return None
    line, cells, known = max(candidates, key=lambda it: len(it[2]) if len(it[2]) > 1 else 0)
    used = max(_last_filled(row) for number, row in top if number >= line)
    header = _headings(name, cells[:used])
    return Table(name, header, line, known, lambda only: rows(), notes=_notes(top, line))


def _are_headings(words: list[str]) -> bool:
    """Mostly words, or words and then a run of years or dates."""
    figures = [word.strip() for word in words if _FIGURE.fullmatch(word.strip())]
    periods = [figure for figure in figures if _PERIOD.fullmatch(figure)]
    is_run = len(periods) == len(figures) > 2 and not _FIGURE.fullmatch(words[0].strip())
    return is_run or len(figures) <= len(words) / 5


def _notes(top: list[Row], header_line: int) -> tuple[str, ...]:
    rows = [cells for line, cells in top if line < header_line]
    under = next((cells for line, cells in top if line > header_line), [])
    if not any(re.search("[1-9]", cell) for cell in under):
        rows.append(under)
    return tuple(_tidy(cell)[:_LONGEST_NOTE] for cells in rows for cell in cells if cell.strip())


def _last_filled(cells: list[str]) -> int:
    return next(count for count in range(len(cells), 0, -1) if cells[count - 1].strip())


def _known(headings: Iterable[str], recognise: Recognise) -> frozenset[str]:
    return frozenset(filter(None, (recognise(_tidy(heading)) for heading in headings)))


def _tidy(heading: str) -> str:
    return " ".join(heading.replace("\ufeff", "").split())


def _headings(name: str, cells: list[str]) -> list[str]:
    if len(cells) > MAX_COLUMNS:
        raise InputError(f"{name} has over the limit of {MAX_COLUMNS:,} columns.")
    return [_tidy(cell) for cell in cells]
