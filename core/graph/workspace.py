"""The joined graph, kept as an Oxigraph store that is rebuilt when any of its sources changes."""

from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING

from core.errors import UnavailableError
from core.storage.generations import Generation, GenerationKind

if TYPE_CHECKING:
    from core.services.backends import Backends

GRAPH = GenerationKind("graph", format=1)
_STORE = "store"


def current_store(backends: "Backends") -> Path:
    """The folder of a store to open read-only, which takes no lock."""
    generations = backends.home.generations
    book = backends.loans.book()
    sources = [
        book and book.name,
        backends.statutes.graph_version(),
        backends.cases.graph_version(),
    ]

    def usable() -> Generation | None:
        try:
            found = generations.current(GRAPH)
        except UnavailableError:
            return None  # it is derived, so one that is lost or was not restored is built again
        return found if found and found.meta["sources"] == sources else None

    if (found := usable()) is None:
        with generations.lock(GRAPH.name):
            if (found := usable()) is None:
                with generations.build(GRAPH) as found:
                    _fill(found.path / _STORE, backends)
                    found.meta["sources"] = sources
    return found.path / _STORE


def _fill(folder: Path, backends: "Backends") -> None:
    from oxrdflib import OxigraphStore
    from pyoxigraph import RdfFormat, Store
    from rdflib.graph import DATASET_DEFAULT_GRAPH_ID, Graph

    store = Store(folder)
    store.bulk_load(b"".join(backends.loans.turtle()), RdfFormat.TURTLE)
    graph = Graph(OxigraphStore(store=store), identifier=DATASET_DEFAULT_GRAPH_ID)
    legal = chain(backends.statutes.triples(), backends.cases.triples())
    graph.addN((*triple, graph) for triple in legal)
    store.flush()
    graph.close()
