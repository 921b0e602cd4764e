"""The time limits that deadlines are counted by, as evidence for a question that has no dates."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import IntEnum

from core.law.statutes.periods import StatutoryPeriod
from core.law.statutes.provision import Provision
from core.law.statutes.questions.question import Question
from core.law.statutes.search.passages import Passage


class LimitFit(IntEnum):
    """How nearly a question asks for a time limit."""

    KNOWN = 0
    PROCEDURE = 1
    STEP = 2
    CHOSEN = 3


@dataclass(frozen=True)
class KnownLimit:
    key: tuple[str, str]
    period: StatutoryPeriod
    words: str
    """The words of the provision that set it."""
    fit: LimitFit

    def is_set_by(self, provision: Provision, passage: Passage) -> bool:
        if provision.key != self.key:
            return False
        has_period = any(mention.period == self.period for mention in passage.time_limits)
        # A summary does not have the Act's words.
        return has_period and (provision.summary or self.words in " ".join(passage.text.split()))


KnownLimits = Callable[[Question], Sequence[KnownLimit]]


def no_known_limits(question: Question) -> Sequence[KnownLimit]:
    return ()
