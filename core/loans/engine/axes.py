"""A query's groupings, as the columns that key an answer's rows."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from datetime import date
from functools import cached_property
from typing import Any, Literal

from core.loans.engine.compiler import Compiler
from core.loans.engine.refusals import Unanswerable
from core.loans.model.bands import NEW_TO_CREDIT, band_labels
from core.loans.model.calendars import Calendar, period_named
from core.loans.model.labels import value_label, value_phrase
from core.loans.model.semantic import Bands, Column, DerivedDimension, SemanticModel
from core.loans.model.sql import literal, quoted
from core.loans.model.wording import Wording
from core.query import expressions as x
from core.query.released import grouping_name

Code = Any
"""How the engine knows a group: a column's value, or the number of a band, a period or a side."""
Quantiles = Callable[[str, int], Sequence[float]]


@dataclass(frozen=True, eq=False)
class Axis:
    name: str
    """Its name in a row's `key`."""
    label: str
    model: SemanticModel
    scale: Literal["nominal", "ordinal", "time"] = "ordinal"
    sql: str = ""
    """Empty for sides, and for periods that go by each measure's own date."""
    column: Column | None = None
    """Set where the codes are this column's values."""
    labels: Sequence[x.Scalar] | Callable[[int], str] = ()
    calendar: Calendar | None = None
    date: str | None = None
    sides: tuple[x.Condition | None, ...] = ()
    dimension: str | None = None
    """The book's dimension that it is."""
    key: str = ""
    """What the query calls it."""

    @property
    def floats(self) -> bool:
        return self.calendar is not None and not self.sql

    def plain(self, cell: Any) -> Code:
        """A database gives the number of a band or a period as whatever type it likes."""
        return cell if self.column or cell is None else int(cell)

    def value(self, code: Code) -> x.Scalar | None:
        if code is None or self.column:
            return code.isoformat()[:10] if isinstance(code, date) else code
        if self.calendar:
            return self.calendar.name(code)
        return self.labels(code) if callable(self.labels) else self.labels[code]

    def code(self, value: x.Scalar | None) -> Code:
        """The reverse of `value`, for a dimension of the book."""
        if value is None or self.column:
            return value
        if self.calendar:
            return self.calendar.number(period_named(value, None).start or date.min)
        return self._places[value]

    def place(self, code: Code) -> tuple[int, Any]:
        """A sort key for the natural order."""
        if code is None:
            return 2, 0
        listed = self._places.get(code) if self.column else None
        return (1, code) if listed is None else (0, listed)

    def condition(self, code: Code) -> x.Condition:
        """What picks out one group."""
        if self.sides:
            return self.sides[code] or x.AllOf(conditions=())
        value = self.value(code)
        if value is not None and self.dimension and not self.floats:
            return x.OneOf(field=self.dimension, values=(value,))
        if value is not None and self.calendar:
            return self.calendar.period(code, self.date)
        raise Unanswerable("Name the two groups to compare, as in “why is A worse than B?”")

    def cell(self, value: x.Scalar | None) -> str:
        return value_label(self.name if self.column else "", value, self.column)

    def phrase(self, value: x.Scalar | None) -> str:
        if value is not None and (self.calendar or self.sides or value == NEW_TO_CREDIT):
            return str(value)
        if self.column or self.dimension:
            return value_phrase(self.dimension or self.name, value, self.model)
        return f"{self.label.removesuffix(' band')} {self.cell(value)}"

    @cached_property
    def _places(self) -> dict[x.Scalar, int]:
        values = self.column.values if self.column else self.labels
        return {} if callable(values) else {value: n for n, value in enumerate(values)}


def axis_of(grouping: x.Grouping, compiler: Compiler, quantiles: Quantiles) -> Axis:
    match grouping:
        case x.Banded():
            axis = _banded(grouping, compiler, quantiles)
        case x.ByPeriod():
            axis = _by_period(grouping, compiler)
        case x.Sides():
            axis = _sides(grouping, compiler.model)
        case _:
            axis = field_axis(grouping, compiler)
    return replace(axis, name=grouping_name(grouping), key=x.key_of(grouping))


