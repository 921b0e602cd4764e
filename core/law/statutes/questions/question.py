"""Takes a question apart: what it cites, which Acts it names, and the sides that it compares."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import dropwhile
from typing import Literal

from core.law.citations import ActMention, Citation
from core.law.statutes import wording
from core.law.statutes.library.snapshot import StatuteLibrary
from core.law.statutes.provision import Key
from core.law.statutes.questions.spelling import in_english
from core.law.statutes.wording.cues import (
    ASKED_EVENT,
    ASKS_AMOUNT,
    ASKS_ANEW,
    ASKS_PERIOD,
    ASKS_PUNISHMENT,
    ASPECT,
    matters_asked,
    steps_asked,
    topic_stems,
)
from core.query import StatuteQuery

MAX_SEARCH_CHARS = 1500
_END_CHARS = 500
_SENTENCE_END = re.compile(
    r"(?i)(?<=[.?!])(?<!\bs\.)(?<!\b(?:rs|no)\.)(?<!\b(?:sec|art|ltd)\.) (?=\D)"
)
_MAX_CITATIONS = 10
_MAX_SIDES = 3


@dataclass(frozen=True)
class Question:
    typed: str
    """In standard English, and without its count."""
    asking: str
    """The words that ask: a follow-up's own, or the last sentence after facts."""
    background: str
    """The rest: the facts told first, or the thread's subject."""
    topic: str
    """`typed` without its citations and the names of Acts."""
    cited: tuple[Citation, ...] = ()
    context: tuple[Citation, ...] = ()
    """Citations that only describe something else, as in "appeal in a section 138 case"."""
    acts: tuple[str, ...] = ()
    count: int | None = None
    follow_up: bool = False
    follows: Key | None = None
    """What led the last answer in the thread."""

    @property
    def has_topic(self) -> bool:
        return bool(topic_stems(self.topic))

    @property
    def has_subject(self) -> bool:
        """False for "section 17 time limit", which only asks for a part of what it cites."""
        return bool(topic_stems(ASPECT.sub("", self.topic) if self.cited else self.topic))

    @cached_property
    def wants(self) -> Literal["period", "punishment", "amount"] | None:
        text = self.asking
        if self.follow_up and not ASKS_ANEW.search(text):
            text = f"{_last_sentence(self.background)}. {text}"
        if ASKS_PUNISHMENT.search(text) and not self.steps & {"file", "pay", "notify"}:
            return "punishment"
        if ASKS_PERIOD.search(text):
            return "period"
        return "amount" if ASKS_AMOUNT.search(text) else None

    @cached_property
    def step_words(self) -> str:
        """The words that ask, without the event from which time runs."""
        return str(ASKED_EVENT.sub(" ", self.asking))

    @cached_property
    def matters(self) -> frozenset[str]:
        """The kinds of provision that it asks for: one on appeals, on jurisdiction, on scope."""
        return matters_asked(self.asking)

    @cached_property
    def steps(self) -> frozenset[str]:
        """The steps that it asks about. "Within how many days?" takes the background's."""
        return steps_asked(self.asking) or steps_asked(_last_sentence(self.background))


@cache
def _patterns(name: str) -> list[re.Pattern[str]]:
    return [re.compile(p, re.IGNORECASE) for p in wording.table("questions")[name]]


def parse(query: StatuteQuery, library: StatuteLibrary) -> Question:
    text, count = in_english(_within_limit(query.text)), query.count
    for pattern in _patterns("counts"):
        if asked := pattern.search(text):
            count = count or int(asked["count"])
            text = f"{text[: asked.start()]} {text[asked.end() :]}".strip()
    citations = library.citations(text)[:_MAX_CITATIONS]
    mentions = library.find_acts(text)
    topic = without(text, [*citations, *mentions])
    asking, background = _parted(text, in_english(_within_limit(query.follow_up)))
    # One word more is the noun itself: "section 138 case" alone still asks for section 138.
    describes = _patterns("described_by_citation")[0] if len(topic_stems(topic)) > 1 else None
    context = [c for c in citations if describes and describes.match(text, c.end)]
    if query.follow_up and topic_stems(ASPECT.sub("", asking)):
        own = {citation.section for citation in library.citations(asking)}
        context += [c for c in citations if c.section not in own and c not in context]
    named = (*query.acts, *(mention.act for mention in mentions))
    return Question(
        typed=text,
        asking=asking,
        background=background,
        topic=topic,
        cited=tuple(citation for citation in citations if citation not in context),
        context=tuple(context),
        acts=tuple(dict.fromkeys(library.resolve_act(act) or act for act in named)),
        count=count,
        follow_up=bool(query.follow_up),
        follows=Key(*query.follows) if query.follows else None,
    )


def _within_limit(text: str) -> str:
    """A long account keeps its end, where the question is."""
    if len(text) > MAX_SEARCH_CHARS:
        text = f"{text[: MAX_SEARCH_CHARS - _END_CHARS]} {text[-_END_CHARS:]}"
    return text.encode(errors="replace").decode()


def _parted(text: str, follow_up: str) -> tuple[str, str]:
    """The words that ask, and their background."""
    if follow_up:
        own = set(follow_up.rstrip("?. ").split())
        words = list(dropwhile(own.__contains__, text.rstrip("?. ").split()))
        return follow_up, " ".join(list(dropwhile(own.__contains__, words[::-1]))[::-1]).strip(":")
    sentences = _SENTENCE_END.split(text)
    asks = _patterns("asks")[0]
    first = next((n for n, sentence in enumerate(sentences) if asks.search(sentence)), 0)
    if first == 0:
        return text, ""
    return " ".join(sentences[first:]), " ".join(sentences[:first])


def _last_sentence(text: str) -> str:
    return re.split(r"[.?:] ", text)[-1]


def sides_of(text: str) -> list[str]:
    """The things compared, or nothing when they cannot be told apart."""
    for tail in _patterns("comparison_frames"):
        text = tail.sub("", text)
    for pattern in _patterns("comparisons"):
        if found := pattern.search(text[:400]):
            parts = (part for side in found.groups() for part in _patterns("more")[0].split(side))
            sides = [part.strip(" ,.?:;-") for part in parts if topic_stems(part)]
            if len(sides) > 1:
                return sides[:_MAX_SIDES]
    return []


def without(text: str, spans: Iterable[Citation | ActMention]) -> str:
    letters = list(text)
    for span in spans:
        lead = re.search(r"(?i)\b(?:under|in|of|per)\s(?:the\s)?$", text[: span.start])
        start = lead.start() if lead else span.start
        letters[start : span.end] = " " * (span.end - start)
    return " ".join("".join(letters).split())
