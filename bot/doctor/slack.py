"""Checks of Slack's tokens, scopes and connection."""

from bot.doctor.results import CheckResult, Findings
from handlers.delivery.client import Rejected, SlackClient, SlackUnavailable
from handlers.intake.socket_mode import check_handshake
from handlers.manifest import OPTIONAL_SCOPES, missing_scopes
from handlers.settings import SlackSettings


def check_slack(settings: SlackSettings) -> Findings:
    if settings.bot_token is None:
        others = settings.app_token or settings.signing_secret
        fix = "Install the app from manifest.yml and set its bot token. `munshi chat` needs none."
        yield CheckResult(
            "fault" if others else "warning", "Slack", "SLACK_BOT_TOKEN is not set.", fix
        )
        return
    web = SlackClient(settings)
    try:
        yield from _bot_token(web)
        yield from _transport(web, settings)
    except SlackUnavailable as error:
        yield CheckResult(
            "fault", "Slack", str(error), "Check the network and MUNSHI_SLACK_API_URL."
        )


def _bot_token(web: SlackClient) -> Findings:
    try:
        web.call("auth.test", retry_for=3)
    except Rejected as error:
        fix = "Copy the Bot User OAuth Token (xoxb-…) from the app's OAuth & Permissions page."
        yield CheckResult("fault", "Slack", f"SLACK_BOT_TOKEN was refused ({error.code}).", fix)
        return
    yield CheckResult("ok", "Slack", "SLACK_BOT_TOKEN works.")
    missing = missing_scopes(web.client)
    if missing is None:
        yield CheckResult(
            "warning", "Scopes", "Slack listed none.", "Compare them with manifest.yml."
        )
    elif missing:
        fix = "Paste manifest.yml into the app's App Manifest page, and reinstall the app."
        if needed := [scope for scope in missing if scope not in OPTIONAL_SCOPES]:
            yield CheckResult("fault", "Scopes", f"Not granted: {', '.join(needed)}.", fix)
        for scope in sorted(OPTIONAL_SCOPES.keys() & missing):
            said = f"{scope} is not granted. It is for {OPTIONAL_SCOPES[scope]}."
            yield CheckResult("warning", "Scopes", said, fix)
    else:
        yield CheckResult("ok", "Scopes", "All that the manifest asks for are granted.")


def _transport(web: SlackClient, settings: SlackSettings) -> Findings:
    fix = "Make an app-level token (xapp-…) with connections:write, and set SLACK_APP_TOKEN."
    if settings.app_token:
        try:
            check_handshake(web, settings.app_token.get_secret_value())
            yield CheckResult("ok", "Socket Mode", "SLACK_APP_TOKEN works, and Slack said hello.")
        except Rejected as error:
            said = f"SLACK_APP_TOKEN was refused ({error.code})."
            yield CheckResult("fault", "Socket Mode", said, fix)
    elif settings.signing_secret:
        yield CheckResult("ok", "HTTP", "SLACK_SIGNING_SECRET is set. Only a request can prove it.")
    else:
        yield CheckResult("fault", "Slack", "Set SLACK_APP_TOKEN or SLACK_SIGNING_SECRET.", fix)
