"""Finding a case by its id, citation or parties, and a court by its name."""

import re
from collections.abc import Sequence
from typing import Protocol

from core.law.cases.leading import leading_case, leading_cases
from core.law.cases.parties import Title, alike
from core.law.cases.reports import REPORT, report_key
from core.law.cases.storage.entry import CaseRecord

_COURT_SHORT_FORMS = {"sc": "supreme court", "hc": "high court", "apex": "supreme"}


class NamedCase(Protocol):
    @property
    def case_id(self) -> str: ...
    @property
    def title(self) -> str: ...
    @property
    def citation(self) -> str | None: ...
    @property
    def parallel_citations(self) -> Sequence[str]: ...


def find_cases(name: str, entries: Sequence[CaseRecord], *, parties: bool = True) -> list[str]:
    """The ids of the judgments that a name could mean.

    Failing any, those of the leading cases that it could mean, loaded or not.
    """
    if found := _find(name, entries, parties):
        return found
    wanted = _find(name, leading_cases(), parties)
    if not wanted:
        return []
    loaded = {case.case_id: entry.case_id for entry in entries if (case := leading_case(entry))}
    return [loaded.get(case_id, case_id) for case_id in wanted]


def is_court(typed: str, court: str | None) -> bool:
    asked = {part for w in _words(typed) for part in _COURT_SHORT_FORMS.get(w, w).split()}
    return asked - {"the", "of", "at", "india", "courts"} <= set(_words(court)) and bool(court)


def _find(name: str, cases: Sequence[NamedCase], parties: bool) -> list[str]:
    if any(case.case_id == name for case in cases):
        return [name]
    key, report = _words(name), REPORT.search(name) or REPORT.search(name.upper())
    cited = report_key(report[0] if report else name)
    if key and (
        exact := [c.case_id for c in cases if key == _words(c.case_id) or _is_cited(c, cited)]
    ):
        return exact
    asked = Title.of(name[: report.start()] if report else name, typed=True)
    if not parties or not any(len(word) > 2 for word in (*asked.first, *asked.second)):
        return []
    if whole := [case.case_id for case in cases if _words(case.title) == key]:
        return whole
    titles = {case.case_id: Title.of(case.title) for case in cases}
    # The sides as typed come first. People also turn them round, as the court below had them.
    for wanted in (asked, Title(asked.second, asked.first)):
        for exactly in (True, False):
            if found := [i for i, title in titles.items() if _fits(wanted, title, exactly)]:
                return found
    return []


def _is_cited(case: NamedCase, key: str) -> bool:
    return any(
        each and report_key(each) == key for each in (case.citation, *case.parallel_citations)
    )


def _fits(asked: Title, title: Title, exactly: bool) -> bool:
    if asked.first and asked.second and title.second:
        return _names(asked.first, title.first, exactly) and _names(
            asked.second, title.second, exactly
        )
    return _names((*asked.first, *asked.second), (*title.first, *title.second), exactly)


def _names(asked: Sequence[str], party: Sequence[str], exactly: bool) -> bool:
    """Less than exactly, a word may be spelt another way, or be the party's initials."""
    if exactly:
        return set(asked) <= set(party)
    initials = "".join(word[0] for word in party)
    return all(
        any(alike(word, each) for each in party) or (len(word) > 2 and initials.startswith(word))
        for word in asked
    )


def _words(text: str | None) -> list[str]:
    return re.findall(r"[^\W_]+", (text or "").casefold())
