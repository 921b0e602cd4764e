"""Precompute the cohorts of one and two dimensions, and the edges between them, as Turtle."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import combinations, pairwise
from pathlib import Path
from typing import IO
from zipfile import ZIP_DEFLATED, ZipFile

from core.datasets.loadable import Progress, no_progress
from core.graph.namespace import EX, node
from core.loans.engine.ontology import FIGURES, PREFIX, cohort_type, literal
from core.loans.engine.results import Figures
from core.loans.engine.selection import Selection
from core.loans.engine.slices import Slices
from core.loans.model.book import Book
from core.loans.model.dimensions import ancestors, dimension
from core.loans.model.fixed_measures import Measures
from core.query import Scalar

MAX_CELLS = 3_000
"""A pair of dimensions with more combinations than this is left to DuckDB."""
_WHOLE_BOOK = f"<{node('Cohort', 'all')}>"

Coordinates = dict[str, Scalar | None]


def write_graph(book: Book, target: Path | IO[bytes], progress: Progress = no_progress) -> None:
    """A zip with a member for each cohort type, so that a question parses only what it needs."""
    writer = _Writer(book)
    groupings = list(_groupings(book))
    with ZipFile(target, "w", ZIP_DEFLATED, compresslevel=1) as archive:
        for done, names in enumerate(groupings, start=1):
            archive.writestr(f"{cohort_type(names)}.ttl", writer.nodes(names))
            progress("Building the cohort graph", done, len(groupings))
        archive.writestr("_edges.ttl", PREFIX + "".join(writer.edges))


def _groupings(book: Book) -> Iterator[tuple[str, ...]]:
    yield ()
    yield from ((name,) for name in book.dimensions)
    for first, second in combinations(book.dimensions, 2):
        cells = len(book.dimensions[first]) * len(book.dimensions[second])
        if cells <= MAX_CELLS and first not in ancestors(second):
            yield (first, second)


class _Writer:
    def __init__(self, book: Book) -> None:
        self._book = book
        self._measures = Measures(book)
        self._slices = Slices(book, self._measures)
        self._slugs = {name: _slugs(values) for name, values in book.dimensions.items()}
        self.edges: list[str] = []

    def nodes(self, names: tuple[str, ...]) -> str:
        """Also gathers their edges."""
        figures = self._measures.aggregates(self._measures.ratios, errors=len(names) < 2)
        cohorts, _ = self._slices.aggregate(Selection(names), figures)
        keys = [{name: cohort[name] for name in names} for cohort in cohorts]
        self._link_upwards(names, keys)
        self._link_periods(names, keys)
        kind = f"a ex:Cohort; ex:cohortType {literal(cohort_type(names))}"
        return PREFIX + "".join(
            f"{self._iri(key)} {kind}{_properties(key, cohort)} .\n"
            for key, cohort in zip(keys, cohorts, strict=True)
        )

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
        if len(names) == 1 and (parent := dimension(names[0]).parent) in self._book.dimensions:
            self._link_subdivisions(names[0], str(parent))

    def _link_subdivisions(self, name: str, parent: str) -> None:
        pairs, _ = self._slices.aggregate(Selection((name, parent)), {"loans": "count(*)"})
        within = defaultdict(list)
        for pair in pairs:
            within[pair[name]].append(pair[parent])
        for value, parents in within.items():
            if value is not None and len(parents) == 1:
                self._link({name: value}, {parent: parents[0]})
                if name == "sub_grade":
                    grade, sub_grade = self._iri({parent: parents[0]}), self._iri({name: value})
                    self.edges.append(f"{grade} ex:hasSubGrade {sub_grade} .\n")

    def _link_periods(self, names: tuple[str, ...], keys: list[Coordinates]) -> None:
        for period in (name for name in names if dimension(name).scale == "time"):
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


def _properties(key: Coordinates, cohort: Figures) -> str:
    if cohort["finished_count"]:
        cohort["default_rate"] = cohort["default_count"] / cohort["finished_count"]
    said = [(dimension(name).predicate, value) for name, value in key.items()]
    said += [(FIGURES[name], value) for name, value in cohort.items() if name not in key]
    return "".join(f"; ex:{term} {literal(value)}" for term, value in said if value is not None)
