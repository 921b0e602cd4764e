"""Bolt's listeners. Each only unwraps its payload, stores it, and acknowledges."""

import logging
import re
import secrets
from functools import partial

from slack_bolt import Ack, App, BoltResponse
from slack_bolt.authorization import AuthorizeResult

from core.context import Context
from handlers.intake import payloads
from handlers.intake.dispatch import Dispatcher
from handlers.intake.payloads import Payload
from handlers.registry import HandlerRegistry
from handlers.request import Request
from handlers.services import Services

log = logging.getLogger(__name__)

EVENTS = ("message", "app_mention", "app_home_opened")
_ANY = re.compile("")


def build_app(services: Services, registry: HandlerRegistry, dispatcher: Dispatcher) -> App:
    me, secret = services.directory.me, services.settings.signing_secret
    installed = AuthorizeResult(
        enterprise_id=me.enterprise,
        team_id=me.team,
        bot_user_id=me.user,
        bot_id=me.bot,
        bot_token=services.web.client.token,
    )
    app = App(
        name="munshi",
        client=services.web.client,
        authorize=lambda: installed,
        # Socket Mode needs no secret. With an empty one, anybody could sign an HTTP request.
        signing_secret=secret.get_secret_value() if secret else secrets.token_hex(),
        # Otherwise Bolt would acknowledge an event before it is stored.
        process_before_response=True,
    )

    def on_message(body: Payload) -> None:
        request = payloads.from_message(body, me.user)
        if request and (request := _if_ours(request, services)):
            dispatcher.accept(request)

    def on_home_opened(body: Payload) -> None:
        request = payloads.from_home_opened(body)
        dispatcher.accept(request)
        if request.name == "messages":
            dispatcher.accept(payloads.welcome(request))

    def on_command(body: Payload, ack: Ack) -> None:
        dispatcher.accept(payloads.from_command(body))
        ack()

    def on_action(body: Payload, ack: Ack) -> None:
        dispatcher.accept(payloads.from_action(body))
        ack()

    def on_form(body: Payload, ack: Ack) -> None:
        request = payloads.from_form(body)
        handler = registry.find("form", request.name)
        if handler and handler.check and (errors := handler.check(services.assistant, request)):
            ack(response_action="errors", errors=errors)
        else:
            dispatcher.accept(request)
            ack()

    def on_error(error: Exception) -> BoltResponse:
        log.error("not_acknowledged", exc_info=error)
        return BoltResponse(status=503, body="")

    for event in EVENTS:
        app.event(event)(on_home_opened if event == "app_home_opened" else on_message)
    for kind, name in registry.handlers:
        if kind == "command":
            app.command(name)(on_command)
    app.block_action(_ANY)(on_action)
    app.view(_ANY)(on_form)
    app.error(on_error)
    return app


def _if_ours(request: Request, services: Services) -> Request | None:
    """Most of what is said in a channel is not for the bot, and is never stored."""
    conversation, thread = request.conversation, request.thread or ""
    if request.edited:
        message_id = partial(payloads.message_id, conversation, request.message or "")
        if any(services.assistant.records.inbox.has(message_id(attached=a)) for a in (False, True)):
            return request
        original = message_id(attached=request.attached)
        request = request.but(id=original, edited=False)  # the edit may have added the mention
    if request.addressed:
        return request
    if thread == request.message or request.files:
        return None
    known = services.assistant.records.inbox.has_thread(conversation, thread) or (
        services.assistant.conversations.recall(Context(conversation=conversation, thread=thread))
    )
    return request if known else None
