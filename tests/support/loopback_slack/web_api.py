"""The Web API methods that Munshi calls, each with the scope and the checks that Slack applies."""

import json
import time
from collections.abc import Callable

from tests.support.loopback_slack.block_rules import Json, faults, view_faults
from tests.support.loopback_slack.workspace import (
    APP_TOKEN,
    BOT_ID,
    BOT_TOKEN,
    BOT_USER,
    TEAM,
    Channel,
    File,
    Posted,
    SlackError,
    Workspace,
)

_SCOPE_PREFIX = {"channel": "channels", "group": "groups", "im": "im", "mpim": "mpim"}
_TRIGGER_SECONDS = 3


class WebApi:
    def __init__(self, workspace: Workspace, url: str, socket_url: str) -> None:
        self._space = workspace
        self._url = url
        self.socket_url = socket_url
        self.scopes_used: set[str] = set()
        self.bad_blocks: list[str] = []
        self._methods: dict[str, tuple[str | None, Callable[[Json], Json]]] = {
            "agents.sessions.setStatus": ("assistant:write", self._set_status),
            "assistant.threads.setSuggestedPrompts": ("assistant:write", self._set_prompts),
            "chat.postEphemeral": ("chat:write", self._post_ephemeral),
            "apps.connections.open": (None, lambda _: {"url": self.socket_url}),
            "auth.test": (None, lambda _: {"user_id": BOT_USER, "bot_id": BOT_ID, "team_id": TEAM}),
            "chat.postMessage": ("chat:write", self._post_message),
            "chat.update": ("chat:write", self._update),
            "conversations.history": (None, self._history),
            "conversations.info": (None, self._conversation),
            "conversations.open": ("im:write", self._open_conversation),
            "conversations.replies": (None, self._history),
            "files.completeUploadExternal": ("files:write", self._complete_upload),
            "files.getUploadURLExternal": ("files:write", self._begin_upload),
            "files.info": ("files:read", lambda a: {"file": self.describe(a["file"])}),
            "usergroups.users.list": ("usergroups:read", self._members),
            "users.info": ("users:read", self._user),
            "views.open": (None, self._open_view),
            "views.publish": (None, self._publish_view),
        }

    def call(self, method: str, token: str, arguments: Json) -> Json:
        if method not in self._methods:
            raise SlackError("unknown_method")
        if token != (APP_TOKEN if method == "apps.connections.open" else BOT_TOKEN):
            raise SlackError("invalid_auth")
        scope, run = self._methods[method]
        if scope:
            self.need(scope)
        try:
            return {"ok": True} | run(arguments)
        except KeyError:
            raise SlackError("invalid_arguments") from None

    def respond(self, key: str, body: Json) -> None:
        hook = self._space.response_urls[key]
        if hook.expires < time.monotonic():
            raise SlackError("expired_url")
        if hook.posts_left == 0:
            raise SlackError("used_url")
        hook.posts_left -= 1
        self._check_message(body)
        if body.get("replace_original") and hook.original:
            hook.original.rewrite(body.get("text", ""), body.get("blocks", []))
            return
        only_for = None if body.get("response_type") == "in_channel" else hook.user
        thread = None if only_for else body.get("thread_ts")  # it needs `in_channel`
        placed = body | {"thread_ts": thread}
        hook.posted.append(self._space.post(hook.channel, placed, only_for=only_for))

    def need(self, scope: str) -> None:
        if scope not in self._space.scopes:
            raise SlackError("missing_scope")
        self.scopes_used.add(scope)

    def describe(self, file_id: str) -> Json:
        file = self._space.files[file_id]
        url = f"{self._url}/files/{file.id}"
        return {"id": file.id, "name": file.name, "size": len(file.content), "url_private": url}

    def _check_message(self, body: Json) -> None:
        if not body.get("text"):  # Slack would take it, but a screen reader would have nothing
            raise SlackError("no_text")
        if found := faults(body.get("blocks") or []):
            self.bad_blocks += found
            too_long = "msg_blocks_too_long" in found
            raise SlackError("msg_blocks_too_long" if too_long else "invalid_blocks")

    def _visible(self, name: str) -> Channel:
        if name in self._space.users:
            return self._space.direct_channel(name)
        channel = self._space.channels.get(name)
        if channel is None or not (channel.member or channel.type == "channel"):
            raise SlackError("channel_not_found")
        return channel

    def _joined(self, name: str) -> Channel:
        if not (channel := self._visible(name)).member:
            raise SlackError("not_in_channel")
        return channel

    def _post_message(self, arguments: Json) -> Json:
        channel = self._joined(arguments["channel"])
        self._check_message(arguments)
        return {"channel": channel.id, "ts": self._space.post(channel.id, arguments).ts}

    def _post_ephemeral(self, arguments: Json) -> Json:
        channel = self._joined(arguments["channel"])
        self._check_message(arguments)
        thread = arguments.get("thread_ts")
        if thread and not any(m.thread for m in self._space.threads[channel.id, thread]):
            self.bad_blocks.append("nobody sees an ephemeral reply in a thread without replies")
        return {
            "message_ts": self._space.post(channel.id, arguments, only_for=arguments["user"]).ts
        }

    def _set_status(self, arguments: Json) -> Json:
        if arguments["status"] not in ("processing", "active", "suspended", "closed"):
            raise SlackError("invalid_arguments")
        thread = (self._joined(arguments["channel_id"]).id, arguments["thread_ts"])
        self._space.statuses[thread].append(arguments["status"])
        return {}

    def _set_prompts(self, arguments: Json) -> Json:
        prompts = arguments["prompts"]
        if not 1 <= len(prompts) <= 4 or not all(p["title"] and p["message"] for p in prompts):
            raise SlackError("invalid_arguments")
        self._space.prompts[self._joined(arguments["channel_id"]).id] = prompts
        return {}

    def _update(self, arguments: Json) -> Json:
        message = self._space.posted.get(arguments["ts"])
        if message is None or message.only_for or message.channel != arguments["channel"]:
            raise SlackError("message_not_found")
        self._check_message(arguments)
        if len(arguments["text"].encode()) > 4000:
            raise SlackError("msg_too_long")
        message.rewrite(arguments["text"], arguments.get("blocks", message.blocks))
        return {"channel": message.channel, "ts": message.ts}

    def _history(self, arguments: Json) -> Json:
        channel = self._joined(arguments["channel"])
        self.need(f"{_SCOPE_PREFIX[channel.type]}:history")
        found: list[Posted] = [
            message
            for message in self._space.posted.values()
            if (message.channel, message.thread) == (channel.id, arguments.get("ts"))
            and message.ts > arguments.get("oldest", "")
            and not message.only_for
        ]
        shown = [{"ts": m.ts, "text": m.text, "blocks": m.blocks, "bot_id": BOT_ID} for m in found]
        return {"messages": shown}

    def _conversation(self, arguments: Json) -> Json:
        channel = self._visible(arguments["channel"])
        self.need(f"{_SCOPE_PREFIX[channel.type]}:read")
        return {"channel": {"id": channel.id, "is_ext_shared": channel.external}}

    def _open_conversation(self, arguments: Json) -> Json:
        return {"channel": {"id": self._visible(arguments["users"]).id}}

    def _begin_upload(self, arguments: Json) -> Json:
        file = File(self._space.new_id("F"), arguments["filename"])
        self._space.files[file.id] = file
        return {"file_id": file.id, "upload_url": f"{self._url}/upload/{file.id}"}

    def _complete_upload(self, arguments: Json) -> Json:
        if arguments["channel_id"] in self._space.users:
            raise SlackError("invalid_arguments")
        channel = self._joined(arguments["channel_id"])
        files = [self._space.files[each["id"]] for each in json.loads(arguments["files"])]
        for file in files:
            file.channel, file.thread = channel.id, arguments.get("thread_ts")
        self._space.uploads += files
        return {"files": [self.describe(file.id) for file in files]}

    def _members(self, arguments: Json) -> Json:
        if arguments["usergroup"] not in self._space.groups:
            raise SlackError("no_such_subteam")
        return {"users": self._space.groups[arguments["usergroup"]]}

    def _user(self, arguments: Json) -> Json:
        if arguments["user"] not in self._space.users:
            raise SlackError("user_not_found")
        return {"user": self._space.users[arguments["user"]]}

    def _open_view(self, arguments: Json) -> Json:
        if arguments["trigger_id"] not in self._space.triggers:
            raise SlackError("exchanged_trigger_id")
        user, issued = self._space.triggers.pop(arguments["trigger_id"])
        if time.monotonic() - issued > _TRIGGER_SECONDS:
            raise SlackError("expired_trigger_id")
        self._space.modals[user] = self._checked(arguments["view"], "modal")
        return {"view": self._space.modals[user]}

    def _publish_view(self, arguments: Json) -> Json:
        self._space.homes[arguments["user_id"]] = self._checked(arguments["view"], "home")
        return {}

    def _checked(self, view: Json, kind: str) -> Json:
        if found := view_faults(view) if view.get("type") == kind else [f"not a {kind}"]:
            self.bad_blocks += found
            raise SlackError("invalid_arguments")
        return view | {"id": self._space.new_id("V")}
