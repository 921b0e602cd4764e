"""Questions about statutes, deadlines, judgments and documents."""

from datetime import date
from typing import Any, Literal

from core.query.base import BaseQuery, Intent, Role
from core.value import Value


class StatuteQuery(BaseQuery):
    route = "statute"
    area = "law"
    reading_keys = ("intent",)

    kind: Literal["statute"] = "statute"
    text: str
    """A self-contained question: a follow-up has its subject filled in."""
    follow_up: str = ""
    """A follow-up's own words. They say what is asked, and the rest of `text` is background."""
    follows: tuple[str, str] | None = None
    """The Act and section that led the thread's last answer. Search leans towards that Act."""
    intent: Intent = "unknown"
    acts: tuple[str, ...] = ()
    count: int | None = None


class ProvisionQuery(BaseQuery):
    route = "statute"
    area = "law"
    reading_keys = ("intent", "act", "section")

    kind: Literal["provision"] = "provision"
    act: str
    section: str
    intent: Intent = "factual"
    view: Literal["full", "references"] = "full"


class DatedEvent(Value):
    name: str | None = None
    """One of core/law/deadlines/events.toml, or None if the message left it unclear."""
    day: date


class DeadlineQuery(BaseQuery):
    route = "statute"
    area = "law"

    kind: Literal["deadline"] = "deadline"
    rule: str
    """One of core/law/deadlines/rules.toml."""
    events: tuple[DatedEvent, ...] = ()
    timeline: bool = False
    """Every step of the rule's procedure."""
    exclusion_first: bool = False
    """The date with the Supreme Court's exclusion of 2020-22 is the one asked for."""
    rivalled: bool = False
    """The asker was offered other rules too, so a word such as "NCLAT" answers the question."""
    problems: tuple[str, ...] = ()
    """Dates that could not be read. Such a query gets a question back."""

    def reading(self) -> dict[str, Any]:
        return {"intent": "temporal"} | self.model_dump(mode="json", include={"rule", "events"})


class CaseQuery(BaseQuery):
    area = "law"

    case_id: str | None = None
    case_name: str | None = None
    """Parties as typed, when they did not single out one stored case."""
    text: str = ""
    """The topic to search for, or pasted facts."""
    limit: int | None = None

    def reading(self) -> dict[str, Any]:
        return super().reading() | ({"case_id": self.case_id} if self.case_id else {})


class CaseSearchQuery(CaseQuery):
    route = "case_search"
    reading_keys = ("roles",)

    kind: Literal["case_search"] = "case_search"
    roles: tuple[Role, ...] = ()
    court: str | None = None
    years: tuple[int, ...] = ()
    provision: tuple[str | None, str] | None = None
    """Act code, if known, and section."""
    part: Literal["holding", "precedents", "citing", "leading"] | None = None
    """Of one case: what it held, the cases it cites, or those citing it. Or the leading cases."""
    lender_result: Literal["won", "lost", "mixed"] | None = None


class SimilarCasesQuery(CaseQuery):
    route = "similar_cases"

    kind: Literal["similar_cases"] = "similar_cases"


class CaseOutcomeQuery(CaseQuery):
    route = "case_outcome"

    kind: Literal["case_outcome"] = "case_outcome"


class DocumentQuery(BaseQuery):
    route = "document"
    area = "law"
    reading_keys = ("name", "view")

    kind: Literal["document"] = "document"
    document_id: str = ""
    """Empty for a file that is not stored."""
    name: str
    text: str = ""
    """The question. With none, an agreement gives its key terms and a notice its checks."""
    view: Literal["clauses", "terms", "checks"] = "clauses"
    """What the question turned out to ask for, which depends on the document."""
