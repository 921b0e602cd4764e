"""A file's rows as applications. It works by column, and reads each distinct cell once."""

import re
from collections.abc import Callable, Sequence
from functools import partial

import numpy as np

from core.credit.application.columns import ApplicationColumn, ApplicationColumns
from core.credit.application.reader import ApplicationReader, grade_clash
from core.credit.application.table import ApplicationTable
from core.credit.application.values import MisspeltError, blank_of
from core.credit.model.default_model import DefaultModel
from core.loans.ingest.source.cells import clean
from core.query import Scalar

Problems = dict[int, str]
Given = dict[str, list[Scalar | None]]
_TOTAL = re.compile(r"\s*((grand |sub[ -]?)?totals?|sum|average):?\s*", re.IGNORECASE)
_MOST_REMEMBERED = 20_000


class _Remembered(dict[str, Scalar | None]):
    """A cell that cannot be read has no value, and its message is in `faults`."""

    def __init__(self, read: Callable[[str], Scalar | None]) -> None:
        self._read = read
        self.faults: dict[str, str] = {}

    def __missing__(self, cell: str) -> Scalar | None:
        try:
            self[cell] = self._read(cell)
        except ValueError as error:
            self[cell], self.faults[cell] = None, str(error)
        return self[cell]


class RowReader:
    def __init__(
        self,
        model: DefaultModel,
        reader: ApplicationReader,
        layout: ApplicationColumns,
        width: int,
        currency: str | None,
    ) -> None:
        self._model, self._reader, self._layout = model, reader, layout
        self._width, self._currency = width, currency
        self._values = {
            n: _Remembered(partial(self._value, it)) for n, it in layout.columns.items()
        }

    def read(self, rows: Sequence[Sequence[str]]) -> tuple[ApplicationTable, Problems]:
        """The rows that can be scored, and by its place what is wrong with each of the others."""
        problems: Problems = {}
        given: Given = {}
        columns = list(zip(*rows, strict=False))
        for name, column in self._layout.columns.items():
            values, cells = self._values[name], columns[column.at]
            if len(values) > _MOST_REMEMBERED:
                values.clear()
                values.faults.clear()
            given[name] = list(map(values.__getitem__, cells))
            for at, cell in enumerate(cells if values.faults else ()):
                if cell in values.faults:
                    problems[at] = f"{problems.get(at, '')} {values.faults[cell]}".lstrip()
        problems = self._sort_grades(given) | problems
        table = ApplicationTable(self._model, given, len(rows))
        for at in np.flatnonzero(~table.has_enough()).tolist():
            if not any(clean(rows[at][it.at]) for it in self._layout.columns.values()):
                problems[at] = "This row has no application fields. It may be a note or a heading."
            problems.setdefault(at, table.question(at, self._currency))
        problems |= self._misshapen(rows)
        if problems:
            kept = [at for at in range(len(rows)) if at not in problems]
            given = {name: [cells[at] for at in kept] for name, cells in given.items()}
            table = ApplicationTable(self._model, given, len(kept))
        return table, problems

    def _value(self, column: ApplicationColumn, cell: str) -> Scalar | None:
        name, typed = column.field.name, self._layout.cell(column, cell)
        if name == "grade" and self._reader.is_sub_grade(typed):
            name = "sub_grade"
        try:
            value = self._reader.value(name, typed)
        except MisspeltError:
            return typed  # nobody is there to ask, so it is referred as a value never seen
        return blank_of(column.field) if value is None else value

    def _sort_grades(self, given: Given) -> Problems:
        """A column of grades may hold sub-grades, and the two columns must agree."""
        grades = given.get("grade", [])
        if finer := {it for it in set(grades) if it and self._reader.is_sub_grade(it)}:
            sub_grades = given.setdefault("sub_grade", [None] * len(grades))
            for at in (at for at, it in enumerate(grades) if it in finer):
                if sub_grades[at] in (None, grades[at]):
                    grades[at], sub_grades[at] = None, grades[at]
        pairs = list(zip(grades, given.get("sub_grade", ()), strict=False))
        clashes = {pair: text for pair in set(pairs) if (text := grade_clash(*pair))}
        return {at: clashes[it] for at, it in enumerate(pairs if clashes else ()) if it in clashes}

    def _misshapen(self, rows: Sequence[Sequence[str]]) -> Problems:
        problems = {}
        for at, cells in enumerate(rows):
            if len(cells) > self._width:
                problems[at] = (
                    f"The row has {len(cells)} cells and the header has {self._width}, so its "
                    "values may be in the wrong columns. Left over: "
                    + ", ".join(cells[self._width :])
                )
            elif not cells[0].isdigit() and _TOTAL.fullmatch(next(filter(None, cells), "")):
                problems[at] = "This is a row of totals, not an application."
        return problems
