"""Next steps as buttons and menus. Each carries the id of a stored query, never the query."""

from collections.abc import Sequence

from blocks import kit
from blocks.kit import Block
from core.answer import Step
from core.query import Query

RUN = "run"
"""Action ids are `run:<anything>`, because they must differ within a block."""


def run_button(label: str, query: Query) -> Block:
    """The query must be among the answer's `offered` ones, or the button will not find it."""
    query_id = query.id
    return kit.button(label, f"{RUN}:{query_id}", query_id)


def step_elements(steps: Sequence[Step]) -> list[Block]:
    buttons: dict[str, Block] = {}
    menus: dict[str, dict[str, Block]] = {}
    for step in steps:
        if step.menu:
            query_id = step.query.id
            menus.setdefault(step.menu, {})[query_id] = kit.option(step.label, query_id)
        else:
            button = run_button(step.label, step.query)
            buttons.setdefault(button["value"], button)
    selects = [
        kit.menu(name, f"{RUN}:menu{number}", list(options.values()))
        for number, (name, options) in enumerate(menus.items())
    ]
    return [*buttons.values(), *selects]
