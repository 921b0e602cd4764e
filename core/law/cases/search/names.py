"""Finding a case by its id, citation or parties, and a court by its name."""

import re
from collections.abc import Sequence

from rapidfuzz import fuzz

from core.law.cases.storage.entry import CaseRecord
from core.law.cases.wording import words

_SAME_SPELLING = 84
"""Lets "Chaudhary" find "Choudhary", but not "Ramesh" find "Rakesh"."""
_COURT_SHORT_FORMS = {"sc": "supreme court", "hc": "high court", "apex": "supreme"}


def find_cases(name: str, entries: Sequence[CaseRecord], *, parties: bool = True) -> list[str]:
    """The one case with that id or citation, else all whose titles hold every word of the name."""
    if any(entry.case_id == name for entry in entries):
        return [name]
    if (key := _words(name)) and (
        exact := [e.case_id for e in entries if key in (_words(e.case_id), _words(e.citation))]
    ):
        return exact
    asked = set(key) - words("party_filler") - {"v", "vs", "of"}
    if not parties or not any(len(word) > 2 for word in asked):
        return []
    titles = {entry.case_id: set(_words(entry.title)) for entry in entries}
    if whole := [entry.case_id for entry in entries if _words(entry.title) == key]:
        return whole
    if exact := [case_id for case_id, title in titles.items() if asked <= title]:
        return exact
    known = set().union(*titles.values())
    spellings = [{other for other in known if _alike(word, other)} for word in asked]
    return [case_id for case_id, title in titles.items() if all(title & s for s in spellings)]


def is_court(typed: str, court: str | None) -> bool:
    asked = {part for w in _words(typed) for part in _COURT_SHORT_FORMS.get(w, w).split()}
    return asked - {"the", "of", "at", "india", "courts"} <= set(_words(court)) and bool(court)


def _alike(word: str, other: str) -> bool:
    """Numbers must be exact, or file_42 would find file_422."""
    if not word.isalpha() or len(word) < 5:
        return word == other
    return fuzz.ratio(word, other) >= _SAME_SPELLING


def _words(text: str | None) -> list[str]:
    return re.findall(r"[^\W_]+", (text or "").casefold())
