"""The Home tab, and the welcome in the Messages tab."""

import logging
from collections.abc import Sequence
from functools import partial

from blocks import home, steps
from blocks.kit import Block
from core.answer import Answer
from core.query import HelpQuery
from handlers.registry import HandlerRegistry
from handlers.turn import Turn

log = logging.getLogger(__name__)

RECENT = 5
EXAMPLES = 2
"""Under each heading."""


def register(registry: HandlerRegistry) -> None:
    registry.event("home", partial(publish, registry=registry), pool="home")
    registry.event("welcome", welcome, pool="home")
    registry.controls(_offer_examples)
    registry.home_section(_examples, area=None)
    registry.home_section(_loaded, area=None)
    registry.home_section(_decisions, area="credit")
    registry.home_section(_uploads, area="law")


def publish(turn: Turn, registry: HandlerRegistry) -> None:
    """Draw the asker's Home tab afresh, with the sections that they may see."""
    turn = turn.on_home_tab()
    sections = []
    for draw, area in registry.home_sections:
        try:
            if area is None or turn.may(area):
                sections.append(draw(turn))
        except Exception:  # one part that is away must not blank the page
            log.exception("home_section_failed")
    turn.publish(home.view(turn.assistant.overview.about, sections))


def welcome(turn: Turn) -> None:
    if not turn.assistant.records.audit.knows(turn.request.user, turn.context.conversation):
        turn.answer(HelpQuery())


def _offer_examples(turn: Turn, answer: Answer) -> Sequence[Block]:
    """Under the first answer in a person's direct messages, if it does not already teach."""
    request = turn.request
    if not (request.kind == "message" and request.in_direct_message and answer.query.area):
        return []
    if turn.assistant.records.audit.knows(request.user, request.conversation):
        return []
    turn.offer(HelpQuery())
    return [steps.run_button("What else can I ask?", HelpQuery())]


def _examples(turn: Turn) -> Sequence[Block]:
    examples = turn.assistant.examples(turn.context.but(areas=turn.areas))
    by_heading = {heading: steps[:EXAMPLES] for heading, steps in examples.items()}
    turn.offer(*(step.query for listed in by_heading.values() for step in listed))
    return home.examples(by_heading)


def _loaded(turn: Turn) -> Sequence[Block]:
    return home.holdings(turn.assistant.overview.loaded(turn.areas), turn.person.tz)


def _decisions(turn: Turn) -> Sequence[Block]:
    lines = turn.assistant.applications.recent_decisions(turn.request.user, RECENT)
    return home.recent("Your recent decisions", lines, when_empty="None yet. Try /predict.")


def _uploads(turn: Turn) -> Sequence[Block]:
    lines = turn.assistant.judgments.recent_uploads(turn.request.user, RECENT)
    hint = "None yet. Send me a judgment as a PDF, Word or text file."
    return home.recent("Your uploads", lines, when_empty=hint)
