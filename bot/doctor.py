"""Checks of the set-up. Each fault comes with its fix. Nothing is loaded or pulled."""

import shutil
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Literal

from bot.scheduler import SchedulerSettings
from core.assistant import Assistant
from core.datasets.loadable import PACKS, Pack
from core.errors import MunshiError
from core.retrieval.store import Space
from core.routing.synonyms import RoutingSettings, read_synonyms
from core.services.watched_folder import refusals
from handlers.delivery.client import Rejected, SlackClient, SlackUnavailable
from handlers.manifest import missing_scopes
from handlers.settings import SlackSettings

_LOW_DISK_BYTES = 2**30


@dataclass(frozen=True)
class CheckResult:
    level: Literal["ok", "warning", "fault"]
    subject: str
    said: str
    fix: str = ""


Findings = Iterator[CheckResult]


def examine(assistant: Assistant) -> Findings:
    yield from _slack(SlackSettings())
    fix = "Check MUNSHI_HOME and MUNSHI_DATABASE_URL, and that the database is running."
    storage = list(_caught("Database", fix, partial(_storage, assistant)))
    yield from storage
    fix = "Check that the model hub can be reached, or set MUNSHI_ENCODER to a model's folder."
    yield from _caught("Encoder", fix, partial(_encoder, assistant))
    if any(finding.level == "fault" for finding in storage):
        return
    fix = "Check MUNSHI_CHROMA_URL and the PINECONE_ settings, and that the store is running."
    yield from _caught("Vector store", fix, partial(_stores, assistant))
    for pack in PACKS:
        fix = f"Run `munshi pull {pack}`, load your files again, or restore a backup."
        yield from _caught(pack.title(), fix, partial(_data, assistant, pack))
    yield from _caught("Credit model", "Run `munshi model train`.", partial(_model, assistant))
    yield from _caught("Synonyms", "Mend the file, or unset MUNSHI_SYNONYMS_FILE.", _synonyms)
    yield from _watched_folder(assistant)


def _caught(subject: str, fix: str, check: Callable[[], Findings]) -> Findings:
    try:
        yield from check()
    except (MunshiError, OSError) as error:
        yield CheckResult("fault", subject, str(error), fix)


def _slack(settings: SlackSettings) -> Findings:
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
        yield CheckResult("fault", "Scopes", f"Not granted: {', '.join(missing)}.", fix)
    else:
        yield CheckResult("ok", "Scopes", "All that the manifest asks for are granted.")


def _transport(web: SlackClient, settings: SlackSettings) -> Findings:
    fix = "Make an app-level token (xapp-…) with connections:write, and set SLACK_APP_TOKEN."
    if settings.app_token:
        try:
            token = settings.app_token.get_secret_value()
            web.call("apps.connections.open", retry_for=3, app_token=token)
            yield CheckResult("ok", "Socket Mode", "SLACK_APP_TOKEN works.")
        except Rejected as error:
            yield CheckResult(
                "fault", "Socket Mode", f"SLACK_APP_TOKEN was refused ({error.code}).", fix
            )
    elif settings.signing_secret:
        yield CheckResult("ok", "HTTP", "SLACK_SIGNING_SECRET is set. Only a request can prove it.")
    else:
        yield CheckResult("fault", "Slack", "Set SLACK_APP_TOKEN or SLACK_SIGNING_SECRET.", fix)


def _storage(assistant: Assistant) -> Findings:
    with assistant.home.db.write() as connection:
        yield CheckResult("ok", "Database", f"{connection.dialect.name}, at the current format.")
    free = shutil.disk_usage(assistant.home.path).free
    said = f"{assistant.home.path}, with {free / 2**30:,.1f} GB free."
    if free < _LOW_DISK_BYTES:
        yield CheckResult("warning", "Home", said, "Free some space, or move MUNSHI_HOME.")
    else:
        yield CheckResult("ok", "Home", said)


def _encoder(assistant: Assistant) -> Findings:
    encoder = assistant.home.search.encoder
    if encoder.model.name == "none":
        yield CheckResult(
            "warning", "Encoder", "None, so search is by keyword.", "Unset MUNSHI_ENCODER."
        )
    else:
        dimensions = encoder.embed_queries(["a check"]).shape[1]
        yield CheckResult("ok", "Encoder", f"{encoder.model.name}, {dimensions} dimensions.")


def _stores(assistant: Assistant) -> Findings:
    search = assistant.home.search
    for holds, store in (("statutes", search.statute_store), ("judgments", search.case_store)):
        store.fetch(Space("demo", search.encoder.fingerprint), ["check"])
        yield CheckResult("ok", "Vector store", f"The one for {holds} answers.")


def _data(assistant: Assistant, pack: Pack) -> Findings:
    holding = assistant.backends.holder(pack).holding()
    if holding.origin in ("empty", "sample"):
        fix = f"Run `munshi pull {pack}`, or `munshi load {pack}` with your own files."
        yield CheckResult("warning", pack.title(), holding.summary, fix)
    elif not holding.indexed:
        said = f"{holding.summary}; not fully indexed."
        yield CheckResult("warning", pack.title(), said, f"Run `munshi index {pack}`.")
    else:
        yield CheckResult("ok", pack.title(), holding.summary)


def _model(assistant: Assistant) -> Findings:
    credit = assistant.backends.credit
    deployment = credit.lifecycle.current()
    if deployment and deployment.generation:
        yield CheckResult("ok", "Credit model", credit.health())
    else:
        fix = "Load a book with enough finished loans, or run `munshi model train`."
        yield CheckResult("warning", "Credit model", credit.health(), fix)


def _synonyms() -> Findings:
    if path := RoutingSettings().synonyms_file:
        yield CheckResult("ok", "Synonyms", f"{len(read_synonyms(path.expanduser())):,} in {path}.")


def _watched_folder(assistant: Assistant) -> Findings:
    folder = SchedulerSettings().watch_dir
    if folder is None:
        return
    if not folder.expanduser().is_dir():
        fix = "Create it with loans/, statutes/ and cases/ inside, or unset MUNSHI_WATCH_DIR."
        yield CheckResult("fault", "Watched folder", f"{folder} does not exist.", fix)
        return
    yield CheckResult("ok", "Watched folder", str(folder))
    for name, problem in refusals(assistant.home.db).items():
        yield CheckResult(
            "fault", "Watched folder", f"{name}: {problem}", "Mend or remove the file."
        )
