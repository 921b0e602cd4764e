"""Run an asker's SPARQL within its limits."""

import json
import subprocess
import sys
import threading
from pathlib import Path

from core.errors import InputError, UnavailableError
from core.graph.namespace import EX
from core.graph.results import SparqlData
from core.graph.settings import SparqlSettings

MAX_QUERY_CHARS = 10_000
PREFIXES = {
    "ex": EX,
    "rdf": "http://www.w3.org/1999/02/22-rdf-syntax-ns#",
    "rdfs": "http://www.w3.org/2000/01/rdf-schema#",
    "xsd": "http://www.w3.org/2001/XMLSchema#",
    "owl": "http://www.w3.org/2002/07/owl#",
    "skos": "http://www.w3.org/2004/02/skos/core#",
    "dcterms": "http://purl.org/dc/terms/",
}
_WORKER = Path(__file__).with_name("worker.py")
_AT_ONCE = threading.BoundedSemaphore(2)


def run_sparql(query: str, store: Path, settings: SparqlSettings) -> SparqlData:
    """Raises InputError for a query that is invalid, forbidden or too costly."""
    if len(query) > MAX_QUERY_CHARS:
        raise InputError(
            f"That query has {len(query):,} characters, and the limit is {MAX_QUERY_CHARS:,}."
        )
    seconds, most = settings.sparql_seconds, settings.sparql_rows
    request = {
        "query": query,
        "store": str(store),
        "prefixes": PREFIXES,
        "seconds": seconds,
        "rows": most + 1,
    }
    try:
        with _AT_ONCE:
            done = subprocess.run(
                [sys.executable, "-P", str(_WORKER)],
                input=json.dumps(request),
                capture_output=True,
                encoding="utf-8",
                timeout=seconds,
            )
    except subprocess.TimeoutExpired:
        raise InputError(
            f"That query was stopped at the time limit of {seconds:g} seconds. Narrow it, for "
            "instance with ex:cohortType."
        ) from None
    if done.returncode:
        raise InputError("That query was stopped: it is over the memory limit, or nested too deep.")
    reply = json.loads(done.stdout)
    if "refusal" in reply:
        raise InputError(reply["refusal"])
    if "unreadable" in reply:
        raise UnavailableError(f"The graph cannot be read. Delete {store.parent} to rebuild it.")
    columns, rows = reply["columns"], reply["rows"]
    return SparqlData(
        columns=columns,
        rows=tuple(dict(zip(columns, row, strict=True)) for row in rows[:most]),
        truncated=len(rows) > most,
    )
