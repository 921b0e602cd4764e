"""The data of a statute answer. Kept light, as the blocks import it."""

from typing import Literal

from core.law.statutes.periods import StatutoryPeriod
from core.query import Intent
from core.value import Value

Method = Literal["citation", "hybrid", "keywords"]
Claim = Literal["answer", "closest"]


class Quote(Value):
    """One unbroken span of a provision's text, from the words that govern a clause to its end."""

    excerpt: str
    marks: tuple[tuple[int, int], ...] = ()
    """The key words, as character ranges of the excerpt."""
    omitted: tuple[tuple[int, int], ...] = ()
    """The ranges of the excerpt that messages show as "…": the other clauses that lie between."""
    cut_before: bool = False
    cut_after: bool = False
    followed_by: tuple[Literal["proviso", "exception"], ...] = ()
    """What qualifies the excerpt in the text that was left out."""

    @property
    def shown(self) -> list[tuple[int, int]]:
        """The ranges of the excerpt that are not omitted."""
        edges = [0, *(edge for gap in self.omitted for edge in gap), len(self.excerpt)]
        return list(zip(edges[::2], edges[1::2], strict=True))

    @property
    def shown_text(self) -> str:
        text = " … ".join(self.excerpt[start:end] for start, end in self.shown)
        return f"{'… ' * self.cut_before}{text}{' …' * self.cut_after}"

    @property
    def warning(self) -> str:
        named = [f"{'an' if kind == 'exception' else 'a'} {kind}" for kind in self.followed_by]
        verb = "follow" if len(named) > 1 else "follows"
        return f"{' and '.join(named).capitalize()} {verb}." if named else ""


class Equivalent(Value):
    act: str
    section: str
    subsection: str | None = None
    inferred: bool = False


class Source(Quote):
    rank: int
    id: str
    act: str
    section: str
    label: str
    clause: str | None = None
    """The part that is quoted: "13(3A)", "138 proviso (b)"."""
    act_name: str
    act_title: str
    """The instrument's official title. `act_name` may be shorter."""
    title: str
    relevance_score: float
    below_threshold: bool = False
    in_force: bool = True
    summary: bool = False
    """The excerpt is from Munshi's own summary, and is not the words of the Act."""
    equivalents: tuple[Equivalent, ...] = ()
    standing: str = ""
    """In words: what it replaced or was replaced by, and whether the copy can be relied on."""
    side: str | None = None
    """The side of a comparison that it was found for."""
    other_side: Quote | None = None
    """When one provision covers both sides of a comparison, its part on the second."""

    @property
    def clause_label(self) -> str:
        """ "SARFAESI s. 13(3A)"."""
        return self.label + (self.clause or "").removeprefix(self.section)


class RetrievalStrategy(Value):
    num_documents_requested: int = 1
    min_relevance_threshold: float = 0.0
    documents_before_filtering: int = 0
    num_documents_returned: int = 0
    intent_reasoning: str = ""


class StatuteResult(Value):
    intent: Intent
    intent_confidence: float = 1.0
    claim: Claim = "closest"
    """`answer` when the headline says that the first source answers the question."""
    period: StatutoryPeriod | None = None
    """The one that the headline states."""
    keywords_matched: tuple[str, ...] = ()
    confidence: float = 0.0
    """The relevance of the best source."""
    retrieval_strategy: RetrievalStrategy = RetrievalStrategy()
    sources: tuple[Source, ...] = ()
    more_provisions: int = 0
    """How many more reach the threshold."""
    method: Method = "citation"
