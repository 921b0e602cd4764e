"""Suggested prompts for the agent pane. Its status is shown by `handlers.delivery.reply`."""

import logging
from itertools import chain, zip_longest

from handlers.delivery.client import Rejected
from handlers.registry import HandlerRegistry
from handlers.turn import Turn

log = logging.getLogger(__name__)

MAX_PROMPTS = 4


def register(registry: HandlerRegistry) -> None:
    registry.event("messages", suggest_prompts, pool="home")


def suggest_prompts(turn: Turn) -> None:
    """The first example of each area that the viewer may use, then the second, and so on."""
    examples = turn.assistant.examples(turn.context.but(areas=turn.areas))
    steps = filter(None, chain(*zip_longest(*examples.values())))
    prompts = [{"title": step.label, "message": step.label} for step in steps][:MAX_PROMPTS]
    if not prompts:
        return
    try:
        turn.services.web.call(
            "assistant.threads.setSuggestedPrompts",
            retry_for=3,
            channel_id=turn.out.channel,
            prompts=prompts,
        )
    except Rejected as error:  # the app was installed without the agent pane
        log.debug("no_agent_pane", extra={"code": error.code})
