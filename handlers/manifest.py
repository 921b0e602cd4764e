"""The app's manifest, and the scopes in it that an installation lacks."""

from pathlib import Path
from typing import Any

import yaml
from slack_sdk import WebClient

OPTIONAL_SCOPES = {
    "assistant:write": "the agent pane's prompts and status",
    "mpim:history": "group direct messages",
    "mpim:read": "group direct messages",
}
"""Everything else works without these, as in an app made from the first release's manifest."""
_HERE = Path(__file__).parent


def manifest() -> dict[str, Any]:
    """A wheel carries it beside this module. A checkout has it at the top."""
    packaged = _HERE / "manifest.yml"
    path = packaged if packaged.exists() else _HERE.parent / "manifest.yml"
    loaded: dict[str, Any] = yaml.safe_load(path.read_text(encoding="utf-8"))
    return loaded


def scopes() -> frozenset[str]:
    return frozenset(manifest()["oauth_config"]["scopes"]["bot"])


def missing_scopes(client: WebClient) -> list[str] | None:
    """Those that the token lacks, or None if Slack does not list what it was granted."""
    headers = {name.lower(): value for name, value in client.auth_test().headers.items()}
    if "x-oauth-scopes" not in headers:
        return None
    return sorted(scopes() - set(str(headers["x-oauth-scopes"]).replace(",", " ").split()))
