"""Which section of a new code replaced which of the old."""

from collections.abc import Sequence

from core.statutes.provision import Link
from core.statutes.snapshot import Snapshot
from core.statutes.summaries import sample_twins


def replacements(
    texts: Snapshot, listed: Sequence[Link]
) -> tuple[list[Link], dict[tuple[str, str], str]]:
    links: dict[object, Link] = {}
    for link in (*sample_twins(), *listed):
        links.setdefault((link.source, link.target), link._replace(kind="replaces"))
    return list(links.values()), {}
