"""An answer about the book: the sentence, a page of the table, and a chart where one helps."""

from blocks import kit
from blocks.kit import Block
from core.answer import Answer
from core.loans.engine.results import CohortData


def body(answer: Answer) -> list[Block]:
    data = answer.data
    assert isinstance(data, CohortData)
    blocks = [kit.paragraph(answer.summary)]
    if data.statement:
        blocks.append(kit.code(data.statement))
    if grid := data.grid:
        blocks.append(kit.table(grid.head, grid.rows, labels=grid.labels))
        blocks += [kit.note(grid.caption)] if grid.caption else []
    for chart in data.charts:
        blocks += kit.chart(**dict(chart))
    return blocks
