"""Precompute the cohorts of one and two dimensions, and the edges between them, as Turtle."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import combinations, pairwise
from pathlib import Path
from typing import IO
from zipfile import ZIP_DEFLATED, ZipFile

from core.datasets.loadable import Progress, no_progress
from core.graph.namespace import EX, node
from core.loans.engine.axes import field_axis
from core.loans.engine.compiler import Compiler
from core.loans.engine.fetching import Fetcher, Slice, plain_value
from core.loans.engine.ontology import (
    PARENTS,
    PREDICATES,
    PREFIX,
    Property,
    ancestors,
    cohort_type,
    graph_dimensions,
    literal,
    predicate,
    properties,
)
from core.loans.engine.stores import ParquetStore, RowStore
from core.loans.engine.windows import EVERY_LOAN
from core.loans.model.book import Book
from core.query import Scalar

MOST_PAIRED = 6
"""Of a book's own dimensions. The rest have cohorts of their own, and are in no pair."""
MAX_CELLS = 3_000
"""A pair of dimensions with more combinations than this is left to DuckDB."""
_WHOLE_BOOK = f"<{node('Cohort', 'all')}>"

_BATCH = 24

Names = tuple[str, ...]
Coordinates = dict[str, Scalar | None]
Node = tuple[Coordinates, Sequence[Scalar | None]]


def write_graph(
    book: Book,
    target: Path | IO[bytes],
    progress: Progress = no_progress,
    store: RowStore | None = None,
) -> None:
    """A zip with a member for each cohort type, so that a question parses only what it needs."""
    writer = _Writer(book, store or ParquetStore(book))
    groupings = list(_groupings(book))
    singles = [names for names in groupings if len(names) < 2]
    parts = (singles, groupings[len(singles) :])
    batches = [part[n : n + _BATCH] for part in parts for n in range(0, len(part), _BATCH)]
    with ZipFile(target, "w", ZIP_DEFLATED, compresslevel=1) as archive:
        for done, batch in enumerate(batches, start=1):
            for names, nodes in writer.nodes(batch):
                archive.writestr(f"{cohort_type(names)}.ttl", nodes)
            progress("Building the cohort graph", done, len(batches))
        archive.writestr("_edges.ttl", PREFIX + "".join(writer.edges))


def _groupings(book: Book) -> Iterator[tuple[str, ...]]:
    names = graph_dimensions(book)
    types = {cohort_type([name]) for name in names} | {"all", "_edges"}
    yield ()
    yield from ((name,) for name in names if name != "all")
    varied = [name for name in names if name in PREDICATES or len(book.dimensions[name]) > 1]
    own = [name for name in varied if name not in PREDICATES][MOST_PAIRED:]
    for pair in combinations((name for name in varied if name not in own), 2):
        cells = len(book.dimensions[pair[0]]) * len(book.dimensions[pair[1]])
        if (
            cells <= MAX_CELLS
            and pair[0] not in ancestors(pair[1])
            and cohort_type(pair) not in types
        ):
            types.add(cohort_type(pair))
            yield pair


