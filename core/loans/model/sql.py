"""Names and values, as SQL. Every column is quoted, and nothing else is."""

import re
from datetime import date
from typing import Literal

from core.loans.model.semantic import Column
from core.query.expressions import Scalar

OPENING = "_opening_"
"""Before a column's name, it gives the column's value at the opening of a period."""
ROW_NUMBER = "_row"
"""A loan's place in the book, from 1, by which a book without ids names it."""

_QUOTED = re.compile(r"'[^']*'|\"([^\"]+)\"")


def quoted(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def literal(value: Scalar | date) -> str:
    if isinstance(value, date):
        return f"DATE '{value.isoformat()}'"
    if isinstance(value, str):
        return "'" + value.replace("'", "''").replace("\0", "") + "'"
    return f"({value!r})" if value < 0 else repr(value)  # two minus signs would open a comment


def names_in(sql: str) -> set[str]:
    return set(_QUOTED.findall(sql)) - {""}


def stored_type(column: Column) -> Literal["text", "number", "date"]:
    if column.type == "number" or column.type == "date":
        return column.type
    return "number" if column.values and not isinstance(column.values[0], str) else "text"
