"""The joined graph, kept as an Oxigraph store that is rebuilt when any of its sources changes."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from core.datasets.loadable import DataStatus
from core.errors import UnavailableError
from core.storage.generations import Generation, GenerationKind, Generations

if TYPE_CHECKING:
    from rdflib.term import Node

GRAPH = GenerationKind("graph", format=1)
_STORE = "store"


@dataclass(frozen=True)
class GraphSource:
    """One backend's share of the graph, given as Turtle documents or as triples."""

    name: str
    status: Callable[[], DataStatus]
    version: Callable[[], object]
    """A JSON value that changes whenever the content does."""
    turtle: Callable[[], Iterable[bytes]] = tuple
    triples: Callable[[], Iterable[tuple["Node", "Node", "Node"]]] = tuple


def current_store(generations: Generations, sources: Sequence[GraphSource]) -> Path:
    """The folder of an up-to-date store. Open it read-only, which takes no lock."""
    versions = [source.version() for source in sources]

    def usable() -> Generation | None:
        try:
            found = generations.current(GRAPH)
        except UnavailableError:
            return None  # it is derived, so one that is lost or was not restored is built again
        return found if found and found.meta["sources"] == versions else None

    if (found := usable()) is None:
        with generations.lock(GRAPH.name):
            if (found := usable()) is None:
                with generations.build(GRAPH) as found:
                    _fill(found.path / _STORE, sources)
                    found.meta["sources"] = versions
    return found.path / _STORE


def _fill(folder: Path, sources: Sequence[GraphSource]) -> None:
    from oxrdflib import OxigraphStore
    from pyoxigraph import RdfFormat, Store
    from rdflib.graph import DATASET_DEFAULT_GRAPH_ID, Graph

    store = Store(folder)
    turtle = b"".join(document for source in sources for document in source.turtle())
    store.bulk_load(turtle, RdfFormat.TURTLE)
    graph = Graph(OxigraphStore(store=store), identifier=DATASET_DEFAULT_GRAPH_ID)
    graph.addN((*triple, graph) for source in sources for triple in source.triples())
    store.flush()
    graph.close()
