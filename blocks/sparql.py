"""A SPARQL answer: how many rows there are, and a page of them."""

from blocks import kit
from blocks.kit import Block
from core.answer import Answer
from core.graph.results import SparqlData


def body(answer: Answer) -> list[Block]:
    assert isinstance(answer.data, SparqlData)
    blocks = [kit.paragraph(answer.summary)]
    if grid := answer.data.grid:
        blocks.append(kit.table(grid.head, grid.rows, labels=grid.labels))
        blocks += [kit.note(grid.caption)] if grid.caption else []
    return blocks
