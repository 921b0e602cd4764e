"""What the loopback Slack holds: people, conversations, messages, views and files."""

import itertools
import threading
import time
from collections import defaultdict
from dataclasses import dataclass, field

from handlers.manifest import manifest
from tests.support.loopback_slack.block_rules import Json, text_of, walk

TEAM = "T0HOME"
BOT_USER = "U0MUNSHI"
BOT_ID = "B0MUNSHI"
BOT_TOKEN = "xoxb-loopback"
APP_TOKEN = "xapp-loopback"
SIGNING_SECRET = "loopback"

# Shared by all workspaces, so that two which serve one home never give out the same id.
_microseconds = itertools.count(time.time_ns() // 1000)


class SlackError(Exception):
    """Its one argument is Slack's error code."""


@dataclass
class Channel:
    id: str
    member: bool = True
    """Whether the bot has been invited."""
    private: bool = False
    external: bool = False
    group_dm: bool = False

    @property
    def type(self) -> str:
        if self.group_dm:
            return "mpim"
        return "im" if self.id.startswith("D") else "group" if self.private else "channel"


@dataclass
class Posted:
    """A message from the bot."""

    channel: str
    ts: str
    text: str
    blocks: list[Json]
    thread: str | None = None
    only_for: str | None = None
    """The one person who sees an ephemeral message."""
    changed_at: float = field(default_factory=time.monotonic)
    earlier: list[str] = field(default_factory=list)
    """The texts that it had before."""

    @property
    def words(self) -> str:
        return text_of(self.blocks) if self.blocks else self.text

    @property
    def labels(self) -> list[str]:
        return [node["text"]["text"] for node in walk(self.blocks) if node.get("type") == "button"]

    def rewrite(self, text: str, blocks: list[Json]) -> None:
        self.earlier.append(self.text)
        self.text, self.blocks, self.changed_at = text, blocks, time.monotonic()


@dataclass
class File:
    id: str
    name: str
    content: bytes = b""
    channel: str | None = None
    thread: str | None = None


@dataclass
class ResponseUrl:
    channel: str
    user: str
    original: Posted | None = None
    """What `replace_original` replaces: the clicked message. A command's URL ignores it."""
    posted: list[Posted] = field(default_factory=list)
    posts_left: int = 5
    expires: float = field(default_factory=lambda: time.monotonic() + 1800)


class Workspace:
    def __init__(self) -> None:
        app = manifest()
        self.scopes = set(app["oauth_config"]["scopes"]["bot"])
        self.events = set(app["settings"]["event_subscriptions"]["bot_events"])
        self.commands = {each["command"] for each in app["features"]["slash_commands"]}
        self.changed = threading.Condition()
        self.users: dict[str, Json] = {}
        self.groups: dict[str, list[str]] = {}
        self.channels: dict[str, Channel] = {}
        self.posted: dict[str, Posted] = {}
        """By `ts`, oldest first."""
        self.threads: dict[tuple[str, str], list[Posted]] = defaultdict(list)
        self.files: dict[str, File] = {}
        self.uploads: list[File] = []
        """The files that the bot has shared."""
        self.triggers: dict[str, tuple[str, float]] = {}
        self.response_urls: dict[str, ResponseUrl] = {}
        self.modals: dict[str, Json] = {}
        self.homes: dict[str, Json] = {}
        self.prompts: dict[str, list[Json]] = {}
        """The agent pane's suggested prompts, by conversation."""
        self.statuses: dict[tuple[str, str], list[str]] = defaultdict(list)
        """Each status that the agent pane has shown, by conversation and thread."""

    def install_first_release(self) -> None:
        """As installed from the manifest that had no agent pane and no group direct messages."""
        self.scopes -= {"assistant:write", "mpim:history", "mpim:read"}
        self.events -= {"message.mpim"}

    def new_id(self, prefix: str) -> str:
        return f"{prefix}{next(_microseconds):X}"

    def new_ts(self) -> str:
        seconds, fraction = divmod(next(_microseconds), 1_000_000)
        return f"{seconds}.{fraction:06d}"

    def direct_channel(self, user: str) -> Channel:
        name = f"D{user[1:]}"
        return self.channels.setdefault(name, Channel(name))

    def post(self, channel: str, body: Json, *, only_for: str | None = None) -> Posted:
        text, blocks = body.get("text") or "", body.get("blocks") or []
        message = Posted(channel, self.new_ts(), text, blocks, body.get("thread_ts"), only_for)
        self.posted[message.ts] = message
        self.threads[channel, message.thread or message.ts].append(message)
        return message
