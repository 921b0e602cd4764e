"""Sends a request's replies exactly once, as plain text if Slack rejects the blocks."""

import logging
import secrets
import threading
from collections.abc import Callable
from contextlib import suppress
from typing import Any, Protocol, TypeVar

from blocks import notices
from blocks.message import Message
from handlers.delivery.client import (
    RETRY_SECONDS,
    Abandoned,
    Rejected,
    SlackClient,
    SlackUnavailable,
)
from handlers.delivery.directory import Directory
from handlers.delivery.response_url import RESPONSE_RETRY_SECONDS, respond
from handlers.request import Delivery, Request

log = logging.getLogger(__name__)
T = TypeVar("T")
Content = dict[str, Any]

NOT_A_MEMBER = ("not_in_channel", "channel_not_found")
_MARK = "reply:"


class Receipts(Protocol):
    """Where the progress of a reply is kept, for whoever resumes the work after a crash."""

    def sending(self) -> None:
        """Raises Abandoned if somebody already has."""

    def sent(self, ts: str) -> None: ...


class Reply:
    """The first message takes the place of the "under way" notice. Later ones follow it."""

    def __init__(
        self,
        request: Request,
        web: SlackClient,
        directory: Directory,
        receipts: Receipts | None = None,
    ) -> None:
        self._request = request
        self._web = web
        self._directory = directory
        self._receipts = receipts
        self._lock = threading.Lock()
        self._channel: str | None = None
        self._posts = 0
        self._unsure = False
        self._waiting = False
        self._status_shown = False
        self._closed = False
        self.delivery: Delivery = request.delivery
        self.ts: str | None = None
        """Of the first message, once it is in the conversation."""
        self.answered = False

    def resume(self, ts: str | None, *, unsure: bool = False) -> None:
        """Carry on from an earlier reply. `unsure`: one may have been sent and not noted."""
        self.ts, self._unsure = ts, unsure

    @property
    def channel(self) -> str:
        if self.delivery != "direct":
            return self._request.conversation
        self._channel = self._channel or self._directory.direct_messages(self._request.user)
        return self._channel

    @property
    def thread(self) -> str | None:
        return self._request.thread if self.delivery == "thread" else None

    @property
    def left_waiting(self) -> bool:
        return self._waiting and not self.answered

    def under_way(self) -> None:
        """Show that work goes on, unless it is a command's: its replies cannot be replaced."""
        with self._lock, suppress(Rejected, SlackUnavailable, Abandoned):
            if self.answered or self._closed or self.ts:
                return
            if self.delivery == "private" and self._request.kind != "action":
                return
            self._begin()
            if self._in_agent_pane:
                with suppress(Rejected):  # the app was installed without the pane
                    self._status_shown = True
                    self._set_status("processing", retry_for=0)
                    return
                self._status_shown = False
            if self.delivery == "private":
                self._respond(notices.UNDER_WAY, replace=True, retry_for=0)
            else:
                self.ts = self._post(notices.UNDER_WAY, retry_for=0)
            self._waiting = True
            if self.ts and self._receipts:
                self._receipts.sent(self.ts)

    def close(self) -> None:
        """Clear the agent pane's status, and stop a notice that is still queued."""
        with self._lock, suppress(Rejected, SlackUnavailable, Abandoned):
            self._closed = True
            if self._in_agent_pane and (self._status_shown or self._unsure):
                self._set_status("active", retry_for=30)

    @property
    def _in_agent_pane(self) -> bool:
        return (
            self._request.kind == "message"
            and self._request.in_direct_message
            and bool(self.thread)
        )

    def _set_status(self, status: str, *, retry_for: float) -> None:
        where = {"channel_id": self.channel, "thread_ts": self.thread}
        self._web.call("agents.sessions.setStatus", retry_for=retry_for, status=status, **where)

    def send(self, message: Message) -> str | None:
        """Returns the message's `ts`, which a private one lacks."""
        with self._lock:
            self._begin()
            ts = self._deliver(message)
            self.ts = self.ts if self.answered else ts
            self.answered = True
            self._posts += 1
            return ts

    def aside(self, message: Message) -> None:
        """For the asker alone where Slack allows that, unless a notice is waiting to be filled."""
        if self._request.response_url and self.delivery == "thread":
            with self._lock, suppress(Rejected, SlackUnavailable):
                if self.answered or not self.ts:
                    self._begin()
                    self._post_ephemeral(message)
                    self.answered = True
                    return
        self.send(message)

    def _post_ephemeral(self, message: Message) -> None:
        """A private post to a response URL lands outside the thread, so that comes second."""

        def send(content: Content) -> None:
            where = {"channel": self.channel, "thread_ts": self.thread, "user": self._request.user}
            self._web.call(
                "chat.postEphemeral", retry_for=RESPONSE_RETRY_SECONDS, **where, **content
            )

        if self._request.in_thread:
            with suppress(Rejected, SlackUnavailable):
                return _with_fallback(message, send)
        self._respond(message, replace=False)

    def replace_clicked(self, message: Message) -> None:
        if not self._request.response_url:
            self.send(message)
            return
        with self._lock:
            self._respond(message, replace=True)
            self.answered = self.answered or self.delivery == "private"

    def upload(self, filename: str, content: bytes | str) -> None:
        """Slack has no private files, so those go to the asker's direct messages."""
        private = self.delivery == "private"
        channel = self._directory.direct_messages(self._request.user) if private else self.channel
        self._web.call(
            "files_upload_v2",
            retry_for=30,
            channel=channel,
            thread_ts=self.thread,
            filename=filename,
            title=filename,
            content=content,
        )

    def _begin(self) -> None:
        if self._receipts:
            self._receipts.sending()

    def _deliver(self, message: Message) -> str | None:
        if self.delivery == "private":
            try:
                replace = not self.answered and (self._waiting or self._unsure)
                self._respond(message, replace=replace)
                return None
            except (Rejected, SlackUnavailable):  # used up, or over thirty minutes old
                self.delivery = "direct"
        if self.ts and not self.answered:
            with suppress(Rejected):  # it may have been deleted, or be too old to edit
                return self._update(self.ts, message)
        try:
            return self._post(message)
        except Rejected as error:
            if error.code not in NOT_A_MEMBER or not self._request.response_url:
                raise
        self._respond(message, replace=False)
        return None

    def _update(self, ts: str, message: Message) -> str:
        def send(content: Content) -> None:
            # Without an empty list, Slack would keep the old blocks beside the new text.
            content = {"blocks": []} | self._marked(content)
            self._web.call("chat.update", channel=self.channel, ts=ts, **content)

        _with_fallback(message, send)
        return ts

    def _post(self, message: Message, *, retry_for: float = RETRY_SECONDS) -> str:
        def attempt(content: Content) -> str:
            if self._unsure and (found := self._find(message)):
                return self._update(found, message)
            try:
                posted = self._web.once(
                    "chat.postMessage",
                    channel=self.channel,
                    thread_ts=self.thread,
                    unfurl_links=False,
                    unfurl_media=False,
                    **self._marked(content),
                )
            except SlackUnavailable as away:
                self._unsure = self._unsure or away.retry_after is None
                raise
            self._channel = posted.get("channel")
            return str(posted.get("ts", ""))

        return _with_fallback(
            message, lambda content: self._web.retry(lambda: attempt(content), retry_for=retry_for)
        )

    @property
    def _mark(self) -> str:
        return f"{_MARK}{self._request.id}:{self._posts}:"

    def _marked(self, content: Content) -> Content:
        """The first block's id tells `_find` whose reply it is. Slack wants it new each time."""
        if not (blocks := content.get("blocks")):
            return content
        first = {"block_id": self._mark + secrets.token_hex(3)} | blocks[0]
        return content | {"blocks": [first, *blocks[1:]]}

    def _find(self, message: Message) -> str | None:
        """A post that failed, or whose sender was killed, may still have arrived."""
        method = "conversations.replies" if self.thread else "conversations.history"
        within = {"ts": self.thread, "oldest": self._request.message} if self.thread else {}
        try:
            found = self._web.call(method, retry_for=3, channel=self.channel, limit=200, **within)
        except (Rejected, SlackUnavailable):
            return None  # a second answer is a smaller harm than none
        texts = (message.text, message.fallback) if self._request.message else ()
        for each in found.get("messages", ()):
            mark = (each.get("blocks") or [{}])[0].get("block_id", "")
            unmarked = each.get("bot_id") and not mark.startswith(_MARK)  # sent as plain text
            if mark.startswith(self._mark) or (unmarked and each.get("text") in texts):
                return str(each["ts"])
        return None

    def _respond(
        self, message: Message, *, replace: bool, retry_for: float = RESPONSE_RETRY_SECONDS
    ) -> None:
        options: Content = {"replace_original": replace}
        if not replace or self.delivery == "private":
            options["response_type"] = "ephemeral"
        respond(self._web, self._request, message, options, retry_for=retry_for)


def _with_fallback(message: Message, send: Callable[[Content], T]) -> T:
    try:
        return send({"text": message.text, "blocks": message.blocks})
    except Rejected as error:
        if not any(word in error.code for word in ("block", "too_long", "invalid_arguments")):
            raise
        log.warning("blocks_refused", extra={"code": error.code})
    return send({"text": message.fallback})
