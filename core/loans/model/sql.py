"""Names and the book's own values, as SQL. What an asker typed is bound, and never comes here."""

import re
from datetime import date
from typing import Literal

from core.loans.model.semantic import Column
from core.query.expressions import Scalar

OPENING = "_opening_"
"""Before a column's name, it gives the column's value at the opening of a period."""

_QUOTED = re.compile(r"'[^']*'|\"([^\"]+)\"")


def quoted(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def literal(value: Scalar | date) -> str:
    if isinstance(value, date):
        return f"DATE '{value.isoformat()}'"
    return "'" + value.replace("'", "''") + "'" if isinstance(value, str) else repr(value)


def names_in(sql: str) -> set[str]:
    return set(_QUOTED.findall(sql)) - {""}


def stored_type(column: Column) -> Literal["text", "number", "date"]:
    if column.type == "number" or column.type == "date":
        return column.type
    return "number" if column.values and not isinstance(column.values[0], str) else "text"