class _Writer:
    def __init__(self, book: Book, store: RowStore) -> None:
        self._store = store
        self._compiler = Compiler(book)
        self._properties = list({it.term: it for it in properties(book).values()}.values())
        self._axes = {name: field_axis(name, self._compiler) for name in graph_dimensions(book)}
        self._slugs = {name: _slugs(book.dimensions[name]) for name in self._axes}
        self.edges: list[str] = []

    def nodes(self, batch: list[Names]) -> Iterator[tuple[Names, str]]:
        """Also gathers their edges."""
        held = [it for it in self._properties if len(batch[0]) < 2 or not it.term.endswith("Error")]
        for names, cohorts in self._cohorts(batch, held).items():
            keys = [key for key, _ in cohorts]
            self._link_upwards(names, keys)
            self._link_periods(names, keys)
            kind = f"a ex:Cohort; ex:cohortType {literal(cohort_type(names))}"
            terms = [*map(predicate, names), *(it.term for it in held)]
            lines = (
                f"{self._iri(key)} {kind}{_said(terms, [*key.values(), *figures])} .\n"
                for key, figures in cohorts
            )
            yield names, PREFIX + "".join(lines)

    def _cohorts(self, batch: list[Names], wanted: list[Property]) -> dict[Names, list[Node]]:
        """In one statement, since planning it costs more than running it on a small book."""
        axes = [axis for name, axis in self._axes.items() if any(name in it for it in batch)]
        sets = (f"({', '.join(self._axes[name].sql for name in names)})" for names in batch)
        keys = [axis.sql for axis in axes]
        columns = [*keys, *(f"GROUPING({key})" for key in keys), *(it.sql for it in wanted)]
        tail = f"GROUP BY GROUPING SETS ({', '.join(sets)})" if keys else ""
        fetcher = Fetcher(self._compiler, self._store, None)
        found: dict[Names, list[Node]] = {names: [] for names in batch}
        for row in fetcher.select(Slice(), columns, (), (EVERY_LOAN,), tail):
            key = {
                axis.name: axis.value(axis.plain(code))
                for axis, code, left_out in zip(axes, row, row[len(axes) :], strict=False)
                if not left_out
            }
            found[tuple(key)].append((key, row[2 * len(axes) :]))
        return found

    def _iri(self, key: Coordinates) -> str:
        parts = "".join(f"_{name}_{self._slugs[name][value]}" for name, value in key.items())
        return f"<{EX}Cohort{parts}>" if key else _WHOLE_BOOK

    def _link(self, narrow: Coordinates, broad: Coordinates) -> None:
        child, parent = self._iri(narrow), self._iri(broad)
        self.edges.append(f"{child} ex:broader {parent} .\n{parent} ex:narrower {child} .\n")

    def _link_upwards(self, names: tuple[str, ...], keys: list[Coordinates]) -> None:
        for key in keys:
            for dropped in names:
                self._link(key, {name: key[name] for name in names if name != dropped})
        if len(names) == 1 and (parent := PARENTS.get(names[0])) in self._axes:
            self._link_subdivisions(names[0], str(parent))

    def _link_subdivisions(self, name: str, parent: str) -> None:
        within = defaultdict(list)
        (pairs,) = self._cohorts([(parent, name)], self._properties[:1]).values()
        for pair, _ in pairs:
            within[pair[name]].append(pair[parent])
        for value, parents in within.items():
            if value is not None and len(parents) == 1:
                self._link({name: value}, {parent: parents[0]})
                if name == "sub_grade":
                    grade, sub_grade = self._iri({parent: parents[0]}), self._iri({name: value})
                    self.edges.append(f"{grade} ex:hasSubGrade {sub_grade} .\n")

    def _link_periods(self, names: tuple[str, ...], keys: list[Coordinates]) -> None:
        for period in (name for name in names if self._axes[name].scale == "time"):
            series = defaultdict(list)
            for key in keys:
                if key[period] is not None:
                    series[tuple(key[name] for name in names if name != period)].append(key)
            for run in series.values():
                run.sort(key=lambda key: str(key[period]))
                self.edges += [
                    f"{self._iri(earlier)} ex:nextPeriod {self._iri(later)} .\n"
                    for earlier, later in pairwise(run)
                ]


def _slugs(values: tuple[Scalar, ...]) -> dict[Scalar | None, str]:
    """Each value's part of an IRI. "a b" and "a_b" would otherwise be one node."""
    slugs: dict[Scalar | None, str] = {None: "not-given"}
    taken = set(slugs.values())
    for value in values:
        slug = node(value).removeprefix(EX)
        while slug in taken:
            slug += "_"
        slugs[value] = slug
        taken.add(slug)
    return slugs


def _said(terms: list[str], values: list[Scalar | None]) -> str:
    pairs = zip(terms, map(plain_value, values), strict=True)
    return "".join(f"; ex:{term} {literal(value)}" for term, value in pairs if value is not None)
