"""From Slack's payloads to a Request. Pure, and quick: this runs before the acknowledgement."""

import hashlib
import json
import re
from typing import Any

from handlers.intake.tables import pasted_tables
from handlers.request import Delivery, Request, SharedFile

Payload = dict[str, Any]

_SPOKEN = (None, "file_share", "thread_broadcast", "me_message")
_UNSTORABLE = re.compile("[\x00\ud800-\udfff]")


def digest(*parts: object) -> str:
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()[:24]


def from_message(body: Payload, bot_user: str) -> Request | None:
    """None for what bots say, notices such as joins, and changes that left the words alone."""
    event = message = body["event"]
    edited = event.get("subtype") == "message_changed"
    if edited:
        message = event.get("message", {})
        before = event.get("previous_message", {})
        unchanged = (message.get("text"), _table(message)) == (before.get("text"), _table(before))
        if unchanged or message.get("files"):
            return None
    user, ts, channel = message.get("user"), message.get("ts"), event.get("channel")
    from_bot = message.get("bot_id") or user in (bot_user, "USLACKBOT")
    if from_bot or not (user and ts and channel) or message.get("subtype") not in _SPOKEN:
        return None
    mention = rf"<@{re.escape(bot_user)}(\|[^>]*)?>[:,]?"
    text, mentions = re.subn(mention, " ", _storable(message.get("text")))
    table, files = _table(message), tuple(map(shared_file, message.get("files") or ()))
    text, attached = "\n".join(filter(None, (text.strip(), table))), bool(table or files)
    first_id = message_id(channel, ts, attached=attached)
    direct = event.get("channel_type") == "im" or channel.startswith("D")
    return Request(
        id=digest(channel, ts, text, event.get("ts")) if edited else first_id,
        kind="message",
        user=user,
        team=message.get("user_team") or message.get("team"),
        conversation=channel,
        external=bool(body.get("is_ext_shared_channel") or event.get("is_ext_shared_channel")),
        thread=message.get("thread_ts") or ts,
        message=ts,
        addressed=bool(direct or mentions or event["type"] == "app_mention"),
        edited=edited,
        attached=attached,
        awaits_twin=event["type"] == "app_mention" and not attached,
        text=text,
        files=files,
    )


def message_id(channel: str, ts: str, *, attached: bool) -> str:
    """A mention comes as two events with different ids, so a message is known by its place.

    An event with attachments gets another id, so that a twin without them cannot displace it.
    """
    return digest(channel, ts, "attached") if attached else digest(channel, ts)


def _table(message: Payload) -> str:
    return _storable(pasted_tables(message))


def shared_file(file: Payload) -> SharedFile:
    return SharedFile(
        id=file.get("id", ""),
        name=_storable(file.get("name") or file.get("title")),
        size=file.get("size") or 0,
        url=file.get("url_private_download") or file.get("url_private") or "",
    )


def from_command(body: Payload) -> Request:
    return Request(
        id=digest(body),
        kind="command",
        name=body["command"],
        user=body["user_id"],
        conversation=body.get("channel_id", ""),
        delivery="private",
        text=_storable(body.get("text")).strip(),
        response_url=body.get("response_url"),
        trigger_id=body.get("trigger_id"),
    )


def from_action(body: Payload) -> Request:
    action, container = body["actions"][0], body.get("container") or {}
    message = body.get("message") or {}
    conversation = (body.get("channel") or {}).get("id") or container.get("channel_id") or ""
    thread = message.get("thread_ts") or container.get("thread_ts")
    clicked = message.get("ts") or container.get("message_ts")
    thread = thread or clicked
    delivery: Delivery = "thread" if conversation else "direct"
    # Slack leaves the message out only when it is ephemeral. In doubt, answer privately.
    if container.get("is_ephemeral", conversation and not message and "response_url" in body):
        delivery = "private"
    return Request(
        id=digest(body),
        kind="action",
        name=action["action_id"],
        user=body["user"]["id"],
        team=body["user"].get("team_id"),
        conversation=conversation,
        delivery=delivery,
        thread=thread if delivery == "thread" else None,
        in_thread=thread != clicked,
        value=_chosen(action),
        response_url=body.get("response_url"),
        trigger_id=body.get("trigger_id"),
    )


def from_form(body: Payload) -> Request:
    view = body["view"]
    conversation, _, value = (view.get("private_metadata") or "").partition(" ")
    inputs = view.get("state", {}).get("values", {})
    filled = {block: _chosen(state) for block, held in inputs.items() for state in held.values()}
    return Request(
        id=digest(body),
        kind="form",
        name=view["callback_id"],
        user=body["user"]["id"],
        team=body["user"].get("team_id"),
        conversation=conversation,
        delivery="direct",
        value=value,
        fields={block: text for block, text in filled.items() if text},
    )


def from_home_opened(body: Payload) -> Request:
    event = body["event"]
    return Request(
        id=digest(body.get("event_id"), event),
        kind="event",
        name="messages" if event.get("tab") == "messages" else "home",
        user=event["user"],
        delivery="direct",
    )


def welcome(opened: Request) -> Request:
    """One id for each person, so that nobody is welcomed twice."""
    return opened.but(id=digest("welcome", opened.user), name="welcome")


def _chosen(element: Payload) -> str:
    options = element.get("selected_options") or [element.get("selected_option")]
    picked = ",".join(option["value"] for option in options if option)
    others = ("value", "selected_conversation", "selected_date", "selected_time")
    return _storable(picked or next(filter(None, map(element.get, others)), "")).strip()


def _storable(text: str | None) -> str:
    """PostgreSQL refuses NUL, and UTF-8 has no lone surrogates."""
    return _UNSTORABLE.sub(" ", text or "")
