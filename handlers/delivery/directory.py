"""What Slack knows about people, groups and conversations, remembered for a minute."""

import logging
import threading
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeVar

from cachetools import TTLCache

from core.errors import InputError
from handlers.delivery.client import Rejected, SlackClient, SlackUnavailable

log = logging.getLogger(__name__)
T = TypeVar("T")

FRESH_SECONDS = 60
FALLBACK_SECONDS = 3600
"""How long the last answer serves while Slack gives none."""
_LOOKUP_RETRY_SECONDS = 5.0
_KEPT = 5000


@dataclass(frozen=True)
class Identity:
    """The bot's own ids, from `auth.test`."""

    user: str
    bot: str | None
    team: str | None
    enterprise: str | None


@dataclass(frozen=True)
class Person:
    id: str
    guest: bool = False
    outsider: bool = False
    admin: bool = False
    deactivated: bool = False
    tz: str = "UTC"


class Directory:
    """Every lookup gives None when Slack cannot say. The caller decides what that means."""

    def __init__(self, web: SlackClient) -> None:
        self._web = web
        self._lock = threading.Lock()
        self._fresh: TTLCache[tuple[str, str], Any] = TTLCache(_KEPT, FRESH_SECONDS)
        self._last: TTLCache[tuple[str, str], Any] = TTLCache(_KEPT, FALLBACK_SECONDS)
        self._failed: TTLCache[tuple[str, str], bool] = TTLCache(_KEPT, _LOOKUP_RETRY_SECONDS)
        try:
            me = web.call("auth.test", retry_for=20)
        except Rejected as error:
            raise InputError(f"Slack refused SLACK_BOT_TOKEN ({error.code}).") from None
        self.me = Identity(
            me["user_id"], me.get("bot_id"), me.get("team_id"), me.get("enterprise_id")
        )

    def person(self, user: str) -> Person | None:
        def read(reply: dict[str, Any]) -> Person:
            found = reply.get("user") or {}
            enterprise = (found.get("enterprise_user") or {}).get("enterprise_id")
            colleague = found.get("team_id") in (None, self.me.team) or (
                enterprise is not None and enterprise == self.me.enterprise
            )
            return Person(
                id=user,
                guest=bool(found.get("is_restricted") or found.get("is_ultra_restricted")),
                outsider=bool(found.get("is_stranger")) or not colleague,
                admin=bool(found.get("is_admin") or found.get("is_owner")),
                deactivated=bool(found.get("deleted")),
                tz=found.get("tz") or "UTC",
            )

        return self._look_up("users.info", "user", user, read)

    def is_external(self, conversation: str) -> bool | None:
        def read(reply: dict[str, Any]) -> bool:
            found = reply.get("channel") or {}
            return bool(found.get("is_ext_shared") or found.get("is_pending_ext_shared"))

        return self._look_up("conversations.info", "channel", conversation, read)

    def note_external(self, conversation: str, *, external: bool) -> None:
        """Cache an event's Slack Connect flag, because a click's payload has none."""
        key = ("conversations.info", conversation)
        with self._lock:
            if external:
                self._fresh[key] = True
            self._last[key] = self._fresh.get(key, external)

    def members(self, group: str) -> frozenset[str] | None:
        return self._look_up(
            "usergroups.users.list", "usergroup", group, lambda r: frozenset(r.get("users", ()))
        )

    def direct_messages(self, user: str) -> str:
        """The id of the user's DM with the bot, or else their user id, which Slack also takes."""
        opened = self._look_up(
            "conversations.open", "users", user, lambda r: (r.get("channel") or {}).get("id")
        )
        return opened or user

    def _look_up(
        self, method: str, argument: str, subject: str, read: Callable[[dict[str, Any]], T]
    ) -> T | None:
        key = (method, subject)
        with self._lock:
            fresh: T | None = self._fresh.get(key)
            last: T | None = self._last.get(key)
            failed_just_now = key in self._failed
        if fresh is not None:
            return fresh
        if failed_just_now:  # one request checks several times, and must not wait each time
            return last
        try:
            retry_for = _LOOKUP_RETRY_SECONDS if last is None else 0
            found = read(self._web.call(method, retry_for=retry_for, **{argument: subject}))
        except (Rejected, SlackUnavailable) as error:
            log.info("lookup_failed", extra={"method": method, "why": str(error)})
            with self._lock:
                self._failed[key] = True
            return last
        with self._lock:
            self._fresh[key] = self._last[key] = found
        return found
