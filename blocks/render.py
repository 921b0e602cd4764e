"""Every answer has one frame: the reading, the body, notes, the source, and what to do next."""

from collections.abc import Callable, Sequence
from functools import cache
from importlib import import_module

from blocks import kit
from blocks.kit import Block
from blocks.message import Message, compose
from blocks.steps import step_elements
from core.answer import Answer

_BODY_MODULES = {
    "cohort": "cohorts",
    "sparql": "sparql",
    "predict": "decisions",
    "model": "model_card",
    "statute": "statutes",
    "provision": "statutes",
    "deadline": "deadlines",
    "case_search": "cases",
    "similar_cases": "cases",
    "case_outcome": "cases",
    "remedies": "remedies",
    "recovery_list": "cohorts",
    "document": "documents",
}


def render(answer: Answer, *, above: Sequence[Block] = (), below: Sequence[Block] = ()) -> Message:
    """`above` and `below` are for what depends on where it is shown, such as Share."""
    drawn = _BODY_MODULES.get(answer.query.kind) if answer.data else None
    body = _body_function(drawn)(answer) if drawn else _words(answer)
    foot = [kit.note("\n".join(answer.notes))] if answer.notes else []
    foot += [kit.note(answer.source)] if answer.source else []
    return compose(
        text=answer.summary,
        body=[*above, kit.note(answer.read_as), *body],
        foot=[*foot, *kit.actions(step_elements(answer.steps)), *below],
        fallback=answer.text,
    )


def _words(answer: Answer) -> list[Block]:
    return [kit.paragraph(text) for text in (answer.summary, answer.detail) if text]


@cache
def _body_function(module: str) -> Callable[[Answer], list[Block]]:
    """Imported on demand, so that drawing a cohort does not load the legal parts."""
    body: Callable[[Answer], list[Block]] = import_module(f"blocks.{module}").body
    return body
