"""The data of a statute answer. Kept light, as the blocks import it."""

from typing import Literal

from core.query import Intent
from core.value import Value

Method = Literal["citation", "hybrid", "keywords"]


class Quote(Value):
    """One unbroken span of a provision's text."""

    excerpt: str
    marks: tuple[tuple[int, int], ...] = ()
    """The key words, as character ranges of the excerpt."""
    cut_before: bool = False
    cut_after: bool = False
    followed_by: tuple[Literal["proviso", "exception"], ...] = ()
    """What qualifies the excerpt in the text that was left out."""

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
    act_name: str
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


class RetrievalStrategy(Value):
    num_documents_requested: int = 1
    min_relevance_threshold: float = 0.0
    documents_before_filtering: int = 0
    num_documents_returned: int = 0
    intent_reasoning: str = ""


class StatuteResult(Value):
    intent: Intent
    intent_confidence: float = 1.0
    keywords_matched: tuple[str, ...] = ()
    confidence: float = 0.0
    """The relevance of the best source."""
    retrieval_strategy: RetrievalStrategy = RetrievalStrategy()
    sources: tuple[Source, ...] = ()
    more_provisions: int = 0
    """How many more reach the threshold."""
    method: Method = "citation"
