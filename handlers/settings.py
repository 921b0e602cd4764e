"""The Slack app's tokens, who may use what, and its limits."""

import re
from typing import Annotated, Literal

from pydantic import AfterValidator, BeforeValidator, Field, SecretStr
from pydantic_settings import NoDecode

from core.query import Area
from core.settings import Settings

Permission = Area | Literal["admin"]
API_USER = "api"
"""Whoever holds the HTTP API's token, in the audit log and in MUNSHI_ACCESS_ACCOUNTS."""
_SLACK_ID = re.compile(r"[UWSCGD][A-Z0-9_]+")


def _ids(value: object, also: str | None = None) -> object:
    if not isinstance(value, str):
        return value
    ids = value.replace(",", " ").split()
    if not ids or not all(each == also or _SLACK_ID.fullmatch(each) for each in ids):
        raise ValueError("give Slack ids of users (U…), groups (S…) or channels (C…), not names")
    return ids


def _base_url(url: str) -> str:
    if not re.match(r"https?://[^/\s]+", url):
        raise ValueError("give an address such as https://slack.com/api/")
    return url.rstrip("/") + "/"


Ids = Annotated[frozenset[str], NoDecode, BeforeValidator(_ids)]
IdsOrApi = Annotated[frozenset[str], NoDecode, BeforeValidator(lambda v: _ids(v, also=API_USER))]


class SlackSettings(Settings):
    bot_token: SecretStr | None = Field(default=None, validation_alias="SLACK_BOT_TOKEN")
    app_token: SecretStr | None = Field(default=None, validation_alias="SLACK_APP_TOKEN")
    signing_secret: SecretStr | None = Field(default=None, validation_alias="SLACK_SIGNING_SECRET")
    slack_api_url: Annotated[str, AfterValidator(_base_url)] = "https://slack.com/api/"

    access_loans: Ids = frozenset()
    access_accounts: IdsOrApi = frozenset()
    access_credit: Ids = frozenset()
    access_law: Ids = frozenset()
    access_admin: Ids = frozenset()
    allow_guests: bool = False
    allow_external: bool = False

    rate_limit: int = Field(default=1000, ge=1)
    """Requests from one person in a minute."""
    queue_limit: int = Field(default=500, ge=1)
    """Requests waiting for one pool of workers."""
    retention_days: int = Field(default=365, ge=1, le=36_500)
    decision_retention_days: int | None = Field(default=None, ge=1, le=36_500)
    """Unset, credit decisions are kept for good."""

    def listed(self, permission: Permission) -> frozenset[str]:
        ids: frozenset[str] = getattr(self, f"access_{permission}")
        return ids
