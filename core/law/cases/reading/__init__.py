"""From a file to a Judgment: its sentences, its parties, court and date, and what it cites."""

from core.law.cases.reading.files import (
    judgment_from_text,
    judgments_in,
    open_document,
    read_judgments,
    scan_note,
)

__all__ = ["judgment_from_text", "judgments_in", "open_document", "read_judgments", "scan_note"]
