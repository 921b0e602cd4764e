"""Runs every check, and holds those of the stores, models and data. Nothing is pulled."""

import shutil
from collections.abc import Callable
from contextlib import suppress
from functools import partial

from bot.doctor.results import CheckResult, Findings
from bot.doctor.settings import check_setting_names, describe_access
from bot.doctor.slack import check_slack
from bot.scheduler import SchedulerSettings
from core.assistant import Assistant
from core.datasets.loadable import PACKS, Pack
from core.errors import MunshiError
from core.retrieval.store import Space
from core.routing.synonyms import RoutingSettings, read_synonyms
from core.services.watched_folder import refusals
from handlers.settings import SlackSettings

_LOW_DISK_BYTES = 2**30


def examine(assistant: Assistant) -> Findings:
    yield from check_slack(SlackSettings())
    yield from check_setting_names()
    yield from describe_access(SlackSettings())
    fix = "Check MUNSHI_HOME, MUNSHI_DATABASE_URL, the database server and the disk's free space."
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
    fix = "Check the database, MUNSHI_BOOK_PASSWORD and the user's right to read the table."
    yield from _caught("Loan database", fix, partial(_loan_database, assistant))
    yield from _caught("Credit model", "Run `munshi model train`.", partial(_model, assistant))
    yield from _caught("Synonyms", "Mend the file, or unset MUNSHI_SYNONYMS_FILE.", _synonyms)
    yield from _watched_folder(assistant)
    fix = "Check MUNSHI_READER_URL (it ends in /v1), _MODEL, _KEY and _SECONDS, and the server."
    yield from _caught("Reader model", fix, partial(_reader_model, assistant))


def _caught(subject: str, fix: str, check: Callable[[], Findings]) -> Findings:
    try:
        yield from check()
    except (MunshiError, OSError) as error:
        yield CheckResult("fault", subject, str(error), fix)


def _storage(assistant: Assistant) -> Findings:
    assistant.home.db.check()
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


def _loan_database(assistant: Assistant) -> Findings:
    loans = assistant.backends.loans
    book = None
    with suppress(MunshiError):  # a damaged book has been reported already
        book = loans.book()
    if book and book.in_database:
        loans.check()
        yield CheckResult("ok", "Loan database", "It answers, and the table has its columns.")


def _model(assistant: Assistant) -> Findings:
    credit = assistant.backends.credit
    deployment = credit.lifecycle.current()
    if deployment and deployment.generation:
        yield CheckResult("ok", "Credit model", credit.health())
    else:
        fix = "Load a book with enough finished loans, or run `munshi model train`."
        yield CheckResult("warning", "Credit model", credit.health(), fix)


def _reader_model(assistant: Assistant) -> Findings:
    reader = assistant.reader_model
    if not (url := reader.settings.reader_url):
        return
    named = f"{reader.settings.reader_model} at {url.host}"
    if reader.check(assistant.backends.loans.readable()):
        yield CheckResult("ok", "Reader model", f"{named} fills in the form.")
    else:
        fix = "Use a server that supports response_format with a JSON schema."
        yield CheckResult("fault", "Reader model", f"{named} does not keep to the schema.", fix)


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
