"""The Home tab, and a newcomer's first sight of the Messages tab."""

import logging
from collections.abc import Callable, Sequence

from blocks import home, steps
from blocks.kit import Block
from core.answer import Answer, Step
from core.datasets.loadable import DataStatus
from core.errors import MunshiError
from core.query import HelpQuery
from core.services import guidance
from handlers.desk import HandlerRegistry
from handlers.settings import Permission
from handlers.turn import Turn

log = logging.getLogger(__name__)

RECENT = 5
EXAMPLES = 2
"""For each part."""


def register(desk: HandlerRegistry) -> None:
    desk.event("home", publish, pool="home")
    desk.event("welcome", welcome, pool="home")
    desk.controls(_offer_examples)
    desk.home_section(_examples, area=None)
    desk.home_section(_loaded, area=None)
    desk.home_section(_decisions, area="credit")
    desk.home_section(_uploads, area="law")


def publish(turn: Turn) -> None:
    """Draw the asker's Home tab afresh, with the sections that they may see."""
    turn = Turn(turn.services, turn.request.but(conversation="", delivery="direct"))
    sections = []
    for draw, area in turn.services.desk.home_sections:
        try:
            if area is None or turn.may(area):
                sections.append(draw(turn))
        except Exception:  # one part that is away must not blank the page
            log.exception("home_section_failed")
    turn.publish(home.view(guidance.ABOUT, sections))


def welcome(turn: Turn) -> None:
    if not turn.services.audit.knows(turn.request.user, turn.context.conversation):
        turn.answer(HelpQuery())


def _offer_examples(turn: Turn, answer: Answer) -> Sequence[Block]:
    """Under the first answer in a person's direct messages, if it does not already teach."""
    request = turn.request
    if not (request.kind == "message" and request.in_direct_message and answer.query.area):
        return []
    if turn.services.audit.knows(request.user, request.conversation):
        return []
    turn.offer(HelpQuery())
    return [steps.run_button("What else can I ask?", HelpQuery())]


def _examples(turn: Turn) -> Sequence[Block]:
    context = turn.context
    by_heading: dict[str, list[Step]] = {}
    for heading, questions in guidance.examples(turn.assistant.backends, context).items():
        readings = ((text, turn.assistant.read(text, context)) for text in questions[:EXAMPLES])
        by_heading[heading] = [
            Step(label=text, query=reading.query)
            for text, reading in readings
            if reading and reading.query.area and turn.may(reading.query)
        ]
    turn.offer(*(step.query for listed in by_heading.values() for step in listed))
    return home.examples(by_heading)


def _loaded(turn: Turn) -> Sequence[Block]:
    backends = turn.assistant.backends
    sources: list[tuple[str, Permission, Callable[[], DataStatus | str]]] = [
        ("Loan book", "loans", lambda: backends.loans.holding()),
        ("Credit model", "credit", lambda: backends.credit.health()),
        ("Statutes", "law", lambda: backends.statutes.holding()),
        ("Judgments", "law", lambda: backends.cases.holding()),
    ]
    held: dict[str, DataStatus | str] = {}
    for name, area, source in sources:
        if turn.may(area):
            try:
                held[name] = source()
            except MunshiError:
                held[name] = "Not available just now."
    return home.holdings(held, turn.person.tz)


def _decisions(turn: Turn) -> Sequence[Block]:
    lines = turn.assistant.backends.credit.recent_decisions(turn.request.user, RECENT)
    return home.recent("Your recent decisions", lines, when_empty="None yet. Try /predict.")


def _uploads(turn: Turn) -> Sequence[Block]:
    lines = turn.assistant.backends.cases.recent_uploads(turn.request.user, RECENT)
    hint = "None yet. Send me a judgment as a PDF, Word or text file."
    return home.recent("Your uploads", lines, when_empty=hint)
