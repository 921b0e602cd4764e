"""A person in the loopback Slack. What they do reaches the app as Slack would send it."""

import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from blocks.notices import UNDER_WAY
from tests.support.loopback_slack.block_rules import Json, walk
from tests.support.loopback_slack.server import LoopbackSlack
from tests.support.loopback_slack.workspace import BOT_USER, TEAM, File, Posted, ResponseUrl

Envelope = tuple[str, Json]
_EVENTS = {
    "im": "message.im",
    "mpim": "message.mpim",
    "group": "message.groups",
    "channel": "message.channels",
}


@dataclass
class Sent:
    slack: LoopbackSlack
    envelopes: list[Envelope]
    channel: str = ""
    event: Json = field(default_factory=dict)
    hook: ResponseUrl | None = None
    at: float = 0.0
    ack: Json = field(default_factory=dict)
    ack_seconds: float = 0.0
    """Of the slowest of its envelopes."""

    @property
    def ts(self) -> str:
        return str(self.event["ts"])

    @property
    def replies(self) -> list[Posted]:
        """Everything that the bot has posted or rewritten since, anywhere."""
        with self.slack.changed:
            return [m for m in self.slack.posted.values() if m.changed_at >= self.at]

    @property
    def reply(self) -> Posted:
        if len(replies := self.replies) != 1:
            raise AssertionError(f"Expected one reply, not {[m.text for m in replies]}")
        return replies[0]

    def answers(self) -> list[Posted]:
        """The finished replies to this message or command, however many others are in flight."""
        if self.hook:
            found = self.hook.posted
        else:
            found = self.slack.threads[self.channel, self.event.get("thread_ts", self.ts)]
        return [m for m in found if m.changed_at >= self.at and m.text != UNDER_WAY.text]

    def wait(self, timeout: float = 60) -> Posted:
        self.slack.wait_until(self.answers, timeout)
        return self.answers()[0]

    def deliver(self, retry: int = 0) -> "Sent":
        self.at = self.at or time.monotonic()
        for kind, payload in self.envelopes:
            started = time.monotonic()
            self.ack = self.slack.transport.send(kind, payload, retry)
            self.ack_seconds = max(self.ack_seconds, time.monotonic() - started)
        self.slack.settle()
        return self


