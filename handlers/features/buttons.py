"""The buttons on every answer: next steps, Share, and the votes."""

from collections.abc import Sequence

from blocks import controls, steps
from blocks.kit import Block
from core.answer import Answer
from core.errors import InputError
from core.query import Query
from handlers.access import Refused, is_personal
from handlers.delivery.client import Rejected
from handlers.delivery.reply import NOT_A_MEMBER
from handlers.delivery.response_url import respond
from handlers.registry import HandlerRegistry
from handlers.turn import Turn, pool_for

EXPIRED = "That button has expired. Please ask the question again."


def register(registry: HandlerRegistry) -> None:
    registry.action(steps.RUN, on_run, area=None)
    registry.action(controls.SHARE, on_share, area=None)
    registry.action(controls.FEEDBACK, on_feedback, area=None)
    registry.controls(offer_share)


def stored_query(turn: Turn, query_id: str) -> Query:
    if (query := turn.assistant.conversations.saved_query(query_id)) is None:
        raise Refused(EXPIRED, outcome="expired")
    return query


def on_run(turn: Turn) -> None:
    request = turn.request
    turn.action = "button"
    above = [controls.byline("Asked", request.user)] if request.seen_by_others else []
    turn.answer(stored_query(turn, request.value), above=above)


def offer_share(turn: Turn, answer: Answer) -> Sequence[Block]:
    request = turn.request
    if is_personal(answer.query):
        return []
    if request.delivery == "private":
        return [controls.share_button(answer.query, request.conversation, turn.key)]
    if request.kind == "form" and request.conversation and not request.in_direct_message:
        return [
            controls.share_button(answer.query, request.conversation, turn.key, "Share in channel")
        ]
    return []


def on_share(turn: Turn) -> None:
    """The query is run afresh for the target, under its permissions and with only its files."""
    query_id, conversation, key = controls.read_share_button(turn.request.value)
    query = stored_query(turn, query_id)
    if is_personal(query):
        raise Refused("Sorry, an answer about single loans cannot be shared.")
    there = turn.elsewhere(conversation or turn.request.conversation)
    there.require(query)

    def share(turn: Turn) -> None:
        # Under the first request's key, so that a shared decision is the one already on record.
        context = there.context.but(areas=there.areas, request=key or turn.key)
        answer = turn.assistant.run(query, context)
        above = [controls.byline("Shared", turn.request.user)]
        try:
            there.show(answer, above=above)
        except Rejected as error:
            if error.code not in NOT_A_MEMBER:
                raise
            _share_from_outside(turn, there, answer, above)
        else:
            turn.recorded = True
            confirm = turn.replace if turn.request.delivery == "private" else turn.tell
            confirm("Shared. Reply in its thread to ask more.")

    turn.then(pool_for(query), share)


def _share_from_outside(turn: Turn, there: Turn, answer: Answer, above: list[Block]) -> None:
    # Between two people, Slack does not tell an app whether one is from another organisation.
    if there.request.in_direct_message or there.request.conversation != turn.request.conversation:
        there.record("undelivered")
        raise InputError("I cannot post there. Share it in a channel that I have been invited to.")
    options = {"response_type": "in_channel", "replace_original": False}
    respond(turn.services.web, turn.request, there.prepare(answer, above=above), options)
    turn.recorded = True
    turn.replace("Shared. Invite me to this channel if you want me to take follow-ups.")


def on_feedback(turn: Turn) -> None:
    request = turn.request
    helpful = request.name.endswith(":helpful")
    if not turn.assistant.records.feedback.vote(request.value, request.user, helpful=helpful):
        raise Refused("That answer is no longer on record: it has expired.", outcome="expired")
    turn.tell(
        "Thank you."
        if helpful
        else "Thank you. I have marked that question for review. The answer's first line shows "
        "how I read it: if that is wrong, other words may work."
    )
