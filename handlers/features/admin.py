"""`/munshi audit`, `feedback`, `erase` and `add-act`. Only the administrator sees the results."""

import re
from datetime import timedelta

from blocks import kit, notices
from core.errors import InputError
from core.query import ALL_AREAS
from core.services.records import list_counts
from core.storage.schema import now
from handlers.registry import HandlerRegistry
from handlers.turn import Turn

_ERASE = "erase"
_DEFAULT_DAYS = 30
_WITHHELD = " Questions in areas that you have no access to are withheld."


def register(registry: HandlerRegistry) -> None:
    registry.subcommand("audit", on_audit, area="admin", pool="files")
    registry.subcommand("feedback", on_feedback, area="admin", pool="files")
    registry.subcommand("erase", on_erase, area="admin")
    registry.subcommand("add-act", on_add_act, area="admin", pool="files")
    registry.action(_ERASE, on_erase_confirmed, area="admin", pool="files")


def on_audit(turn: Turn) -> None:
    asked = re.fullmatch(r"([1-9]\d{0,4})( days?)?", turn.request.words or str(_DEFAULT_DAYS))
    if asked is None:
        raise InputError("Give a number of days, such as: /munshi audit 7")
    days = int(asked[1])
    since, areas = now() - timedelta(days=days), turn.elsewhere(None).areas
    lines = list(turn.assistant.records.audit.csv_lines(since=since, areas=areas))
    turn.upload("munshi-audit.csv", "".join(lines))
    turn.reply(
        f"The audit log is in your direct messages with me. Days: {days:,}. "
        f"Entries: {len(lines) - 1:,}.{'' if areas == ALL_AREAS else _WITHHELD}"
    )


def on_feedback(turn: Turn) -> None:
    feedback = turn.assistant.records.feedback
    helpful, unhelpful = feedback.tally()
    where, areas = "", turn.elsewhere(None).areas
    for name, threads in (("misread-questions.jsonl", False), ("misread-threads.jsonl", True)):
        if lines := feedback.misread_lines(threads=threads, areas=areas):
            turn.upload(name, "".join(lines))
            where = " The questions behind those are in your direct messages with me."
    turn.reply(f"Helpful: {helpful:,}. Not helpful: {unhelpful:,}.{where}")


def on_add_act(turn: Turn) -> None:
    if not turn.request.words:
        raise InputError("Name a central Act, such as: /munshi add-act Chit Funds Act")
    turn.reply("\n".join(turn.assistant.add_act(turn.request.words)))


def on_erase(turn: Turn) -> None:
    named = re.fullmatch(r"<@([UW]\w+)(?:\|[^>]*)?>|([UW][A-Z0-9]+)", turn.request.text)
    if named is None:
        raise InputError("Name one person, such as: /munshi erase @name")
    user = named[1] or named[2]
    turn.reply(
        notices.notice(
            f"This deletes the questions, audit entries, decisions, uploads and schedules of "
            f"{turn.request.words}. It cannot be undone.",
            kit.button("Erase", _ERASE, user, style="danger"),
        )
    )


def on_erase_confirmed(turn: Turn) -> None:
    user = turn.request.value
    counts = turn.assistant.records.erase_user(user)
    turn.record(f"erased {user}")
    turn.replace(f"Erased what was kept about {user}. Deleted {list_counts(counts)}.")
