"""`munshi audit`, `feedback` and `erase`: what is kept about the people who use the bot."""

import re
import secrets
import sys
from datetime import UTC, datetime
from typing import Annotated

import typer

from bot.cli.shell import opened
from core.errors import InputError


def audit(
    since: Annotated[
        datetime | None, typer.Option(formats=["%Y-%m-%d"], help="From this day on, in UTC.")
    ] = None,
    user: Annotated[str | None, typer.Option(help="Only this Slack user id.")] = None,
) -> None:
    """Print the audit log as CSV: who asked what, where and when."""
    with opened() as assistant:
        start = since.replace(tzinfo=UTC) if since else None
        sys.stdout.writelines(assistant.records.audit.csv_lines(since=start, user=user))


def feedback(
    threads: Annotated[
        bool, typer.Option("--threads", help="Print the follow-ups, each with its thread.")
    ] = False,
) -> None:
    """Print the questions marked "Not helpful", as read, in the evaluation's format."""
    with opened() as assistant:
        votes = assistant.records.feedback
        sys.stdout.writelines(votes.misread_lines(threads=threads))
        print("Helpful: {:,}. Not helpful: {:,}.".format(*votes.tally()), file=sys.stderr)


def erase(user: Annotated[str, typer.Argument(help="A Slack user id.")]) -> None:
    """Delete all that is kept about one person. It cannot be undone."""
    from core.services.records import list_counts
    from core.storage.audit import AuditEntry
    from core.storage.schema import now

    if not re.fullmatch(r"[UW][A-Z0-9_]+|local|api", user):
        raise InputError(f"{user} is not a Slack user id. One looks like U012AB3CD.")
    with opened() as assistant:
        counts = assistant.records.erase_user(user)
        entry = AuditEntry(
            secrets.token_hex(12), now(), "local", "", None, "erase", "", f"erased {user}"
        )
        assistant.records.audit.record(entry)
        print(f"Deleted {list_counts(counts)}.")
