"""A message, command, click or form from Slack, in the form that the inbox stores."""

import re
from typing import Any, Literal

from core.value import Value

Delivery = Literal["thread", "private", "direct"]
"""Where replies go: the conversation, the `response_url`, or the person's direct messages."""

_BRACKETED = re.compile(r"<([^<>|]*)(?:\|([^<>]*))?>")


class SharedFile(Value):
    id: str
    name: str = ""
    size: int = 0
    url: str = ""


class Request(Value):
    format: Literal[1] = 1
    id: str
    """The same for every delivery of one request."""
    kind: Literal["message", "command", "action", "form", "event", "schedule"]
    name: str = ""
    """The command, action id, callback id or event type."""
    user: str
    team: str | None = None
    """The sender's workspace, when the payload names it."""
    conversation: str = ""
    """Where it was asked. Empty on the Home tab."""
    external: bool | None = None
    """Whether other organisations are in the conversation, when the payload says."""
    delivery: Delivery = "thread"
    thread: str | None = None
    message: str | None = None
    """The `ts` of the message that asked."""
    addressed: bool = True
    edited: bool = False
    attached: bool = False
    """The message has files or a pasted table."""
    awaits_twin: bool = False
    """It came as an `app_mention`, which may lack the attachments of its `message` twin."""
    in_thread: bool = False
    """The clicked message is a reply in a thread."""
    text: str = ""
    """As Slack sent it, without the bot's mention. A pasted table follows, row by row."""
    value: str = ""
    """Of the button or the chosen option, or a form's `private_metadata`."""
    fields: dict[str, str] = {}
    """A form's filled inputs, by block id."""
    files: tuple[SharedFile, ...] = ()
    response_url: str | None = None
    trigger_id: str | None = None

    @property
    def words(self) -> str:
        return as_typed(self.text)

    @property
    def in_direct_message(self) -> bool:
        return self.conversation.startswith("D")

    @property
    def seen_by_others(self) -> bool:
        return self.delivery == "thread" and not self.in_direct_message


def with_origin(view: dict[str, Any], conversation: str) -> dict[str, Any]:
    """A submission does not say where its form was opened, so the form carries that."""
    return view | {"private_metadata": f"{conversation} {view.get('private_metadata', '')}"}


def as_typed(text: str) -> str:
    """Undo Slack's markup: brackets first, then entities, and `&amp;` last of all."""
    text = _BRACKETED.sub(_unwrapped, text)
    return text.replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&")


def _unwrapped(match: re.Match[str]) -> str:
    target, label = match.groups()
    if target.startswith(("@", "#", "!")):
        return target[0].replace("!", "@") + (label or target[1:]).lstrip("@")
    return label or target if re.match(r"[a-z]+:", target) else match[0]
