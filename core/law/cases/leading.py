"""The leading cases of lending law, known by name whether or not their text is loaded."""

from collections.abc import Sequence
from functools import cache

from core.law.cases.parties import Title
from core.law.cases.reports import report_key
from core.law.cases.storage.entry import CaseRecord, Provision
from core.text.data_files import data_file
from core.value import Value


class LeadingCase(Value):
    title: str
    date: str
    citation: str
    neutral: str | None = None
    scc: str
    provisions: tuple[tuple[str, str], ...]
    later: str | None = None
    """The Act or ruling that undid it, wholly or in part."""

    @property
    def case_id(self) -> str:
        """The id that it gets when it is loaded from the Supreme Court's archives."""
        return "-".join((self.neutral or self.citation).translate(_BRACKETS).split())

    @property
    def parallel_citations(self) -> tuple[str, ...]:
        return (self.neutral, self.scc) if self.neutral else (self.scc,)

    @property
    def name(self) -> str:
        return ", ".join(filter(None, (self.title, self.citation, self.neutral)))


_BRACKETS = str.maketrans("", "", "[].")


@cache
def leading_cases() -> tuple[LeadingCase, ...]:
    return tuple(LeadingCase(**each) for each in data_file(__file__, "leading")["cases"])


def history_to() -> int:
    """The last year whose Acts and rulings the list takes into account."""
    return int(data_file(__file__, "leading")["history_to"])


def leading_on(provisions: Sequence[Provision]) -> list[LeadingCase]:
    """The newest first. A provision without an Act has none."""
    found = [case for case in leading_cases() if set(case.provisions) & set(provisions)]
    return sorted(found, key=lambda case: case.date, reverse=True)


def leading_case(entry: CaseRecord) -> LeadingCase | None:
    """By citation, or by parties and date: the same parties often have other rulings too."""
    for citation in (entry.citation, *entry.parallel_citations):
        if citation and (case := _by_citation().get(report_key(citation))):
            return case
    same_day = _by_date().get(entry.date or "", ())
    return next((c for c in same_day if Title.of(c.title).same_as(Title.of(entry.title))), None)


@cache
def _by_citation() -> dict[str, LeadingCase]:
    return {
        report_key(citation): case
        for case in leading_cases()
        for citation in (case.citation, *case.parallel_citations)
    }


@cache
def _by_date() -> dict[str, list[LeadingCase]]:
    dates = {case.date for case in leading_cases()}
    return {day: [case for case in leading_cases() if case.date == day] for day in dates}
