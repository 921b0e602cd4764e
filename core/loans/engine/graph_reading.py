"""The precomputed cohorts, asked through SPARQL."""

import io
from collections import Counter
from collections.abc import Collection, Iterator
from functools import lru_cache
from zipfile import BadZipFile, ZipFile

from pyoxigraph import QuerySolutions, RdfFormat, Store

from core.errors import UnavailableError
from core.graph.namespace import EX
from core.loans.engine.ontology import FIGURES, PREFIX, cohort_type, literal
from core.loans.engine.results import Figures
from core.loans.engine.selection import Selection
from core.loans.model.book import GRAPH_FILE, Book
from core.loans.model.dimensions import dimension

_TYPES_IN_MEMORY = 24
_COUNTS = ("loan_count", "finished_count", "default_count")


class CohortGraph:
    def __init__(self, book: Book) -> None:
        self._book = book
        self._archive = _open(book)
        self._members = set(self._archive.namelist())
        self._store = lru_cache(_TYPES_IN_MEMORY)(self._load)

    def cohorts(
        self, selection: Selection, figures: Collection[str]
    ) -> tuple[list[Figures], str] | None:
        """The rows and the SPARQL, or None when they are not nodes of the graph."""
        group_by, filters = selection.group_by, selection.filters
        names = [name for name in self._book.dimensions if name in group_by or name in filters]
        kind = cohort_type(names)
        combines = any(len(held) > 1 for name, held in filters.items() if name not in group_by)
        if selection.bounds or combines or f"{kind}.ttl" not in self._members:
            return None
        if len(names) > 1 and any(name.endswith("_error") for name in figures):
            return None
        store, always = self._store(kind)
        statement = _statement(kind, selection, figures, always)
        solutions = store.query(statement)
        assert isinstance(solutions, QuerySolutions)
        readers = [(name, type(self._book.dimensions[name][0])) for name in group_by]
        readers += [(name, int if name in _COUNTS else float) for name in figures]
        rows = [
            {
                name: None if term is None else read(term.value)
                for (name, read), term in zip(readers, solution, strict=True)
            }
            for solution in solutions
        ]
        return rows, statement

    def documents(self) -> Iterator[bytes]:
        """The whole graph, as Turtle documents."""
        return (self._archive.read(member) for member in sorted(self._members))

    def _load(self, kind: str) -> tuple[Store, set[str]]:
        """One type's cohorts, and the properties that all of them have. OPTIONAL is slower."""
        store = Store()
        store.load(self._archive.read(f"{kind}.ttl"), RdfFormat.TURTLE)
        uses = Counter(quad.predicate.value.removeprefix(EX) for quad in store)
        return store, {term for term, count in uses.items() if count == uses["cohortType"]}


def _statement(kind: str, selection: Selection, figures: Collection[str], always: set[str]) -> str:
    terms = [dimension(name).predicate for name in selection.group_by]
    terms += [FIGURES[name] for name in figures]
    required = [term for term in terms if term in always]
    lines, patterns = [], [f"ex:cohortType {literal(kind)}"]
    for name, values in selection.filters.items():
        term = dimension(name).predicate
        if name in selection.group_by:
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
