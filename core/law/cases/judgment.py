"""A judgment: its parties, court and date, and its sentences with their roles."""

from typing import Literal, get_args

from core.query import Role
from core.value import Value

ROLES: tuple[Role, ...] = get_args(Role)

Disposition = Literal[
    "allowed", "dismissed", "partly_allowed", "remanded", "trial_verdict", "unclear"
]

FINDINGS_VERSION = 1
"""Raise it when analysis/findings.py changes, and stored judgments are read again."""

Side = Literal["petitioner", "respondent"]
LenderResult = Literal["won", "lost", "mixed"]

Labeller = Literal["person", "model", "weak_model", "sample", "nobody"]
"""Who gave a sentence its role. `weak_model` learned from the built-in sample alone."""


class Sentence(Value):
    text: str
    role: Role = "None"
    confidence: float = 0.0
    labelled_by: Labeller = "nobody"
    page: int | None = None
    """The page of the PDF on which it starts, from 1."""
    paragraph: str | None = None
    """The court's own paragraph number, such as `12` or `7.1`."""
    quoted: bool = False
    """It lies in a passage that the court quotes from elsewhere."""


class Precedent(Value):
    """A case as a judgment cites it."""

    title: str
    citation: str | None = None


class CitedProvision(Value):
    act: str | None
    """An Act's code, the name of a law that has no code, or None where no law is named."""
    section: str
    mentions: int = 1


class Judgment(Value):
    case_id: str
    title: str
    petitioner: str | None = None
    """The party that brought the matter: appellant, petitioner, plaintiff or complainant."""
    respondent: str | None = None
    court: str | None = None
    date: str | None = None
    """ISO 8601."""
    citation: str | None = None
    parallel_citations: tuple[str, ...] = ()
    """The other reports of it that its heading gives."""
    category: str | None = None
    provisions: tuple[CitedProvision, ...] = ()
    """The most mentioned first."""
    disposition: Disposition = "unclear"
    operative: tuple[int, ...] = ()
    """The indexes of the sentences that the disposition was read from."""
    holdings: tuple[int, ...] = ()
    """The indexes of the sentences that state the court's own rule or conclusion, best first."""
    precedents: tuple[Precedent, ...] = ()
    lender_side: Side | None = None
    """The side of the lender, or of the payee of a cheque."""
    lender_result: LenderResult | None = None
    invented: bool = False
    """True for the built-in sample."""
    unread_pages: tuple[int, ...] = ()
    """Scanned pages that gave no text."""
    ocr_pages: tuple[int, ...] = ()
    """Scanned pages that were read by OCR."""
    sentences: tuple[Sentence, ...]

    @property
    def year(self) -> int | None:
        return int(self.date[:4]) if self.date else None

    def to_json(self) -> dict[str, object]:
        """What `munshi label` and `munshi case` print."""
        return {"kind": "judgment"} | self.model_dump(mode="json")
