"""A deadline: the day, a table of the dates with their counts, and the clause."""

from blocks import kit
from blocks.kit import Block
from blocks.statutes import quotations
from core.answer import Answer
from core.law.deadlines.results import Deadline, DeadlineResult


def body(answer: Answer) -> list[Block]:
    result = answer.data
    assert isinstance(result, DeadlineResult)
    blocks = [kit.paragraph(kit.bold(answer.summary)), table(result.deadlines)]
    if result.reckoning:
        blocks.append(kit.bullets([sentence] for sentence in result.reckoning))
    for source in result.sources:
        blocks += quotations(source, numbered=False)
    return blocks


def table(deadlines: tuple[Deadline, ...]) -> Block:
    rows = [
        (f"{each.date:%a} {each.date.day} {each.date:%b %Y}", each.what, each.working, each.label)
        for each in deadlines
    ]
    return kit.table(("Date", "Step", "Counted as", "Provision"), rows, labels=4)
