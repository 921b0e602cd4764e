"""The data of an answer about a document. Kept light, as the blocks import it."""

import datetime as dt
from typing import Literal

from core.documents.kinds import Kind
from core.value import Value

CheckResult = Literal["met", "not_met", "not_found"]
RESULT_WORDS: dict[CheckResult, str] = {
    "met": "Met",
    "not_met": "Not met",
    "not_found": "Not found",
}


class DocumentExcerpt(Value):
    text: str
    page: int | None = None
    """None for a file that has no pages."""
    clause: str | None = None
    heading: str = ""
    lead_in: str = ""
    """The words that govern it, where it is an item of a list too long to quote."""
    cut: bool = False
    """The clause has more than is quoted."""

    @property
    def quoted(self) -> str:
        lead_in = f"{self.lead_in} … " if self.lead_in else ""
        return f"{lead_in}{self.text}{' …' * self.cut}"

    @property
    def place(self) -> str:
        """ "Clause 7.2, page 3"."""
        numbered = self.clause and not any(map(str.islower, self.clause))
        clause = f"clause {self.clause}" if numbered else self.clause
        place = ", ".join(filter(None, (clause, f"page {self.page}" if self.page else None)))
        return place[:1].upper() + place[1:]


class KeyTerm(Value):
    term: str
    label: str
    value: str | None = None
    """The document's own words for it, where a few say it without doubt."""
    excerpts: tuple[DocumentExcerpt, ...] = ()
    """None when it was not found."""


class RequirementCheck(Value):
    requirement: str
    result: CheckResult
    quote: str | None = None
    act: str
    section: str
    provision: str
    """As it is cited: "NI Act s. 138 proviso (b)"."""
    why: str = ""
    page: int | None = None
    clause: str | None = None


class NoticeDate(Value):
    what: str
    date: dt.date
    act: str
    section: str
    working: str


class DocumentResult(Value):
    kind: Kind
    name: str
    excerpts: tuple[DocumentExcerpt, ...] = ()
    terms: tuple[KeyTerm, ...] = ()
    checks: tuple[RequirementCheck, ...] = ()
    deadlines: tuple[NoticeDate, ...] = ()
    ocr_pages: tuple[int, ...] = ()
