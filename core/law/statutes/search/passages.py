"""The pieces of a provision that are ranked: its clauses, with short lists kept together."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import islice, pairwise

from core.law.statutes.clauses import Clause, Span, parse_clauses
from core.law.statutes.periods import PeriodMention, time_limits_in
from core.law.statutes.wording import cues
from core.retrieval.keywords import stems

MOST_PASSAGES = 2000
WINDOW_CHARS = 1000
_KEPT_TOGETHER_CHARS = 450
_BARE_LEAD_IN_CHARS = 60
_LEAD_IN_CHARS = 160
_TERM_CHARS = 100  # a defined term opens its clause


@dataclass(frozen=True, eq=False)
class Passage:
    clause: Clause
    span: Span
    """All of the clause, its words above its first child, or a part of those if they are long."""

    @property
    def text(self) -> str:
        return self.clause.source[slice(*self.span)]

    @property
    def lead_in(self) -> str:
        """The last words of the sentence that it goes on with."""
        above = self.clause.lead_ins() if self.clause.kind in ("clause", "words") else []
        words = above[-1].own_text if above else ""
        return words if len(words) <= _LEAD_IN_CHARS else words[-_LEAD_IN_CHARS:].partition(" ")[2]

    @cached_property
    def stems(self) -> frozenset[str]:
        return frozenset(self._words)

    @cached_property
    def pairs(self) -> frozenset[tuple[str, str]]:
        return frozenset(pairwise(self._words))

    @cached_property
    def stems_around(self) -> frozenset[str]:
        """Those of the words that govern it."""
        around = (*self.clause.lead_ins(), *self.clause.closing_words())
        return frozenset().union(*(stem_set(clause.own_text) for clause in around))

    @cached_property
    def time_limits(self) -> list[PeriodMention]:
        """Those that it sets: "the said period of thirty days" was set before."""
        text = self.text
        return [
            m for m in time_limits_in(text) if not cues.SAID_PERIOD.search(text[: m.span[0]][-40:])
        ]

    @cached_property
    def steps(self) -> frozenset[str]:
        return cues.steps_worded(f"{self.lead_in} {self.text}")

    @cached_property
    def stems_of_step(self) -> frozenset[str]:
        """Without those of the event from which its time runs."""
        return stem_set(cues.WORDED_EVENT.sub(" ", self.text))

    @cached_property
    def defined_terms(self) -> set[str]:
        return cues.quoted_terms(self.text[:_TERM_CHARS])

    @cached_property
    def _words(self) -> list[str]:
        return stems(self.text)


@lru_cache(maxsize=1024)
def passages_of(text: str) -> list[Passage]:
    """In the order of a provision's text. There is always one. Illustrations are left out."""
    root = parse_clauses(text)
    return list(islice(_passages(root), MOST_PASSAGES)) or [Passage(root, root.own)]


def windows(text: str, span: Span, size: int) -> Iterator[Span]:
    """Spans of at most `size` characters, which end at a line's or a sentence's end if they can."""
    piece = re.compile(
        rf"(?s)\S(?:.{{0,{size - 1}}}\Z|.{{{size // 2},{size - 2}}}[.;:](?=\s)"
        rf"|.{{0,{size - 1}}}(?=\s)|.{{{size - 1}}})"
    )
    for found in piece.finditer(text, *span):
        yield found.start(), found.start() + len(found[0].rstrip())


def _passages(clause: Clause) -> Iterator[Passage]:
    if clause.kind == "illustration":
        return
    if clause.children and _is_one_thought(clause):
        yield Passage(clause, clause.span)
        return
    if not clause.children or len(clause.own_text) > _BARE_LEAD_IN_CHARS:
        for span in windows(clause.source, clause.own, WINDOW_CHARS):
            yield Passage(clause, span)
    for child in clause.children:
        yield from _passages(child)


def _is_one_thought(clause: Clause) -> bool:
    """A short sentence with a list in it, and no choice of periods."""
    if len(clause.text) > _KEPT_TOGETHER_CHARS or not clause.own_text:
        return False
    only_a_list = all(c.kind in ("clause", "words") for c in clause.walk() if c is not clause)
    return only_a_list and len(time_limits_in(clause.text)) < 2


@lru_cache(maxsize=4096)
def stem_set(text: str) -> frozenset[str]:
    return frozenset(stems(text))
