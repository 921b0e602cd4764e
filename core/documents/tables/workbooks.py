"""Rows of an Excel workbook's sheets."""

import datetime as dt
import re
import zipfile
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import partial

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetVisibleEnum

from core.documents.tables.delimited import Row
from core.documents.tables.percents import PercentCells, percent_cells
from core.documents.tables.unpacking import Allowance, UnpackedFile, damage_explained
from core.errors import InputError

MAX_CELLS = 40_000_000
_MAX_XML_BYTES = 2 << 30
_ALWAYS_ALLOWED = 32 << 20
_COLUMN = re.compile(rb"""\sr\s*=\s*["']([A-Za-z]+)[0-9]""")
_ROW = re.compile(rb"""\sr\s*=\s*["'][A-Za-z]*([0-9]{1,12})""")


def sheets(source: UnpackedFile) -> Iterator[tuple[str, Callable[[], Iterator[Row]]]]:
    """Each visible sheet's name, and a function that gives its rows."""
    with damage_explained(source.name):
        _check_size(source)
        percents = percent_cells(source.file)
        source.file.seek(0)
        try:
            book = CalamineWorkbook.from_filelike(source.file)
            for sheet in book.sheets_metadata:
                if sheet.visible == SheetVisibleEnum.Visible:
                    shown = percents.get(sheet.name, PercentCells())
                    yield sheet.name, partial(_rows, book.get_sheet_by_name(sheet.name), shown)
        except CalamineError as error:
            raise ValueError(error) from None


def _check_size(source: UnpackedFile) -> None:
    """A sheet is read into a dense grid, so one cell far from the rest could fill the memory."""
    packed = source.file.seek(0, 2)
    allowance = Allowance(source.name, packed, least=_ALWAYS_ALLOWED, most=_MAX_XML_BYTES)
    archive = zipfile.ZipFile(source.file)
    for member in archive.infolist():
        columns = rows = 1
        tail = b""
        with archive.open(member) as stream:
            for block in allowance.blocks(stream):
                text, tail = tail + block, block[-64:]
                columns = max([columns, *map(_column_number, set(_COLUMN.findall(text)))])
                rows = max([rows, *map(int, set(_ROW.findall(text)))])
        if columns * rows > MAX_CELLS:
            raise InputError(
                f"{source.name} has a sheet of {rows:,} rows by {columns:,} columns, over the "
                f"limit of {MAX_CELLS:,} cells. Save it as CSV."
            )


def _column_number(letters: bytes) -> int:
    return sum((code - 64) * 26**place for place, code in enumerate(letters.upper()[:8][::-1]))


def _rows(sheet: CalamineSheet, percents: PercentCells) -> Iterator[Row]:
    """A cell that is merged down the sheet holds its value in each of those rows."""
    if sheet.start is None:
        return
    merged = defaultdict(list)
    for (top, left), (bottom, _) in sheet.merged_cell_ranges or ():
        merged[top].append((left - sheet.start[1], bottom))
    carried: dict[int, tuple[str, int]] = {}
    for row, cells in enumerate(sheet.iter_rows()):
        texts = [cell_text(cell) for cell in cells]
        for at in (column - sheet.start[1] for column in percents.columns_in(row)):
            if 0 <= at < len(cells) and isinstance(figure := cells[at], float):
                texts[at] = f"{cell_text(round(100 * figure, 10))}%"
        carried = {place: it for place, it in carried.items() if row <= it[1]}
        for place, (text, _) in carried.items():
            texts[place] = text
        carried |= {at: (texts[at], end) for at, end in merged[row] if 0 <= at < len(texts)}
        yield row + 1, texts


def cell_text(value: object) -> str:
    """A typed cell, written so that it can be read back in only one way."""
    if isinstance(value, float):
        if value.is_integer():
            return str(int(value))
        text = repr(value)
        return f"{text}0" if text[-4:-3] == "." else text  # 1.234 could pass for thousands
    if isinstance(value, dt.date):
        return value.isoformat()[:10]
    return "" if value is None else str(value)
