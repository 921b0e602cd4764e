"""Takes a question apart: what it cites, which Acts it names, and the sides that it compares."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache

from core.law.citations import ActMention, Citation
from core.law.statutes import wording
from core.law.statutes.library.snapshot import StatuteLibrary
from core.law.statutes.wording.cues import topic_stems
from core.query import StatuteQuery

MAX_SEARCH_CHARS = 1500
_MAX_CITATIONS = 10
_MAX_SIDES = 3


@dataclass(frozen=True)
class Question:
    typed: str
    text: str
    """What is searched for: the question without its count and the names of Acts."""
    topic: str
    """The same, and without its citations too."""
    cited: tuple[Citation, ...]
    context: tuple[Citation, ...]
    """Citations that only describe something else, as in "appeal in a section 138 case"."""
    acts: tuple[str, ...]
    count: int | None

    @property
    def has_topic(self) -> bool:
        return bool(topic_stems(self.topic))


@cache
def _patterns(name: str) -> list[re.Pattern[str]]:
    return [re.compile(p, re.IGNORECASE) for p in wording.table("questions")[name]]


def parse(query: StatuteQuery, snapshot: StatuteLibrary) -> Question:
    text = " ".join(query.text[:MAX_SEARCH_CHARS].encode(errors="replace").decode().split())
    count = query.count
    for pattern in _patterns("counts"):
        if asked := pattern.search(text):
            count = count or int(asked["count"])
            text = f"{text[: asked.start()]} {text[asked.end() :]}".strip()
    citations = snapshot.citations(text)[:_MAX_CITATIONS]
    mentions = snapshot.find_acts(text)
    topic = without(text, [*citations, *mentions])
    # One word more is the noun itself: "section 138 case" alone still asks for section 138.
    describes = _patterns("described_by_citation")[0] if len(topic_stems(topic)) > 1 else None
    context = tuple(c for c in citations if describes and describes.match(text, c.end))
    given = [snapshot.resolve_act(act) or act for act in query.acts]
    return Question(
        typed=text,
        text=without(text, mentions) if topic_stems(topic) else text,
        topic=topic,
        cited=tuple(citation for citation in citations if citation not in context),
        context=context,
        acts=tuple(dict.fromkeys(given or [mention.act for mention in mentions])),
        count=count,
    )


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
