"""The `data` of answers about judgments."""

from typing import Literal

from core.law.cases.judgment import Disposition, Labeller, LenderResult
from core.law.cases.search.backtest import Backtest
from core.query import Role
from core.value import Value

VOTERS_SHOWN = 7
"""On a page of the outcome's table. Its `data` always has them all."""


LENDER_RESULTS: dict[LenderResult | None, str] = {
    "won": "lender won",
    "lost": "lender lost",
    "mixed": "mixed for the lender",
}


class CaseCard(Value):
    case_id: str
    title: str
    court: str | None = None
    date: str | None = None
    citation: str | None = None
    held_as: Literal["library", "invented", "private upload", "published upload"] = "library"
    lender_result: LenderResult | None = None
    later: str | None = None
    """The Act or ruling that undid it, where the list of leading cases records one."""

    @property
    def particulars(self) -> str:
        """The line under its name."""
        citation = self.citation or ""
        named = self.case_id in (self.title, citation.replace(" ", "-"))
        held = "" if self.held_as == "library" else self.held_as
        parts = (
            self.court,
            self.date,
            citation,
            "" if named else self.case_id,
            held,
            LENDER_RESULTS.get(self.lender_result),
        )
        return " · ".join(part for part in parts if part)

    @property
    def name(self) -> str:
        return f"{self.title} ({self.particulars})" if self.particulars else self.title


class Excerpt(Value):
    case_id: str
    title: str
    role: Role
    sentence_index: int
    text: str
    score: float
    """How well it matches the topic, from 0 to 1. Without a topic, 1."""
    confidence: float
    """In its role."""
    labelled_by: Labeller
    page: int | None = None
    paragraph: str | None = None
    quoted: bool = False
    """The court quotes these words from elsewhere."""
    part: Literal["holding", "order"] | None = None
    before: str = ""
    after: str = ""
    """The sentences on either side."""
    weak: bool = False

    @property
    def where(self) -> str:
        found = [f"p. {self.page}"] if self.page else []
        found += [f"para {self.paragraph}"] if self.paragraph else []
        return ", ".join(found) or f"sentence {self.sentence_index}"

    @property
    def role_mark(self) -> str:
        """Empty unless a model gave the role."""
        if self.labelled_by == "nobody":
            return "no role yet"
        marks = {"model": "model", "weak_model": "weak model"}
        mark = marks.get(self.labelled_by)
        return f"{mark}, {min(self.confidence, 0.99):.0%}" if mark else ""

    @property
    def heading(self) -> str:
        return {"holding": "Held", "order": "Order"}.get(self.part or "", self.role)

    @property
    def marks(self) -> str:
        """Where it stands, and how far to trust it."""
        doubts = ("quoted, not the court's own words" * self.quoted, "weak match" * self.weak)
        role = "" if self.part else self.role_mark
        return " · ".join(filter(None, (self.where, role, *doubts)))


class ListedCase(Value):
    """A case that is known by name, and may not be loaded."""

    title: str
    citation: str | None = None
    case_id: str | None = None
    """None when it is not loaded."""
    later: str | None = None

    @property
    def particulars(self) -> str:
        held = f"loaded as {self.case_id}" if self.case_id else "not loaded"
        return " · ".join(filter(None, (self.citation, held, self.later)))

    @property
    def line(self) -> str:
        return f"{self.title} · {self.particulars}"


class CaseExcerpts(Value):
    excerpts: tuple[Excerpt, ...] = ()
    cases: tuple[CaseCard, ...] = ()
    """Those on this page, in order."""
    total_cases: int = 0
    layout: Literal["by_case", "by_role"] = "by_case"
    """`by_role` is of one case."""
    disposition: Disposition | None = None
    provisions: tuple[str, ...] = ()
    leading: tuple[ListedCase, ...] = ()
    """The leading cases on the provision that was asked about."""


class CaseList(Value):
    listed: tuple[ListedCase, ...] = ()
    total_cases: int = 0
    excerpts: tuple[()] = ()
    """Every answer of the `case_search` route has this key."""


class SentencePair(Value):
    ours: str
    theirs: Excerpt


class SimilarCase(CaseCard):
    overall_similarity: float
    role_scores: dict[Role, float]
    shared_provisions: tuple[str, ...] = ()
    cited_by: str | None = None
    """The title of a similar case that cites it."""
    best_pair: SentencePair | None = None


class SimilarCases(Value):
    cases: tuple[SimilarCase, ...] = ()


class Voter(SimilarCase):
    disposition: Disposition
    outcome: str
    brought_by: str | None


class Outcome(Value):
    prediction: str | None = None
    """The outcome with the most weight, for the party that brought the matter."""
    confidence: float = 0.0
    """Its share of the vote. This is not a probability."""
    distribution: dict[str, float] = {}
    base_rate: dict[str, float] = {}
    cases: tuple[Voter, ...] = ()
    party: str | None = None
    backtest: Backtest | None = None
    lender_distribution: dict[str, float] = {}
    """The vote among the similar cases that had a lender as a party: won, lost and mixed."""
    lender_base_rate: dict[str, float] = {}
    lender_backtest: Backtest | None = None
