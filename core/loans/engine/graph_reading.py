"""The precomputed cohorts, asked through SPARQL."""

import io
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from typing import IO, Any
from zipfile import BadZipFile, ZipFile

from pyoxigraph import QuerySolutions, RdfFormat, Store

from core.errors import UnavailableError
from core.graph.namespace import EX
from core.loans.engine.ontology import (
    PREFIX,
    cohort_type,
    graph_dimensions,
    literal,
    predicate,
    properties,
)
from core.loans.model.book import GRAPH_FILE, Book
from core.query import Scalar

_TYPES_IN_MEMORY = 24

Filters = Mapping[str, Sequence[Scalar]]


class CohortGraph:
    def __init__(self, book: Book, archive: IO[bytes] | None = None) -> None:
        self._book = book
        self._archive = ZipFile(archive) if archive else _open(book)
        self._members = set(self._archive.namelist())
        self._dimensions = graph_dimensions(book)
        self._properties = properties(book)
        self._store = lru_cache(_TYPES_IN_MEMORY)(self._load)

    def cohorts(
        self, groups: Sequence[str], filters: Filters, sql: Iterable[str]
    ) -> tuple[list[list[Any]], str] | None:
        named = {*groups, *filters}
        names = [name for name in self._dimensions if name in named]
        kind = cohort_type(names)
        figures = [self._properties.get(each) for each in sql]
        pools = any(len(held) != 1 for name, held in filters.items() if name not in groups)
        if pools or len(names) < len(named) or f"{kind}.ttl" not in self._members:
            return None
        held = [it for it in figures if it]
        if len(held) < len(figures) or len({*groups}) < len(groups):
            return None
        store, uses = self._store(kind)
        keys = [predicate(name) for name in groups]
        # A graph of the first format lacks some figures, and pairs have no standard errors.
        if not all(uses[term] for term in (*map(predicate, names), *(it.term for it in held))):
            return None
        always = {term for term, count in uses.items() if count == uses["cohortType"]}
        terms = list(dict.fromkeys((*keys, *(it.term for it in held))))
        statement = _statement(kind, groups, filters, terms, always)
        solutions = store.query(statement)
        assert isinstance(solutions, QuerySolutions)
        readers: list[tuple[int, Callable[[str], Any]]] = [
            *((n, type(self._book.dimensions[name][0])) for n, name in enumerate(groups)),
            *((terms.index(it.term), int if it.whole else float) for it in held),
        ]
        rows = [
            [None if (it := row[n]) is None else read(it.value) for n, read in readers]
            for row in solutions
        ]
        return rows, statement

    def documents(self) -> Iterator[bytes]:
        """The whole graph, as Turtle documents."""
        return (self._archive.read(member) for member in sorted(self._members))

    def _load(self, kind: str) -> tuple[Store, Counter[str]]:
        """One type's cohorts, and how many of them have each property."""
        store = Store()
        store.load(self._archive.read(f"{kind}.ttl"), RdfFormat.TURTLE)
        return store, Counter(quad.predicate.value.removeprefix(EX) for quad in store)


def _statement(
    kind: str, groups: Sequence[str], filters: Filters, terms: list[str], always: set[str]
) -> str:
    required = [term for term in terms if term in always]  # OPTIONAL is slower
    lines, patterns = [], [f"ex:cohortType {literal(kind)}"]
    for name, values in filters.items():
        term = predicate(name)
        if name in groups:
            lines.append(f"VALUES ?{term} {{ {' '.join(map(literal, values))} }}")
            required += [term] * (term not in required)
        else:
            patterns.insert(0, f"ex:{term} {literal(values[0])}")  # the join starts from the first
    patterns += [f"ex:{term} ?{term}" for term in required]
    lines.append("?cohort " + " ;\n          ".join(patterns) + " .")
    lines += [f"OPTIONAL {{ ?cohort ex:{t} ?{t} }}" for t in terms if t not in required]
    return f"{PREFIX}SELECT ?{' ?'.join(terms)}\nWHERE {{\n  " + "\n  ".join(lines) + "\n}"


def _open(book: Book) -> ZipFile:
    if not book.graph_is_current:
        from core.loans.engine.graph_writing import write_graph

        # Other statuses count as defaults now. A process never rewrites a book for its own
        # settings, since another that shares the home may have different ones.
        rebuilt = io.BytesIO()
        write_graph(book, rebuilt)
        return ZipFile(rebuilt)
    try:
        return ZipFile(io.BytesIO((book.path / GRAPH_FILE).read_bytes()))
    except (OSError, BadZipFile) as error:
        raise UnavailableError(
            "The stored cohort graph cannot be read. Load the book again, or restore a backup."
        ) from error
