"""Checks for misspelt settings, and an account of who may see what."""

from bot.doctor.results import CheckResult, Findings
from bot.known_settings import unknown_settings
from handlers.access import NAMES
from handlers.settings import API_USER, Permission, SlackSettings

_KINDS = {"users": "UW", "groups": "S", "anyone in": "CGD"}


def check_setting_names() -> Findings:
    for unknown in unknown_settings():
        if unknown.about_access:
            fix = "Correct or remove it. Until then `munshi serve` will not start."
            yield CheckResult("fault", "Settings", str(unknown), fix)
        else:
            yield CheckResult("warning", "Settings", str(unknown), "Correct or remove it.")


def describe_access(settings: SlackSettings) -> Findings:
    for permission, name in NAMES.items():
        said = f"{name.capitalize()} (MUNSHI_ACCESS_{permission.upper()}): "
        yield CheckResult("ok", "Access", f"{said}{_who(settings, permission)}.")


def _who(settings: SlackSettings, permission: Permission) -> str:
    listed = sorted(settings.listed(permission))
    if listed:
        by_kind = {kind: [i for i in listed if i[0] in first] for kind, first in _KINDS.items()}
        who = [f"{kind} {', '.join(ids)}" for kind, ids in by_kind.items() if ids]
        who += ["the HTTP API"] if API_USER in listed else []
    elif permission == "admin":
        who = ["Slack's admins and owners"]
    else:
        who = ["every member of the workspace"]
        who += ["guests"] if settings.allow_guests else []
        who += ["other organisations"] if settings.allow_external and permission == "law" else []
    return "; ".join(who) + (", if they may see loan data" if permission == "accounts" else "")
