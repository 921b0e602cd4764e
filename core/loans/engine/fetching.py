"""Figures for each group of a slice: from the graph if it holds them, and else by SQL."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import date, timedelta
from decimal import Decimal
from functools import partial
from itertools import product
from math import isfinite
from typing import Any, NamedTuple, Protocol

from core.loans.engine.axes import Axis, Code
from core.loans.engine.compiler import Compiler
from core.loans.engine.figures import Figure, is_about_time, kind_of, narrowed_kind
from core.loans.engine.refusals import Unanswerable
from core.loans.engine.stores import RowStore
from core.loans.engine.windows import EVERY_LOAN, SnapshotPair, relation, windows
from core.loans.model.measures import Kind
from core.loans.model.sql import OPENING, literal, names_in, quoted
from core.query import expressions as x
from core.query.released import simplified

MAX_COHORTS = 50_000
Key = tuple[Code, ...]
Cells = dict[Key, Any]
Source = Callable[[Sequence[SnapshotPair], Collection[str]], str]
"""From snapshots and the columns needed, to what to select them from."""


@dataclass(frozen=True)
class Slice:
    axes: tuple[Axis, ...] = ()
    where: tuple[x.Condition, ...] = ()
    as_of: date | None = None
    since: date | None = None
    standing: bool = False
    """The question is about balances, so its counts and averages are as on a date too."""
    live_only: bool = False
    """Balances leave out the loans that have ended, unless the question names them."""
    tail: str = ""
    """SQL after the GROUP BY, for a grouping with too many values to fetch them all."""
    most: int = MAX_COHORTS
    source: Source | None = None
    """For an analysis that adds columns of its own to the book's."""

    def but(self, **changes: Any) -> "Slice":
        return replace(self, **changes)


class Scope(NamedTuple):
    """Figures of one scope are read from the same rows, and so in one statement."""

    kind: Kind
    date: str | None
    periods: tuple[x.Condition, ...]
    live: bool


class Precomputed(Protocol):
    def cohorts(
        self, groups: Sequence[str], filters: Mapping[str, Sequence[x.Scalar]], sql: Iterable[str]
    ) -> tuple[list[list[Any]], str] | None:
        """The keys and then the figures of each cohort, and the SPARQL. None if it lacks them."""


