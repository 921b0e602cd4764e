"""Answers SPARQL over the workspace's graph, and exports it."""

import re
from collections.abc import Sequence
from typing import IO

from core.answer import Answer, Download, Step
from core.errors import InputError
from core.graph.display import as_text, pages
from core.graph.results import SparqlData
from core.graph.runner import PREFIXES, run_sparql
from core.graph.settings import SparqlSettings
from core.graph.store import GraphSource, current_store
from core.query import SparqlQuery
from core.storage.generations import Generations
from core.text.exports import csv_text
from core.text.prose import counted

EXAMPLE = (
    'SELECT ?grade ?rate WHERE { ?c ex:cohortType "grade"; ex:grade ?grade; ex:defaultRate ?rate } '
    "ORDER BY ?grade"
)
_FENCED = re.compile(r"(`{3}|`)(?:sparql\s)?(.*)\1", re.DOTALL)


class KnowledgeGraph:
    def __init__(
        self,
        generations: Generations,
        sources: Sequence[GraphSource],
        settings: SparqlSettings | None = None,
    ) -> None:
        self._generations = generations
        self._sources = sources
        self._settings = settings or SparqlSettings()

    def answer(self, query: SparqlQuery) -> Answer:
        frame = Answer(query=query, read_as="SPARQL query", summary="", data=SparqlData())
        text = query.sparql.strip()
        text = fenced[2] if (fenced := _FENCED.fullmatch(text)) else text
        if not text.strip():
            return frame.but(status="needs_input", summary=f"Give me a query, such as: {EXAMPLE}")
        try:
            data = run_sparql(text, current_store(self._generations, self._sources), self._settings)
        except InputError as error:
            return frame.but(status="unsupported", summary=str(error))
        frame = frame.but(data=data, source=self._source())
        if not data.rows or not data.columns:
            return frame.but(status="not_found", summary="The query gave no rows.")
        summary = f"The query gave {counted(len(data.rows), 'row')}."
        if data.truncated:
            summary = (
                f"The query was stopped at the limit of {counted(len(data.rows), 'row')}. There "
                "are more: page through them with ORDER BY and OFFSET."
            )
        if query.view == "csv":
            content = csv_text([data.columns, *(list(row.values()) for row in data.rows)])
            return frame.but(
                summary=summary, download=Download(filename="sparql.csv", content=content)
            )
        grids = pages(data)
        page = max(0, min(query.page, len(grids) - 1))
        turns = {"Previous": page - 1, "More": page + 1}
        steps = [
            Step(label=label, query=query.but(page=number))
            for label, number in turns.items()
            if 0 <= number < len(grids)
        ]
        return frame.but(
            summary=summary,
            detail=as_text(data),
            data=data.but(grid=grids[page]),
            steps=(*steps, Step(label="Download CSV", query=query.but(page=0, view="csv"))),
        )

    def write_turtle(self, output: IO[bytes]) -> None:
        from pyoxigraph import DefaultGraph, RdfFormat, Store

        store = Store.read_only(str(current_store(self._generations, self._sources)))
        store.dump(output, RdfFormat.TURTLE, from_graph=DefaultGraph(), prefixes=PREFIXES)

    def _source(self) -> str:
        holdings = {source.name: source.status() for source in self._sources}
        return "\n".join(
            f"{name}: {h.summary}" for name, h in holdings.items() if h.origin != "empty"
        )
