"""The columns that are never stored: what identifies a person, and what someone wrote freely."""

import re
from itertools import pairwise

from core.loans.ingest.source.cells import ColumnCells
from core.loans.ingest.source.headings import expanded_words
from core.loans.ingest.source.words import word_set

PERSONAL, FREE_TEXT = "personal", "free text"
_IDENTIFYING = re.compile(
    r"[A-Z]{5}[0-9]{4}[A-Z]"  # PAN
    r"|[0-9]{2}[A-Z]{5}[0-9]{4}[A-Z][0-9A-Z]{3}"  # GSTIN, which holds a PAN
    r"|[2-9X*][0-9X*]{3}[ -][0-9X*]{4}[ -][0-9]{4}"  # Aadhaar
    r"|[0-9]{3}-[0-9]{2}-[0-9]{4}"  # a US social security number
    r"|[^@\s]+@[^@\s]+"
    r"|\+[0-9][0-9 ()-]{8,16}|\(?[0-9]{3}\)?[ -][0-9]{3}-[0-9]{4}|[6-9][0-9]{4}[ -][0-9]{5}",
    re.IGNORECASE,
)
_BARE_MOBILE_OR_AADHAAR = re.compile(r"(?:0|91)?[6-9][0-9]{9}|[2-9][0-9]{11}")
_TITLED = re.compile(
    r"(?:mr|mrs|ms|miss|shri|smt|sri|kum|dr|m/s)\b\.? ?\w|.* [sdw]/o ", re.IGNORECASE
)
_FEW_VALUES = 60
_LONGEST_VALUE = 120
_MOST_WORDS = 8


def is_personal_heading(heading: str) -> bool:
    words = expanded_words(heading)
    said = {*words, *map("".join, pairwise(words))}
    if said & _words("harmless"):
        return False
    rest = set(words) - _words("idle")
    is_name = "name" in words and (rest == {"name"} or bool(said & _words("people")))
    return bool(said & _words("always")) or (is_name and not said & _words("things"))


def is_account(heading: str) -> bool:
    """Whether the heading says that its long numbers are a loan's or an application's."""
    return not _words("accounts").isdisjoint(expanded_words(heading))


def holds_identifiers(cells: ColumnCells, *, bare: bool) -> bool:
    """With `bare`, ten or twelve digits count too, though an account number may look the same."""
    sample = cells.evidence[:300]
    marked = sum(bool(_IDENTIFYING.fullmatch(cell)) for cell in sample)
    digits = sum(bool(_BARE_MOBILE_OR_AADHAAR.fullmatch(cell)) for cell in sample) * bare
    return marked > 0.3 * len(sample) or digits > 0.9 * len(sample)


def unfit_text(cells: ColumnCells, *, loans: bool) -> str | None:
    """Why a column of words cannot be kept, if it cannot."""
    sample, words = cells.evidence, set(expanded_words(cells.heading))
    distinct, rows = int(cells.filled.sum()), int(cells.counts[cells.filled].sum())
    repeats = distinct <= rows / 5
    wordy = sum(not re.search("[0-9]", cell) or " " in cell for cell in sample) > len(sample) / 2
    named = words - _words("idle") <= _words("people") and wordy and (not repeats or distinct > 12)
    if named or sum(bool(_TITLED.match(cell)) for cell in sample) > len(sample) / 2 > 6:
        staff = words & _words("things") and repeats
        return None if staff else PERSONAL
    prose = sum(cell.count(" ") >= _MOST_WORDS for cell in sample) > len(sample) / 4
    if (prose and not repeats) or cells.share(cells.matching(f".{{{_LONGEST_VALUE}}}")) > 0.02:
        return FREE_TEXT
    if words & _words("written") and not (repeats and distinct <= _FEW_VALUES):
        return FREE_TEXT if loans or words & _words("always_written") else None
    # In a loan book, words that differ for nearly every loan are about its borrower.
    return FREE_TEXT if loans and wordy and distinct > max(_FEW_VALUES, rows / 2) else None


def _words(key: str) -> frozenset[str]:
    return word_set("headings", "personal", key)