class Fetcher:
    """For one question, so that nothing is fetched twice."""

    def __init__(self, compiler: Compiler, store: RowStore, graph: Precomputed | None) -> None:
        self.compiler = compiler
        self.model = compiler.model
        self.store = store
        self._graph = graph
        self.statements: list[str] = []
        self.used_sql = False
        self.spans: dict[Scope, list[SnapshotPair]] = defaultdict(list)
        self._fetched: dict[Slice, dict[tuple[Scope, str], Cells]] = defaultdict(dict)
        self._sliced: dict[Slice, Kind] = {}

    def scope(self, figure: Figure, sliced: Slice) -> Scope:
        narrowing = self.narrowing(sliced)
        kind = narrowed_kind(figure.kind, narrowing, lifelong=figure.lifelong)
        if kind == "fact" and sliced.standing and not figure.lifelong:
            kind = "balance"
        live = kind == "balance" or (kind != "movement" and narrowing == "balance")
        date = figure.date if kind == "fact" and figure.date != "issue_d" else None
        return Scope(kind, date, figure.periods, live and sliced.live_only)

    def narrowing(self, sliced: Slice) -> Kind:
        """The kind of the columns that a slice is cut by."""
        if (kind := self._sliced.get(sliced)) is None:
            sides = (side for axis in sliced.axes for side in axis.sides if side)
            parts = (part for each in (*sliced.where, *sides) for part in x.conjuncts(each))
            sql = [self.compiler.condition(part) for part in parts if not is_about_time(part)]
            names = names_in(" ".join([*sql, *(axis.sql for axis in sliced.axes)]))
            kind = self._sliced[sliced] = kind_of(names, self.compiler)
        return kind

    def fetch(self, sliced: Slice, wanted: Iterable[tuple[Figure, str]]) -> list[Cells]:
        """Each is a figure and the SQL of one of its parts."""
        held = self._fetched[sliced]
        asked = [(self.scope(figure, sliced), sql) for figure, sql in wanted]
        missing: dict[Scope, dict[str, Cells]] = defaultdict(dict)
        for scope, sql in asked:
            if (scope, sql) not in held:
                missing[scope][sql] = {}
        for scope, columns in missing.items():
            count = len(sliced.axes)
            rows = list(self._rows(sliced, scope, list(columns)))
            keys = [tuple(row[:count]) for row in rows]
            for place, sql in enumerate(columns, start=count):
                held[scope, sql] = {key: row[place] for key, row in zip(keys, rows, strict=True)}
        return [held[each] for each in asked]

    def select(
        self,
        sliced: Slice,
        columns: Sequence[str],
        conditions: Sequence[str],
        spans: Sequence[SnapshotPair],
        tail: str,
    ) -> list[tuple[Any, ...]]:
        picked = ",\n       ".join(columns)
        where = "\nWHERE " + "\n  AND ".join(conditions) if conditions else ""
        names = names_in(f"{picked} {where} {tail}")
        source = (sliced.source or partial(relation, self.store, self.model))(spans, names)
        statement = f"SELECT {picked}\nFROM {source}{where}\n{tail}".rstrip()
        self.statements.append(statement)
        self.used_sql = True
        return self.store.run(statement)

    def placed(
        self, sliced: Slice, scope: Scope, reads: str
    ) -> Iterator[tuple[int | None, list[str], tuple[SnapshotPair, ...]]]:
        """For each reporting period: its number, the conditions in SQL, and the snapshots."""
        parts = (*sliced.where, *scope.periods)
        if scope.kind == "fact":
            parts += (x.During(start=sliced.since + timedelta(days=1)),) if sliced.since else ()
            conditions = [self.compiler.condition(part, scope.date) for part in parts]
            conditions += ['"live" = 1'] * scope.live
            if scope.date and any(axis.floats for axis in sliced.axes):
                conditions.append(f"{quoted(scope.date)} IS NOT NULL")
            yield None, conditions, (self._facts_as_on(sliced, conditions, reads),)
            return
        others = tuple(part for part in parts if not is_about_time(part))
        if any(isinstance(it, x.During) and is_about_time(it) for it in x.walk(others)):
            raise Unanswerable(
                "A balance is read on one date, so I cannot join a period to another condition "
                "with “or”. Ask for each in turn."
            )
        conditions = [*map(self.compiler.condition, others), *['"live" = 1'] * scope.live]
        periods = [part for part in parts if part not in others]
        calendar = next((axis.calendar for axis in sliced.axes if axis.floats), None)
        if scope.kind == "balance" and not (scope.live or periods or calendar or sliced.as_of):
            yield None, conditions, (EVERY_LOAN,)  # a loan that has ended may be in no snapshot
            return
        paired = OPENING in reads or any(OPENING in it for it in conditions)
        found = windows(
            self.model, scope.kind, periods, calendar, as_of=sliced.as_of, since=sliced.since
        )
        for number, spans in found.items():
            if spans := tuple(span for span in spans if span.opening or not paired):
                yield number, conditions, spans

    def _facts_as_on(self, sliced: Slice, conditions: list[str], reads: str) -> SnapshotPair:
        """A past date's statuses are in its snapshot. Its loans made are among all the loans."""
        if sliced.as_of in (None, *self.model.snapshots[-1:]):
            return EVERY_LOAN
        columns = map(self.model.column, names_in(" ".join([reads, *conditions])))
        if self.model.has("issue_d") and all(it and it.kind == "fact" for it in columns):
            conditions.append(f'"issue_d" <= {literal(sliced.as_of or date.max)}')
            return EVERY_LOAN
        return SnapshotPair(None, sliced.as_of)

    def _rows(self, sliced: Slice, scope: Scope, figures: list[str]) -> Iterator[Sequence[Any]]:
        sided = [axis for axis in sliced.axes if axis.sides]
        if not sided:
            found = self._from_graph(sliced, scope, figures)
            yield from self._from_sql(sliced, scope, figures) if found is None else found
            return
        plain = sliced.but(axes=tuple(axis for axis in sliced.axes if not axis.sides))
        for chosen in product(*(enumerate(axis.sides) for axis in sided)):
            where = x.conjuncts(x.all_of(*sliced.where, *(side for _, side in chosen)))
            for row in self._rows(plain.but(where=where), scope, figures):
                cells, numbers = iter(row), (number for number, _ in chosen)
                yield [*(next(numbers if it.sides else cells) for it in sliced.axes), *cells]

    def _from_graph(
        self, sliced: Slice, scope: Scope, figures: list[str]
    ) -> list[list[Any]] | None:
        plain = scope == ("fact", None, (), False) and not (
            sliced.as_of or sliced.since or sliced.tail or sliced.source
        )
        groups = [axis.dimension for axis in sliced.axes if axis.dimension]
        if self._graph is None or not plain or len(groups) < len(sliced.axes):
            return None
        filters = {}
        for part in sliced.where:
            named = simplified(part) if isinstance(part, x.During) else part
            if not isinstance(named, x.OneOf) or named.field in filters:
                return None
            if named is part:
                filters[named.field] = self.compiler.held(named.field, named.values)
            elif self.model.dimension(named.field) and self.model.noun == "loan":
                filters[named.field] = named.values
            else:
                return None
        if (found := self._graph.cohorts(groups, filters, figures)) is None:
            return None
        rows, statement = found
        self.statements.append(statement)
        self.spans[scope].append(EVERY_LOAN)
        for place, axis in enumerate(sliced.axes):
            for row in rows if axis.column is None else ():
                row[place] = axis.code(row[place])
        return rows

    def _from_sql(self, sliced: Slice, scope: Scope, figures: list[str]) -> Iterator[list[Any]]:
        keys = [self.key_sql(axis, scope) for axis in sliced.axes]
        grouped = list(filter(None, keys))
        places = ", ".join(str(n + 1) for n in range(len(grouped)))
        limit = sliced.tail or f"LIMIT {sliced.most + 1}"
        tail = f"GROUP BY {places}\n{limit}" if grouped else "HAVING COUNT(*) > 0"
        count = 0
        for number, conditions, spans in self.placed(sliced, scope, " ".join(grouped + figures)):
            self.spans[scope] += spans
            rows = self.select(sliced, [*grouped, *figures], conditions, spans, tail)
            if (count := count + len(rows)) > sliced.most:
                raise Unanswerable(
                    f"That makes over {sliced.most:,} cohorts. Add a filter or drop a dimension."
                )
            for row in rows:
                cells = map(plain_value, row)
                pairs = zip(sliced.axes, keys, strict=True)
                yield [*[it.plain(next(cells)) if sql else number for it, sql in pairs], *cells]

    def key_sql(self, axis: Axis, scope: Scope) -> str:
        if axis.floats and axis.calendar and scope.kind == "fact":
            return axis.calendar.number_sql(quoted(self.compiler.date_column(scope.date)))
        return axis.sql


def plain_value(value: Any) -> Any:
    """A database's answer as JSON can hold it."""
    if isinstance(value, Decimal):
        return float(value)
    return None if isinstance(value, float) and not isfinite(value) else value
