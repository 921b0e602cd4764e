"""The second step of reading citations: from what the text says to the provisions that it means.

A reference that could mean two things resolves to neither.
"""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache

from core.law.citations.finder import Reference, ReferenceFinder
from core.law.citations.names import ActMention, ActNames
from core.law.citations.numbers import ASCII_DIGITS
from core.law.citations.titles import enabling_act, titles, unit_of, vocabulary

_NEARBY = 80
_DELEGATED = ("rule", "regulation", "paragraph")
_ITS_RULES = re.compile(r"(?i)\s(?:rules|regulations)\b(?!\s?\d{1,3}\b)")


@dataclass(frozen=True)
class Citation:
    act: str | None
    """A code. For a law that has none, or is ambiguous, its name. None when no law is named."""
    section: str
    """ "138", "498A", "4.2.1", "Order 37 Rule 2", or the Limitation Schedule's "Article 62"."""
    subsection: str | None
    """ "(2)", "(1)(a)", "proviso (b)", "(1) second proviso", "Explanation 2"."""
    start: int
    end: int
    candidates: tuple[str, ...] = ()
    """What an ambiguous `act` could mean: codes, and the titles of laws that have none."""

    @property
    def known(self) -> bool:
        """Whether `act` is one of `act_codes()`."""
        return self.act in titles()

    @property
    def number(self) -> str:
        """The section with its part: "13(2)", "138 proviso (b)"."""
        part = self.subsection or ""
        return f"{self.section} {part}" if part[:1].isalpha() else self.section + part


class CitationFinder:
    """`loaded` adds laws, as titles by code, to those that are always recognised."""

    def __init__(self, loaded: Mapping[str, str] | None = None) -> None:
        self._names = ActNames(loaded)
        self._finder = ReferenceFinder(self._names)

    def acts(self, text: str) -> list[ActMention]:
        return list(self._names.mentions(text))

    def knows(self, code: str) -> bool:
        return code in self._names.titles

    def code_of(self, name: str) -> str | None:
        """The law that the whole of `name` names, so not one that it amends or resembles."""
        name = re.sub(r"(?i)^the\s", "", name.strip(" ."))
        mention = self._names.at(name, 0, cited=True)
        whole = mention and mention.end == len(name) and self.knows(mention.act)
        return mention.act if mention and whole else None

    def citations(self, text: str) -> list[Citation]:
        text = text.translate(ASCII_DIGITS)
        references = self._finder.references(text)
        found = [c for each in references for c in self._resolved(each, references, text)]
        return sorted(found, key=lambda citation: citation.start)

    def _resolved(
        self, reference: Reference, others: Sequence[Reference], text: str
    ) -> list[Citation]:
        law, unit = reference.law, reference.unit
        if law:
            law = self._fitting(_settled(law, others), reference, text)
        if not law and unit in (None, *_DELEGATED):
            return []
        act = law.act if law else None
        if not law and unit == "order":
            act = "CPC"
        elif not law and unit == "article":
            act = _law_of_bare_article(reference, others, text)
        # The Articles of an Act are the entries of its Schedule, not its sections.
        scheduled = unit == "article" and act != "COI" and act in self._names.titles
        citations = [
            Citation(
                act,
                f"Article {number.section}" if scheduled else number.section,
                number.subsection,
                number.start,
                number.end,
                law.candidates if law else (),
            )
            for number in reference.numbers
        ]
        if law:  # so that no word of a citation is left over
            citations[0] = replace(citations[0], start=min(citations[0].start, law.start))
            citations[-1] = replace(citations[-1], end=max(citations[-1].end, law.end))
        return citations

    def _fitting(self, law: ActMention, reference: Reference, text: str) -> ActMention | None:
        """The law, if it has provisions of the kind cited. A regulation is never a section."""
        unit, title = reference.unit, self._names.titles.get(law.act)
        its_unit = unit_of(title or law.act)
        if its_unit in _DELEGATED:
            if not unit and law.end <= reference.numbers[0].start and not title:
                return None
            return None if law.weak and unit not in _DELEGATED else law
        suffix = _ITS_RULES.match(text, law.end)
        if unit not in ("rule", "regulation") or not (title or law.candidates):
            return None if unit in _DELEGATED else law
        if law.act == "CPC":
            return None  # a Rule without its Order
        made = tuple(
            code
            for code in vocabulary()["acts"]
            if enabling_act(code) == law.act and unit_of(titles()[code]) == unit
        )
        end = suffix.end() if suffix else law.end
        if len(made) == 1:
            return ActMention(made[0], law.start, end)
        name = " ".join(text[law.start : law.end].split())
        return ActMention(f"{unit}s under the {name}", law.start, end, made)


def _settled(law: ActMention, others: Sequence[Reference]) -> ActMention:
    """ "The Companies Act" is that of 1956 in a text that cites it in full, and not the other."""
    if not law.candidates:
        return law
    named = {other.law.act for other in others if other.law} & set(law.candidates)
    return ActMention(named.pop(), law.start, law.end) if len(named) == 1 else law


def _law_of_bare_article(
    reference: Reference, others: Sequence[Reference], text: str
) -> str | None:
    """The law whose Article of that number the text cites elsewhere, or else the likeliest."""
    first = reference.numbers[0]
    named = {
        other.law.act
        for other in others
        if other.law and other.unit == "article"
        if any(number.section == first.section for number in other.numbers)
    }
    if named:
        return named.pop() if len(named) == 1 else None
    nearby = text[max(0, first.start - _NEARBY) : first.end + _NEARBY]
    if "constitu" in nearby.lower():
        return "COI"
    if "limitation" in nearby.lower():
        return "LA"
    document = _documents().search(nearby)
    if document and not re.search(r"(?i)\bwrit\b|fundamental|high court|supreme court", nearby):
        return document[0]
    return "COI"


@cache
def _documents() -> re.Pattern[str]:
    return re.compile(rf"(?i)\b(?:{'|'.join(vocabulary()['treaties'])})\b")