class Member:
    def __init__(self, slack: LoopbackSlack, **profile: object) -> None:
        """`profile` goes into users.info: is_restricted, is_admin, team_id, tz and so on."""
        self.slack = slack
        self.id = slack.new_id("U")
        self.profile: Json = {"id": self.id, "team_id": TEAM, "tz": "Asia/Kolkata"} | profile
        slack.users[self.id] = self.profile
        self.dm = slack.direct_channel(self.id).id

    @property
    def modal(self) -> Json | None:
        return self.slack.modals.get(self.id)

    @property
    def home(self) -> Json:
        return self.slack.homes[self.id]

    def say(
        self,
        text: str,
        channel: str | None = None,
        *,
        thread: str | None = None,
        mention: bool = False,
        files: Mapping[str, bytes] | None = None,
        described: Sequence[Json] = (),
        table: Sequence[Sequence[str]] = (),
        **extra: object,
    ) -> Sent:
        """By default in a direct message. `described` files and `extra` go in as they are."""
        channel = channel or self.dm
        event: Json = {
            "type": "message",
            "user": self.id,
            "team": self.profile["team_id"],
            "text": f"<@{BOT_USER}> {_escaped(text)}" if mention else _escaped(text),
            "ts": self.slack.new_ts(),
        }
        if thread:
            event["thread_ts"] = thread
        if shared := [*described, *(self.attach(*each) for each in (files or {}).items())]:
            event |= {"subtype": "file_share", "files": shared}
        if table:
            pasted = {"type": "table", "rows": [list(map(_cell, row)) for row in table]}
            event["attachments"] = [{"fallback": "[no preview available]", "blocks": [pasted]}]
        event |= extra
        envelopes = self._message_events(event, channel)
        if mention and not channel.startswith("D"):
            bare = {k: v for k, v in event.items() if k not in ("files", "attachments", "subtype")}
            envelopes[:0] = self._event("app_mention", bare | {"type": "app_mention"}, channel)
        return Sent(self.slack, envelopes, channel, event).deliver()

    def edit(self, sent: Sent, text: str, *, mention: bool = False) -> Sent:
        ts, before = self.slack.new_ts(), sent.event
        text = f"<@{BOT_USER}> {_escaped(text)}" if mention else _escaped(text)
        after = before | {"text": text, "edited": {"user": self.id, "ts": ts}}
        event = {"type": "message", "subtype": "message_changed", "ts": ts}
        envelopes = self._message_events(
            event | {"message": after, "previous_message": before}, sent.channel
        )
        if mention:
            envelopes += self._event("app_mention", after | {"type": "app_mention"}, sent.channel)
        return Sent(self.slack, envelopes, sent.channel, after).deliver()

    def attach(self, name: str, content: bytes) -> Json:
        file = File(self.slack.new_id("F"), name, content)
        self.slack.files[file.id] = file
        return self.slack.api.describe(file.id)

    def command(self, line: str, channel: str | None = None) -> Sent:
        name, _, text = line.partition(" ")
        if name not in self.slack.commands:
            raise ValueError(f"{name} is not in the manifest.")
        self.slack.api.need("commands")
        hook = ResponseUrl(channel or self.dm, self.id)
        payload = {"command": name, "text": _escaped(text), "user_id": self.id, "team_id": TEAM}
        payload |= {"channel_id": hook.channel, **self._handles(hook)}
        return Sent(self.slack, [("slash_commands", payload)], hook.channel, hook=hook).deliver()

    def click(self, on: Posted | Json, label: str) -> Sent:
        """Press the button, or choose the option, with this label in a message or a view."""
        for node in walk(on.blocks if isinstance(on, Posted) else on["blocks"]):
            if node.get("type") == "button" and node["text"]["text"] == label:
                return self.act(on, node)
            for option in node.get("options", ()):
                if option["text"]["text"] == label:
                    return self.act(on, node | {"selected_option": option})
        raise LookupError(f"Nothing is labelled {label!r}.")

    def act(self, on: Posted | Json, element: Json) -> Sent:
        action = {"block_id": "b", "action_ts": self.slack.new_ts()} | element
        payload = self._interaction("block_actions") | {"actions": [action]}
        if not isinstance(on, Posted):
            payload |= {"container": {"type": "view"}, "view": on, **self._handles(None)}
            return Sent(self.slack, [("interactive", payload)]).deliver()
        container = {"type": "message", "message_ts": on.ts, "is_ephemeral": bool(on.only_for)}
        container |= {"thread_ts": on.thread} if on.thread else {}
        payload |= {"container": container, "channel": {"id": on.channel}}
        payload |= self._handles(ResponseUrl(on.channel, self.id, on))
        if not on.only_for:
            payload["message"] = {"ts": on.ts} | ({"thread_ts": on.thread} if on.thread else {})
        return Sent(self.slack, [("interactive", payload)], on.channel).deliver()

    def submit(self, values: Mapping[str, str], view: Json | None = None) -> Sent:
        """Fill the open modal's inputs, by block id. The others keep their initial values."""
        view = view or self.slack.modals[self.id]
        inputs = {b["block_id"]: b for b in view["blocks"] if b["type"] == "input"}
        if unknown := values.keys() - inputs.keys():
            raise LookupError(f"The form has no input {unknown}.")
        state = {name: _filled(block, values.get(name)) for name, block in inputs.items()}
        payload = self._interaction("view_submission") | self._handles(None)
        payload["view"] = view | {"state": {"values": state}}
        sent = Sent(self.slack, [("interactive", payload)]).deliver()
        if stray := sent.ack.get("errors", {}).keys() - inputs.keys():
            raise AssertionError(f"Slack cannot show errors at {stray}, which are not inputs.")
        if not sent.ack and self.modal is view:
            del self.slack.modals[self.id]
        return sent

    def open_app(self, tab: str = "home") -> Sent:
        event = {"type": "app_home_opened", "user": self.id, "tab": tab}
        return Sent(self.slack, self._event("app_home_opened", event, self.dm)).deliver()

    def _message_events(self, event: Json, channel: str) -> list[Envelope]:
        kind = self.slack.channels[channel].type
        return self._event(_EVENTS[kind], event | {"channel_type": kind}, channel)

    def _event(self, subscription: str, event: Json, channel: str) -> list[Envelope]:
        where = self.slack.channels[channel]
        if subscription not in self.slack.events or not where.member:
            return []
        payload = {
            "type": "event_callback",
            "team_id": TEAM,
            "event_id": self.slack.new_id("Ev"),
            "is_ext_shared_channel": where.external,
            "event": event | {"channel": channel},
        }
        return [("events_api", payload)]

    def _interaction(self, kind: str) -> Json:
        user = {"id": self.id, "team_id": self.profile["team_id"]}
        return {"type": kind, "team": {"id": TEAM}, "user": user}

    def _handles(self, hook: ResponseUrl | None) -> dict[str, str]:
        key = self.slack.new_id("H")
        self.slack.triggers[key] = (self.id, time.monotonic())
        if hook is None:
            return {"trigger_id": key}
        self.slack.response_urls[key] = hook
        return {"trigger_id": key, "response_url": f"{self.slack.url}/respond/{key}"}


def _escaped(text: str) -> str:
    return text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")


def _cell(text: str) -> Json | None:
    if not text or text.isdecimal():
        return {"type": "raw_number", "value": int(text), "text": text} if text else None
    section = {"type": "rich_text_section", "elements": [{"type": "text", "text": text}]}
    return {"type": "rich_text", "elements": [section]}


def _filled(block: Json, value: str | None) -> Json:
    element = block["element"]
    if "options" in element:
        by_value = {option["value"]: option for option in element["options"]}
        key, held = "selected_option", by_value[value] if value else element.get("initial_option")
    else:
        key, held = "value", element.get("initial_value") if value is None else value or None
    if not (held or block.get("optional")):
        raise ValueError(f"Slack would not submit the form without {block['block_id']}.")
    return {element.get("action_id", "a"): {"type": element["type"], key: held}}
