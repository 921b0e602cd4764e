"""The engine's `RowStore`, over a table in the lender's database."""

import re
from collections.abc import Collection, Sequence
from datetime import date

from core.errors import InputError
from core.loans.engine.refusals import Unanswerable
from core.loans.model.semantic import SemanticModel
from core.loans.model.sql import OPENING, ROW_NUMBER, literal, names_in, quoted, stored_type
from core.loans.warehouse.connection import ChangedShape, Row, Warehouse
from core.loans.warehouse.source import TableSource, kind_of_type
from core.loans.warehouse.translation import Translator
from core.text.prose import counted, listed

_RELATION = re.compile(r"""'[^']*'|"[^"]*"|\bbook_(loans|\d{4}_\d\d_\d\d)\b""")


class DatabaseStore:
    def __init__(
        self, warehouse: Warehouse, source: TableSource, model: SemanticModel, exact_loans: int
    ) -> None:
        self.name = warehouse.product
        self.warehouse = warehouse
        self.source = source
        self._model = model
        texts = {it.name for it in model.columns if stored_type(it) == "text"}
        # Trino's exact percentile holds a group's every value in the memory of one worker.
        approximate = warehouse.dialect == "trino" and model.rows > exact_loans
        self.translator = Translator(warehouse.dialect, texts, approximate)

    def table(self, snapshot: date | None, columns: Collection[str]) -> str:
        return f"book_{snapshot:%Y_%m_%d}" if snapshot else "book_loans"

    def run(self, statement: str) -> list[Row]:
        if f"{quoted(ROW_NUMBER)} IN (" in statement:
            raise Unanswerable("The table has no loan id, and its rows have no lasting numbers.")
        return self.warehouse.rows(self.translator.bound(self._defined(statement)))

    def shown(self, statement: str) -> str:
        return self.translator.shown(self._defined(statement))

    def _defined(self, statement: str) -> str:
        """With each relation that it names, made of just the columns that it names."""
        names = {name.removeprefix(OPENING) for name in names_in(statement)}
        names &= {*self._model.by_name, ROW_NUMBER}
        defined = []
        for name in filter(None, dict.fromkeys(_RELATION.findall(statement))):
            snapshot = None if name == "loans" else date.fromisoformat(name.replace("_", "-"))
            rows = self.source.rows(names, self._model.snapshots, snapshot)
            defined.append(f"book_{name} AS ({rows})")
        return f"WITH {', '.join(defined)} {statement}" if defined else statement


def run_plain(warehouse: Warehouse, statement: str) -> list[Row]:
    return warehouse.rows(Translator(warehouse.dialect).bound(statement))


def require_same_shape(warehouse: Warehouse, source: TableSource) -> None:
    """A column whose type has changed might still be cast, to the wrong value."""
    found = warehouse.columns(source.within, source.table)
    if gone := [f"“{name}”" for name in source.kinds if name not in found]:
        raise ChangedShape(f"it no longer has {listed(gone, most=5)}")
    retyped = [f"“{it}”" for it, kind in source.kinds.items() if kind_of_type(found[it]) != kind]
    if retyped:
        raise ChangedShape(f"it has another type for {listed(retyped, most=5)}")


def reporting_dates(warehouse: Warehouse, source: TableSource, most: int) -> list[date | None]:
    statement = f"SELECT DISTINCT as_of FROM ({source.typed(['as_of'])}) AS book"
    return [day for (day,) in run_plain(warehouse, f"{statement} ORDER BY 1 LIMIT {most + 1}")]


def require_one_row_a_loan(
    warehouse: Warehouse, source: TableSource, dates: Sequence[date] = ()
) -> None:
    """On each of these reporting dates, or else in the whole table."""
    keys = ["loan_id", "as_of"] if dates else ["loan_id"]
    where = f"WHERE as_of IN ({', '.join(map(literal, dates))})" if dates else ""
    repeated = (
        f"SELECT 1 AS one FROM ({source.typed(keys)}) AS book {where} GROUP BY {', '.join(keys)} "
        "HAVING COUNT(*) > 1 OR loan_id IS NULL"
    )
    ((count,),) = run_plain(warehouse, f"SELECT COUNT(*) FROM ({repeated}) AS repeated")
    if count:
        raise InputError(
            f"{source.name} has {counted(count, 'blank or repeated loan id')}. Each loan must be "
            "there once for each reporting date, or its balance would be counted twice."
        )
