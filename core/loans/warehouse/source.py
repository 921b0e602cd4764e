"""Where a book's rows are, and how the table's columns become the book's. It holds no password."""

from collections.abc import Collection, Sequence
from datetime import date
from typing import Any, Literal

import sqlalchemy as sa

from core.loans.model.sql import ROW_NUMBER, literal, quoted
from core.loans.warehouse.layers import Layer, Reach, needed, select_through
from core.value import Value

NUMBER, LAST = "_number", "_last"
"""A row's snapshot, counted from 0, and the number of the latest."""
Kind = Literal["whole", "number", "single", "date", "text"]
_CASTS = {
    "whole": "CAST({} AS BIGINT)",
    "number": "CAST({} AS DOUBLE)",
    "single": "CAST(CAST({} AS VARCHAR) AS DOUBLE)",  # or 13.49 would be 13.489999771
    "date": "CAST({} AS DATE)",
    "text": "CAST({} AS VARCHAR)",
}
_MOST_DIGITS = 18


def kind_of_type(type: sa.types.TypeEngine[Any]) -> Kind | None:
    """None for what no book holds, such as JSON, arrays and bytes."""
    type = getattr(type, "data_type", type)  # of a domain
    if isinstance(type, sa.Float):
        return "single" if isinstance(type, sa.REAL) else "number"
    if isinstance(type, sa.Numeric):
        if type.scale or not type.precision:
            return "number"
        return "whole" if type.precision <= _MOST_DIGITS else "text"
    if isinstance(type, sa.Integer):
        return "whole"
    if isinstance(type, sa.Date | sa.DateTime):
        return "date"
    return "text" if isinstance(type, sa.String | sa.Boolean | sa.Uuid) else None


class TableSource(Value):
    format: Literal[1] = 1
    url: str
    within: str | None
    table: str
    kinds: dict[str, Kind]
    """The only columns of the table that are ever selected."""
    typing: tuple[Layer, ...] = ()
    """From the table's cells to the columns that a file of them would have given."""
    running: tuple[Layer, ...] = ()
    last_seen: tuple[Layer, ...] = ()
    """Empty unless the table has several reporting dates."""
    types: dict[str, str] = {}
    """Of each of the book's columns, as Arrow names them."""

    @property
    def name(self) -> str:
        return ".".join(filter(None, (self.within, self.table)))

    @property
    def aliases(self) -> dict[str, str]:
        """What the layers call each column, since a heading may be anything."""
        return {heading: f"_cell{number}" for number, heading in enumerate(self.kinds)}

    def cells(self, where: str | None = None) -> str:
        return self._through([Layer(where=where)], self.aliases.values())

    def typed(self, names: Collection[str]) -> str:
        """Every row of every reporting date."""
        return self._through(self.typing, names)

    def rows(
        self,
        names: Collection[str],
        dates: Sequence[date],
        snapshot: date | Literal["all"] | None,
        among: str | None = None,
    ) -> str:
        """A snapshot's rows, or with None each loan once. `among` picks loans by a fact."""
        layers = [*self.running, Layer(columns={ROW_NUMBER: "ROW_NUMBER() OVER ()"})]
        if not self.last_seen:
            return self._through([*self.typing, Layer(where=among), *layers], names)
        read = dates
        if isinstance(snapshot, date):
            place = dates.index(snapshot)
            reach = max((it.reach for it, _ in needed(layers, names)), default=Reach.OWN_DATE)
            first = {Reach.OWN_DATE: place, Reach.NEIGHBOURS: max(place - 1, 0)}.get(reach, 0)
            read = dates[first : place + 1 + ("next_bucket" in names)]
            layers += [Layer(where=f"as_of = {literal(snapshot)}")] * (len(read) > 1)
        elif snapshot is None:
            layers += self.last_seen
        numbered = " ".join(f"WHEN {literal(it)} THEN {dates.index(it)}" for it in read)
        dated = Layer(
            columns={NUMBER: f"CASE as_of {numbered} END", LAST: str(len(dates) - 1)},
            where=f"as_of IN ({', '.join(map(literal, read))})",
        )
        return self._through([*self.typing, Layer(where=among), dated, *layers], names)

    def _through(self, layers: Sequence[Layer], names: Collection[str]) -> str:
        cells = {
            alias: _CASTS[self.kinds[heading]].format(quoted(heading))
            for heading, alias in self.aliases.items()
        }
        table = ".".join(map(quoted, filter(None, (self.within, self.table))))
        return select_through(table, [Layer(columns=cells), *layers], names)
