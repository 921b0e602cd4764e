"""Which cells of a workbook show as percents. Excel stores 29% as 0.29, and calamine gives that."""

import re
import warnings
import zipfile
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import IO

_STYLES = "xl/styles.xml"
_MAY_BE_PERCENT = re.compile(rb"""numFmtId=["'](?:9|10)["']|formatCode="[^"]*%""")
_LITERAL = re.compile(r'"[^"]*"|\\.')
_ROWS_EXAMINED = 1000
"""Formats are slow to read, so further down each column goes on as its last figure did."""


@dataclass
class PercentCells:
    """Rows and columns count from 0."""

    cells: set[tuple[int, int]] = field(default_factory=set)
    latest: dict[int, bool] = field(default_factory=dict)

    def columns_in(self, row: int) -> list[int]:
        if row >= _ROWS_EXAMINED:
            return [column for column, is_percent in self.latest.items() if is_percent]
        return [column for column in self.latest if (row, column) in self.cells]


def percent_cells(file: IO[bytes]) -> Mapping[str, PercentCells]:
    """By the sheet's name."""
    archive = zipfile.ZipFile(file)
    if _STYLES not in archive.namelist() or not _MAY_BE_PERCENT.search(archive.read(_STYLES)):
        return {}
    import openpyxl

    sheets: dict[str, PercentCells] = {}
    with warnings.catch_warnings(action="ignore"):  # of styles and extensions that it passes over
        for sheet in openpyxl.load_workbook(file, read_only=True, data_only=True).worksheets:
            found = sheets[sheet.title] = PercentCells()
            sheet.reset_dimensions()
            for row, cells in enumerate(sheet.iter_rows(max_row=_ROWS_EXAMINED)):
                for column, cell in enumerate(cells):
                    if isinstance(cell.value, int | float):
                        found.latest[column] = "%" in _LITERAL.sub("", cell.number_format)
                        found.cells |= {(row, column)} if found.latest[column] else set()
    return sheets
