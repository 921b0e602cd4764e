"""Replies through a request's `response_url`, which works where the bot is not a member."""

from contextlib import suppress
from functools import partial
from typing import Any

from blocks.message import Message
from handlers.delivery.client import Rejected, SlackClient
from handlers.request import Request

RESPONSE_RETRY_SECONDS = 4.0
"""Short, because a `response_url` takes five posts and direct messages can stand in for it."""


def respond(
    web: SlackClient,
    request: Request,
    message: Message,
    options: dict[str, Any],
    *,
    retry_for: float = RESPONSE_RETRY_SECONDS,
) -> None:
    """Tries ever plainer forms of the message, and raises Rejected if Slack takes none.

    Slack answers 500 both to a passing fault and to blocks that it will not take. So the whole
    message is tried twice, and then without its charts, which are not documented on this path.
    """
    if not (url := request.response_url):
        raise Rejected("no_response_url")
    whole = {"text": message.text, "blocks": message.blocks}
    chartless = [block for block in message.blocks if block["type"] != "data_visualization"]
    forms: list[dict[str, Any]] = [whole, whole]
    if chartless != message.blocks:
        forms.append(whole | {"blocks": chartless})
    for form in forms:
        with suppress(Rejected):
            return web.retry(partial(web.respond, url, options | form), retry_for=retry_for)
    plain = options | {"text": message.fallback}
    return web.retry(partial(web.respond, url, plain), retry_for=retry_for)
