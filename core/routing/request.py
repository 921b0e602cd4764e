"""One message with all that a reader may want to know of it, each part worked out on need."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property

from core.loans.language.lexicon import BookLexicon
from core.loans.language.nearest import with_synonyms
from core.loans.language.reader import BookReading, read
from core.query import CohortQuery, Job, Memory
from core.routing.features import features
from core.routing.law.naming import FindCases
from core.routing.message import ParsedMessage
from core.routing.verdict import Verdict, judge

_JUDGED_CHARS = 350
"""A long message is routed by its two ends, where people put the question."""


@dataclass
class RoutingRequest:
    message: ParsedMessage
    book: BookLexicon
    memory: Memory | None
    job: Job | None
    find_cases: FindCases
    synonyms: Callable[[], Mapping[str, str]]
    """Those that the workspace has confirmed."""

    @cached_property
    def ends(self) -> ParsedMessage:
        text = self.message.text
        if len(text) <= 2 * _JUDGED_CHARS:
            return self.message
        return ParsedMessage(
            f"{text[:_JUDGED_CHARS]} . {text[-_JUDGED_CHARS:]}", self.message.lexicon
        )

    @cached_property
    def features(self) -> set[str]:
        return features(self.ends)

    @cached_property
    def verdict(self) -> Verdict:
        """The classifier's route for the message, if it stood alone."""
        return judge(self.ends, self.features, self.job)

    @cached_property
    def about_book(self) -> BookReading:
        """The message as a new question about the book, whether or not it is one."""
        return self.read_book(None)

    def read_book(self, last: CohortQuery | None) -> BookReading:
        listed = self.memory.items if self.memory and last and not last.unsupported else ()
        shown = tuple(it for it in listed if isinstance(it, CohortQuery))
        reading = read(self.message.text, self.book, last, shown)
        if not reading.unknown or not (reading.telling or reading.computes or last):
            return reading
        text, remarks = with_synonyms(self.message.text, reading, self.synonyms())
        return read(text, self.book, last, shown).remarking(*remarks) if remarks else reading
