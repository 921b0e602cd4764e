"""Retention and erasure, across every part that keeps something about a person."""

import json
from datetime import datetime

from core.assistant import Assistant
from core.schedules.store import Schedules
from core.storage.audit import Audit
from core.storage.feedback import Feedback
from core.storage.inbox import Inbox


def purge(assistant: Assistant, before: datetime) -> dict[str, int]:
    """Delete the records older than `before`, and count them by kind."""
    db = assistant.home.db
    return {
        "requests": Inbox(db).purge(before),
        "audit entries": Audit(db).purge(before),
        "threads and buttons": assistant.conversations.purge(before),
        "decisions": assistant.backends.credit.purge(before),
    }


def erase_user(assistant: Assistant, user: str) -> dict[str, int]:
    """Delete all that is kept about one person, and count it by kind. Safe to repeat."""
    db = assistant.home.db
    counts = {
        "requests": Inbox(db).erase_user(user),
        "votes": Feedback(db).erase_user(user),
        "audit entries": Audit(db).erase_user(user),
        "threads and buttons": assistant.conversations.erase_user(user),
        "decisions": assistant.backends.credit.erase_user(user),
        "schedules": Schedules(db).erase_user(user),
        "uploads": assistant.backends.cases.erase_user(user),
    }
    with db.read() as connection:
        if connection.dialect.name == "sqlite":  # its log still holds the pages as they were
            connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)")
    return counts


def counted(counts: dict[str, int]) -> str:
    return ", ".join(f"{kind}: {count:,}" for kind, count in counts.items())


def misread_lines(feedback: Feedback, *, threads: bool) -> list[str]:
    """JSON Lines in the evaluation's formats: opening questions, or else whole threads."""
    rows = [
        {"turns": turns} if threads else turns[0]
        for turns in feedback.misread()
        if (len(turns) > 1) == threads
    ]
    return [json.dumps(row, ensure_ascii=False) + "\n" for row in rows]