def field_axis(name: str, compiler: Compiler) -> Axis:
    model = compiler.model
    if dimension := model.dimension(name):
        return _derived(dimension, compiler)
    if name == "as_of" and model.snapshots:
        return Axis(name, "reporting date", model, "time", calendar=Calendar("day"), key=name)
    column = compiler.column(name)
    if column.role == "year" and column.values and isinstance(column.values[0], int):
        sql, years = quoted(name), Calendar("year")
        return Axis(
            name, column.label, model, "time", sql, calendar=years, dimension=name, key=name
        )
    ordered = column.ordered or column.type in ("number", "date")
    return Axis(
        name,
        column.label,
        model,
        "ordinal" if ordered else "nominal",
        quoted(name),
        column,
        dimension=name,
        key=name,
    )


def _derived(dimension: DerivedDimension, compiler: Compiler) -> Axis:
    name = dimension.name
    axis = Axis(name, dimension.label, compiler.model, dimension=name, key=name)
    if dimension.bands:
        sql = compiler.band_number(dimension.column, dimension.bands)
        return replace(axis, sql=sql, labels=dimension.values)
    calendar = Calendar(dimension.grain or "year")
    sql = calendar.number_sql(quoted(dimension.column))
    return replace(axis, scale="time", sql=sql, calendar=calendar, date=dimension.column)


def _by_period(grouping: x.ByPeriod, compiler: Compiler) -> Axis:
    model = compiler.model
    first = model.fiscal_start if grouping.financial else 1
    calendar = Calendar(grouping.grain, first, grouping.financial)
    stored = "fiscal_year" if grouping.financial else "year"
    undated = not model.has("issue_d") and not model.snapshots
    if grouping.grain == "year" and undated and model.has(stored):
        return field_axis(stored, compiler)
    same = None if grouping.financial else model.dimension(grouping.grain)
    axis = Axis("", Wording(model).grouping(grouping), model, "time", calendar=calendar)
    if grouping.column in (None, "as_of"):
        return replace(axis, dimension=same.name if same else None)
    if worked_out := compiler.catalogue.dates.get(grouping.column):
        return replace(axis, sql=calendar.number_sql(worked_out), date=grouping.column)
    column = compiler.date_column(grouping.column)
    dimension = same.name if same and same.column == column else None
    return replace(axis, sql=calendar.number_sql(quoted(column)), date=column, dimension=dimension)


def _banded(grouping: x.Banded, compiler: Compiler, quantiles: Quantiles) -> Axis:
    model, name = compiler.model, grouping.column
    column, value = compiler.column(name), compiler.number(name).sql
    axis = Axis("", f"{column.label} band", model)

    def labelled(edges: Sequence[float]) -> tuple[str, ...]:
        return band_labels(edges, column.unit, model.currency, column.role)

    if width := grouping.width:
        sql = f"FLOOR({value} / {literal(width)} + 1e-9)"  # 0.3 / 0.1 falls just short of 3
        return replace(axis, sql=sql, labels=lambda n: labelled([n * width, (n + 1) * width])[1])
    edges = sorted(
        {*(quantiles(name, grouping.quantiles) if grouping.quantiles else grouping.edges)}
    )
    if not edges:
        own = model.bands_of(name)
        return _derived(own, compiler) if own else field_axis(name, compiler)
    new = column.role == "fico" and model.has("ntc")
    bands = Bands(edges=tuple(edges), labels=labelled(edges), flag="ntc" if new else None)
    labels = (*bands.labels, NEW_TO_CREDIT)
    return replace(axis, sql=compiler.band_number(name, bands), labels=labels)


def _sides(grouping: x.Sides, model: SemanticModel) -> Axis:
    words = Wording(model)
    labels: list[str] = []
    for side in grouping.sides:
        own = side.where.label if isinstance(side.where, x.During) else ""
        label = side.label or own or words.side(side)
        labels.append(f"{label} ({len(labels) + 1})" if label in labels else label)
    sides = tuple(side.where for side in grouping.sides)
    return Axis("", grouping.key.replace("_", " "), model, labels=labels, sides=sides)
