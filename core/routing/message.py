"""One message, analysed once for all the readers: its tokens, loan spans and topic cues."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import NamedTuple

from core.routing.lexicon import Lexicon
from core.routing.phrases import words
from core.routing.tagging.spans import TaggedSpan
from core.routing.tagging.tagger import tag
from core.routing.tokens import tokenise

CASE_ID = "caseid"
"""The token that stands for any case's id."""
_CASE_ID = re.compile(
    r"""(?<![\w-])(?:
      (?P<stem>file|build|sample|upload|demo)(?P<gap>_|-|\s?\#\s?|\sno\.?\s?|\s?)(?P<number>\d+)
    | (?P<year>(?:19|20)\d\d)[-\s_]?INSC[-\s_]?(?P<serial>\d+)
    | (?P<named>(?:file|build|sample|upload|demo|case)_(?!id\b|name\b)[\w-]*[^\W_])
    )(?![\w-])""",
    re.VERBOSE | re.IGNORECASE,
)
_FILE_AS_A_VERB = re.compile(
    r"(?i)\b(?:can|i|we|you|they|he|she|must|should|(?:how|when|where|days|time|have|want|need) to)"
    r"\s$"
)
_COUNTED = re.compile(
    r"(?i)\s?(?:k\b|%|days?|months?|years?|complaints?|cases|suits?|petitions?|applications?|"
    r"notices?|proceedings?|appeals|loans?|ni\b)"
)


class Cue(NamedTuple):
    """A phrase of `topics.toml` or `legal_frames.toml`, and the tokens that it covers."""

    name: str
    first: int
    stop: int


class CaseId(NamedTuple):
    id: str
    start: int
    end: int


class ParsedMessage:
    def __init__(self, text: str, lexicon: Lexicon) -> None:
        self.text = text
        self.lexicon = lexicon
        self.case_ids = list(_case_ids(text))
        # An id is one opaque thing: the 2024 in 2024-INSC-205 is no vintage.
        for _, start, end in self.case_ids:
            text = text[:start] + CASE_ID.ljust(end - start)[: end - start] + text[end:]
        self.tokens = tokenise(text)
        lexicon.speller.respell(self.tokens)
        self.spans: list[TaggedSpan] = tag(self.tokens, text, lexicon)

    @cached_property
    def cues(self) -> list[Cue]:
        at = self.lexicon.topics.at
        cues = [
            Cue(name, first, stop)
            for first in range(len(self.tokens))
            for stop, names in at(self.tokens, first)
            for name in names
        ]
        # "Attachment before judgment" asks for no judgment, and "civil courts" for no court's view.
        machinery = {n for c in cues if c.name == "law.machinery" for n in range(c.first, c.stop)}
        if not machinery or self.case_ids:
            return cues
        return [
            cue
            for cue in cues
            if not (cue.name.startswith(("cases.", "role.")) and cue.stop - 1 in machinery)
        ]

    @cached_property
    def cue_names(self) -> frozenset[str]:
        return frozenset(cue.name for cue in self.cues)

    @cached_property
    def words(self) -> list[str]:
        return [token.text for token in self.tokens if token.kind != "mark"]

    @cached_property
    def strange(self) -> list[TaggedSpan]:
        """What a loan question has no use for."""
        return [span for span in self.spans if span.kind in ("word", "condition")]

    @cached_property
    def cites_law(self) -> bool:
        if not self.strange:
            return False
        from core.law.citations import find_acts, find_citations

        return bool(find_acts(self.text) or find_citations(self.text))

    @cached_property
    def is_legal(self) -> bool:
        """Whether it has a legal word that a loan question has no use for."""
        unknown = {span.start for span in self.strange if span.kind == "word"}
        legal = self.covered_by("law.term", "cases.noun", "cases.court")
        return bool(self.case_ids) or any(self.tokens[n].start in unknown for n in legal)

    @cached_property
    def leans(self) -> bool:
        """Whether its wording leans on an earlier message: "and ...", "... instead"."""
        carries_on = not words("carrying_on").isdisjoint(self.words)
        return carries_on or bool(self.opener) or self.words[-1:] == ["only"]

    @cached_property
    def opener(self) -> str:
        """The "and" or "what about" that it starts with, after any "hmm," or earlier sentence."""
        tokens = self.tokens
        for cue in self.cues:
            if cue.name == "thread.opener" and cue.first < 6:
                idle = (
                    t.kind == "mark" or t.text in words("interjection") for t in tokens[: cue.first]
                )
                if all(idle):
                    return tokens[cue.first].text
        pivots = (cue for cue in self.cues if cue.name == "thread.pivot" and cue.first)
        return next(("and" for cue in pivots if tokens[cue.first - 1].text in ".!?"), "")

    def within(self, stretches: Iterable[tuple[int, int]]) -> set[int]:
        """The tokens that start inside any of these stretches of the text."""
        starts = [token.start for token in self.tokens]
        edges = ((bisect_left(starts, start), bisect_left(starts, end)) for start, end in stretches)
        return {index for first, stop in edges for index in range(first, stop)}

    def has(self, *names: str) -> bool:
        return not self.cue_names.isdisjoint(names)

    def covered_by(self, *prefixes: str) -> set[int]:
        """The tokens inside cues whose names start so."""
        cues = (cue for cue in self.cues if cue.name.startswith(prefixes))
        return {index for cue in cues for index in range(cue.first, cue.stop)}

    def opens_with(self, name: str) -> bool:
        return any(cue.name == name and cue.first == 0 for cue in self.cues)

    def typed(self, first: int, stop: int) -> str:
        return self.text[self.tokens[first].start : self.tokens[stop - 1].end]


def _case_ids(text: str) -> Iterator[CaseId]:
    for found in _CASE_ID.finditer(text):
        start, end = found.span()
        if found["serial"]:
            yield CaseId(f"{found['year']}-INSC-{found['serial']}", start, end)
        elif found["named"]:
            yield CaseId(found["named"], start, end)
        elif found["gap"] != " " or not (
            _FILE_AS_A_VERB.search(text, max(0, start - 12), start) or _COUNTED.match(text, end)
        ):
            yield CaseId(f"{found['stem'].lower()}_{found['number']}", start, end)
