"""What is asked of an application besides a decision: its largest amount, its rate, a remedy."""

from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple, cast

from core.query import Asking
from core.routing.message import Cue, ParsedMessage
from core.routing.phrases import Phrases, vocabulary
from core.routing.tokens import MessageToken


class Asked(NamedTuple):
    asking: Asking
    start: int
    end: int
    plainly: bool
    """Whether the words could mean nothing else. "Largest loan" may be about the book."""


def asked_in(message: ParsedMessage) -> Asked | None:
    tokens = message.tokens
    for table in ("asking", "asking_of_one"):
        if cue := max(cues(table, tokens), key=lambda it: it.stop - it.first, default=None):
            start, end = tokens[cue.first].start, tokens[cue.stop - 1].end
            return Asked(cast(Asking, cue.name), start, end, table == "asking")
    return None


def cues(table: str, tokens: Sequence[MessageToken]) -> Iterator[Cue]:
    """The phrases of one table of credit_questions.toml, the longest at each place."""
    phrases = _phrases(table)
    for first in range(len(tokens)):
        for stop, name in phrases.at(tokens, first)[-1:]:
            yield Cue(name, first, stop)


@cache
def _phrases(table: str) -> Phrases[str]:
    entries = vocabulary("credit_questions")[table]
    return Phrases({phrase: name for name, held in reversed(entries.items()) for phrase in held})
