"""The population stability index of the score, and of each field, between periods of the book."""

from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from core.credit.model.default_model import DefaultModel
from core.credit.model.fields import Field, field_name
from core.credit.model.inputs import Flags, Input, Table, present
from core.credit.model.wording import month_name
from core.credit.reports.card_text import PSI_SCALE
from core.credit.reports.drift import FEWEST, shift
from core.credit.reports.report import ModelReport, grid
from core.credit.reports.segments import CannotSliceError, Groups, Segments
from core.credit.training.bands import FieldBands
from core.credit.training.history import column_values, drawn, issue_months, with_blanks
from core.query import ModelQuery
from core.query import expressions as x

if TYPE_CHECKING:
    from core.credit.model.card import Shift
    from core.loans.model.book import Book

_MOST_LOANS = 100_000
_BANDS = 10
_SCORE = Field(name="score", label="The model's score", unit="percent")


class Stability:
    """Over all the book's loans, since the latest have no outcome yet and matter most."""

    def __init__(self, book: "Book", model: DefaultModel) -> None:
        self._book, self._model = book, model
        issued = issue_months(book)
        self._rows = np.flatnonzero(drawn(len(issued), _MOST_LOANS))
        self._month = issued[self._rows]
        self._sampled = len(issued) > _MOST_LOANS
        self._segments = Segments(
            book.model, self._month, lambda it: column_values(book, it, self._rows)
        )

    def report(self, query: ModelQuery) -> ModelReport:
        (base, then), *later = self._periods(query).items()
        columns, inputs = self._fields(), self._model.inputs
        if query.field:
            asked = (inputs[query.field], columns[query.field])
        else:
            scores = 100 * self._model.score(columns, len(self._rows)).probability
            asked = (Input(name=_SCORE.name, field=_SCORE), scores)
        shifts = {name: self._shift(*asked, then, rows) for name, rows in later}
        last, now = later[-1]
        summary = (
            f"{asked[0].field.label} has a PSI of {shifts[last].psi:.3f} for {last} against "
            f"{base}: {shifts[last].level}."
        )
        if len(later) == 1 and not query.field:
            fields = [self._shift(inputs[n], it, then, now) for n, it in columns.items()]
            fields.sort(key=lambda it: -it.psi)
            moved = inputs[fields[0].field].field.noun
            summary += f" The field that moved most is {moved} ({fields[0].psi:.3f})."
            shifts = {it.label: it for it in (shifts[last], *fields[:12])}
        table = [[name, it.level, it.change, f"{it.psi:.3f}"] for name, it in shifts.items()]
        counts = f"{then.sum():,} loans of {base} and {now.sum():,} of {last}"
        sample = f", in a sample of {_MOST_LOANS:,}" * self._sampled
        return ModelReport(
            summary=summary,
            figures={"psi": self._shift(*asked, then, now).psi, "base": base, "period": last},
            rows=tuple({"of": name, "psi": it.psi} for name, it in shifts.items()),
            table=grid([["", "Level", "Moved most", "PSI"], *table], labels=3),
            notes=(f"{counts}{sample}. Numbers are cut at the deciles of {base}.", PSI_SCALE),
        )

    def _periods(self, query: ModelQuery) -> Groups:
        """At least two, the base first."""
        within = self._segments.where(query.where)
        grouping = query.group_by[0] if query.group_by else _grouping_in(query.where)
        groups = self._segments.groups(grouping)
        held = {n: it & within for n, it in groups.items() if (it & within).sum() >= FEWEST}
        held.pop("not known", None)
        if len(held) == 1 and _is_one_period(query.where):
            ((name, rows),) = held.items()
            first, last = np.nanmin(self._month[rows]), np.nanmax(self._month[rows])
            span = 12 if first % 1 else last - first + 1
            earlier = (self._month < first) & (self._month >= first - span)
            label = " to ".join(dict.fromkeys(map(month_name, (first - span, last - span))))
            held = {label: earlier, name: rows} if earlier.sum() >= FEWEST else held
        if len(held) < 2:
            raise CannotSliceError(f"A PSI needs two periods of the book with {FEWEST} loans each.")
        return held

    def _fields(self) -> Table:
        held = {field_name(column): column for column in self._book.model.columns}
        if not held.keys() >= set(self._model.fields):
            raise CannotSliceError("The book lacks some of this model's fields.")
        return {
            name: with_blanks(
                self._model.known[name], column_values(self._book, held[name], self._rows)
            )
            for name in self._model.fields
        }

    def _shift(self, known: Input, column: NDArray[Any], then: Flags, now: Flags) -> "Shift":
        bands = FieldBands.of(known, column[then & present(column)], _BANDS, digits=4)
        if not known.seen:
            bands = bands.but(groups=tuple(it for it in known.field.groups if (column == it).any()))
        before, after = (bands.count(column[rows]) for rows in (then, now))
        return shift(known.field, bands, before, after, self._book.currency)


def _periods_in(where: x.Condition | None) -> list[x.OneOf | x.During]:
    dated = ("year", "quarter", "month")
    return [
        it
        for it in x.walk(where)
        if isinstance(it, x.During) or (isinstance(it, x.OneOf) and it.field in dated)
    ]


def _is_one_period(where: x.Condition | None) -> bool:
    one = _periods_in(where) == [where]
    return one and not (isinstance(where, x.OneOf) and len(where.values) > 1)


def _grouping_in(where: x.Condition | None) -> x.Grouping:
    """ "Between 2010 and 2011" is read as a condition, and names the periods all the same."""
    periods = _periods_in(where)
    if periods and all(isinstance(it, x.During) for it in periods):
        return x.Sides(sides=tuple(x.Side(where=it) for it in periods))
    return next((it.field for it in periods if isinstance(it, x.OneOf)), "year")
