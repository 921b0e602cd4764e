"""From a file to a Judgment: its sentences, its parties, court and date, and what it cites."""

from core.law.cases.reading.files import (
    MAX_BYTES,
    SUFFIXES,
    judgment_from_text,
    read_judgments,
    unread_note,
)

__all__ = ["MAX_BYTES", "SUFFIXES", "judgment_from_text", "read_judgments", "unread_note"]
