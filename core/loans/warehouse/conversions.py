"""SQL that does to a table's cells what the reader of files did to a sample of them.

The reader decides units, codes and spellings. For each column that it made, a few plain forms are
tried on the sample, and one is taken only if it gives the same value in every row. The cells that
it gets wrong, if they are few, are listed in a CASE.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import pyarrow as pa

from core.loans.ingest.storing.parts import Sql
from core.loans.model.sql import literal
from core.loans.warehouse.connection import UNREAD

FEW_VALUES = 500
"""Up to so many, the sample is made to hold every value of a column."""
_FEW_EXCEPTIONS = 20
_MOST_RESPELLED = 2_000
_DECIDING = ("status", "asset_class", "npa_flag", "write_off_flag", "bucket", "#lent")
"""A new value of one of these could be a default or a closure, so it is never passed over."""
_DATE_FORMATS = (
    *("%d-%b-%y", "%d-%m-%y", "%d/%m/%y", "%d-%m-%Y", "%d/%m/%Y", "%m/%d/%Y", "%d-%b-%Y"),
    *("%b-%Y", "%Y%m%d", "%Y%m", "%Y-%m"),
)


@dataclass(frozen=True)
class Conversion:
    """Of one column of the book, from one of the table."""

    db: Sql
    name: str
    cell: str
    cells: pa.ChunkedArray
    values: pa.ChunkedArray
    """What the reader made of `cells`, row by row."""

    def sql(self) -> str | None:
        pairs = pa.table({self.cell: self.cells, "value": self.values})
        pairs = pairs.group_by(pairs.column_names, use_threads=False).aggregate([])
        if len(pairs) > len(self.cells.unique()):
            return None  # the value does not follow from this column alone
        self.db.register("pairs", pairs)
        few = len(pairs) <= FEW_VALUES
        if self.name in _DECIDING:
            return self._case(self._missed("NULL"), "NULL", known_only=True) if few else None
        tried = []
        for form in self._forms():
            tried.append((self._missed(form), form))
            if not tried[-1][0]:
                return form
        missed, form = min(tried, key=lambda it: len(it[0]), default=([], ""))
        if not form or (few and len(missed) > len(pairs) / 2 and not self._is_text):
            return self._case(self._missed("NULL"), "NULL", known_only=True) if few else None
        most = _MOST_RESPELLED if self._is_text else _FEW_EXCEPTIONS
        fits = few or len(missed) <= min(most, len(pairs) // 2)
        return self._case(missed, form) if fits else None

    @property
    def _is_text(self) -> bool:
        return self._type == "VARCHAR"

    @property
    def _type(self) -> str:
        return _type_of(self.values)

    def _missed(self, form: str) -> list[tuple[object, object]]:
        """With the cells such as "n/a", which are rightly blank but would fail a cast."""
        return self.db.execute(
            f"SELECT {self.cell}, value FROM pairs WHERE TRY({form}) IS DISTINCT FROM value "
            f"OR ({self.cell} IS NOT NULL AND value IS NULL) ORDER BY ALL"
        ).fetchall()

    def _case(
        self, missed: Sequence[tuple[object, object]], form: str, *, known_only: bool = False
    ) -> str:
        cells: dict[object, list[str]] = {}
        branches = []
        for cell, value in missed:
            if cell is None:
                branches.append(f"WHEN {self.cell} IS NULL THEN {_written(value)}")
            else:
                cells.setdefault(value, []).append(_written(cell))
        for value, held in cells.items():
            branches.append(f"WHEN {self.cell} IN ({', '.join(held)}) THEN {_written(value)}")
        if known_only:
            branches.append(f"WHEN {self.cell} IS NOT NULL THEN {self._unread(self._type)}")
        return f"CAST(CASE {' '.join(branches)} ELSE {form} END AS {self._type})"

    def _unread(self, type: str) -> str:
        """Fails when it is reached. It names the cell, or the planner would try it at once."""
        label = literal(UNREAD + self.name.replace("#lent", "status"))
        failing = f"CAST({label} || SUBSTRING(CAST({self.cell} AS VARCHAR), 1, 0) AS INTEGER)"
        if type == "DATE":
            return f"CAST(CAST({failing} AS VARCHAR) AS DATE)"
        return f"CAST({failing} AS {type})"

    def _forms(self) -> Iterator[str]:
        held, cell = _type_of(self.cells), self.cell
        text = f"NULLIF(TRIM({cell}), '')" if held == "VARCHAR" else f"CAST({cell} AS VARCHAR)"
        if held == "DOUBLE":
            text = f"CAST({self._whole(cell)} AS VARCHAR)"
        if self._is_text:
            yield text
        elif self._type == "DATE":
            parsed = (f"CAST(STRPTIME({text}, {literal(it)}) AS DATE)" for it in _DATE_FORMATS)
            for day in [cell] if held == "DATE" else (f"CAST({text} AS DATE)", *parsed):
                yield from (day, f"CAST(LAST_DAY({day}) AS DATE)")[: 1 + (self.name == "as_of")]
        elif held == "VARCHAR":
            digits = f"NULLIF(REGEXP_REPLACE({cell}, '[, %₹$]', '', 'g'), '')"
            yield from self._numbers(f"CAST({digits} AS DOUBLE)", whole=False)
        elif held != "DATE":
            yield from self._numbers(cell, whole=held == "BIGINT")

    def _numbers(self, number: str, *, whole: bool) -> Iterator[str]:
        if self.name == "ntc":
            yield f"CASE WHEN {number} BETWEEN -1 AND 5 THEN 1 ELSE 0 END"
            return
        if self.name == "dpd":
            number = f"CASE WHEN {number} < 0 THEN 0 ELSE {number} END"
        scores = [f"CASE WHEN {number} > 5 THEN {number} END"] * (self.name == "fico")
        forms = [(it, whole) for it in (*scores, number)]
        ((ratio,),) = self.db.execute(
            f"SELECT median(value / NULLIF(TRY({number}), 0)) FROM pairs"
        ).fetchall()
        if ratio and (factor := float(f"{ratio:.9g}")) != 1:
            # Rounded as the reader rounds, so that 0.135 is 13.5 and not a shade over.
            scaled = f"CAST({number} AS DOUBLE) * {literal(factor)}"
            forms += [(f"ROUND({scaled} * {it}) / {it}", False) for it in ("1e6", "1e8")]
        for form, is_whole in forms:
            if self._type == "DOUBLE":
                yield f"CAST({form} AS DOUBLE)"
            else:
                yield form if is_whole else self._whole(form)

    def _whole(self, number: str) -> str:
        return (
            f"CASE WHEN {number} = ROUND({number}) THEN CAST({number} AS BIGINT) "
            f"WHEN {number} IS NOT NULL THEN {self._unread('BIGINT')} END"
        )


def _type_of(values: pa.ChunkedArray) -> str:
    if pa.types.is_boolean(values.type):
        return "BOOLEAN"
    if pa.types.is_integer(values.type):
        return "BIGINT"
    if pa.types.is_floating(values.type):
        return "DOUBLE"
    return "DATE" if pa.types.is_temporal(values.type) else "VARCHAR"


def _written(value: Any) -> str:
    if value is None or isinstance(value, bool):
        return "NULL" if value is None else str(value).upper()
    return literal(value)
