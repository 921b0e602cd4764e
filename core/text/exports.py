"""CSV export that escapes any cell a spreadsheet would run as a formula."""

import csv
import io
import re
from collections.abc import Iterable, Sequence

_PLAIN_NUMBER = re.compile(r"[+-]?(\d[\d,]*\.?\d*|\.\d+)([eE][+-]?\d+)?%?")
_MAY_RUN = re.compile(r"\0[\s=+@-]")
"""The start of a cell that `safe_cell` should see, in a row joined by NULs."""


def safe_cell(value: object) -> object:
    if not isinstance(value, str) or _PLAIN_NUMBER.fullmatch(value):
        return value
    runs = value.startswith(("\t", "\r", "\n")) or value.lstrip().startswith(("=", "+", "-", "@"))
    return f"'{value}" if runs else value


def csv_line(cells: Sequence[str]) -> str:
    """For long files: most rows need no escaping, and `csv` would take twice as long on them."""
    joined = "\0" + "\0".join(cells)
    if '"' in joined or "\n" in joined or "\r" in joined or _MAY_RUN.search(joined):
        return csv_text([cells]).removesuffix("\r\n") + "\n"
    return ",".join([f'"{cell}"' if "," in cell else cell for cell in cells]) + "\n"


def csv_text(rows: Iterable[Sequence[object]]) -> str:
    out = io.StringIO()
    csv.writer(out).writerows([safe_cell(cell) for cell in row] for row in rows)
    return out.getvalue()
