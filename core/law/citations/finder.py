"""Finds runs of numbers, then decides from their neighbours whether they cite, and which Act."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace

from core.law.citations.names import ActMention, ActNames, vocabulary
from core.law.citations.numbers import order_section
from core.law.citations.others import other_law_at, other_law_ending
from core.law.citations.runs import (
    ARTICLE_WORD,
    PART_OF,
    SECTION_WORD,
    Number,
    idioms,
    is_quantity,
    parts_named,
    read_run,
)

_LONGEST_NAME = 120
_START = re.compile(r"(?<![0-9$₹])(?<![0-9][.,/-])[1-9]")
_LEAD = re.compile(
    rf"(?<![\w'’.])(?<!sub-)(?<!sub )(?<!sub- )(?:{PART_OF})?"
    rf"(?:(?P<article>{ARTICLE_WORD})|{SECTION_WORD})\.?[\s:-]{{0,3}}"
    r"(?(article)|(?:(?:nos?\.?|number)\s?)?)$",  # "Article No. 1" is an exhibit
    re.IGNORECASE,
)
_LINK = re.compile(
    r"(?i)(?:[\s,]{0,3}\(?(?:part[-\s]{0,2}(?:ii|i|1|2)|[a-z]{5,7}ly)\b\)?)?"
    r"(?:,?\s{1,30}(?:etc\.?|respectively|as the case may be|clause \(\w{1,4}\)"
    r"|\((?:both )?inclusive[^()]{0,60}\)))?"
    r"(?:\s{1,30}(?:of|in)\s{1,30}(?:the\s{1,30})?(?:first\s)?schedule(?:\s(?:i|1)\b)?)?"
    r"(?:[./](?=\sof))?[\s,(-]{0,30}(?:(?:(?P<of>of)|in|under|to(?=\sthe))\s{1,30})?(?:the\s{1,30})?"
    r"(?:(?:old|new|erstwhile)\s)?"
)
_ORDER = re.compile(
    r"\b(?:order\s{1,30}|o\.\s?|o\s?(?=[0-9]))(?P<order>[ivxl]{1,7}|[1-9][0-9]?)[-\s]?(?P<letter>[ab])?"
    r"(?:[\s,]{0,3}(?:rules?|r\.?)\s{0,3}(?=[1-9])|\b(?P<whole>))",
    re.IGNORECASE,
)
_RULE_OF = re.compile(r"(?i)\brule\s([1-9][0-9]{0,2}[a-z]?)\sof\s$")
_PROCEEDING = re.compile(
    r"(?i)\s(?:case|complaint|notice|matter|proceeding|petition|application|charge|fir|offence|"
    r"conviction|prosecution|trial|(?:non-?)?(?:bailable|cognizable)|compoundable)s?\b"
)
_ACCUSED_UNDER = re.compile(
    r"(?i)\b(?:booked|charged|convicted|punishable|punishment|fir|case|complaint|notice|bail|"
    r"offence)s?\s(?:under|for|in|of)\s$"
)
_NOT_A_SECTION = re.compile(
    r"(?i)(?:\b(?:top|first|last|best|rs|no|rules?|order|chapter|part|para|page|clause|schedule)"
    r"\.?\s?|sub[-\s]{0,2}section\s|[a-z])$"
)


@dataclass(frozen=True)
class Citation:
    act: str | None
    """A code. For a law that has none, its name as written. None when no law is named."""
    section: str
    """ "138", "498A", "Order 37 Rule 2", or "Article 62" of the Limitation Act's Schedule."""
    subsection: str | None
    """With its brackets: "(2)", "(1)(a)"."""
    start: int
    end: int

    @property
    def known(self) -> bool:
        """Whether `act` is one of `act_codes()`."""
        return self.act in vocabulary()["acts"]


class CitationFinder:
    """`others` adds Acts, by code and title, to those that are always recognised."""

    def __init__(self, others: Mapping[str, str] | None = None) -> None:
        self._names = ActNames(others)

    def acts(self, text: str) -> list[ActMention]:
        return list(self._names.mentions(text))

    def code_of(self, name: str) -> str | None:
        """The Act that the whole of `name` names, so not one that it amends or resembles."""
        name = re.sub(r"(?i)^the\s", "", name.strip(" ."))
        mention = self._names.at(name, 0, cited=True)
        whole = mention and mention.end == len(name) and mention.act in self._names
        return mention.act if mention and whole else None

    def citations(self, text: str) -> list[Citation]:
        found = list(self._orders(text))
        taken = {index for citation in found for index in range(citation.start, citation.end)}
        position = claimed = 0
        while start := _START.search(text, position):
            run = [] if start.start() in taken else read_run(text, start.start())
            position = run[-1].end if run else start.end()
            if run and (cited := self._cited(text, run, claimed)):
                found += cited
                position = claimed = cited[-1].end
        return sorted(found, key=lambda citation: citation.start)

    def _cited(self, text: str, run: list[Number], claimed: int) -> list[Citation]:
        """`claimed` is where the last citation ended: its Act is not this one's too."""
        first = run[0]
        lead = _LEAD.search(text, max(claimed, first.start - 80), first.start)
        if lead:
            parts = first.subsection or parts_named(lead[0])
            run = [replace(first, subsection=parts, start=lead.start()), *run[1:]]
        elif is_quantity(text, first):
            return []
        law = self._law(text, run, claimed, cited=bool(lead))
        act = law.act if law else None
        if lead and lead["article"]:
            nearby = text[max(0, first.start - 80) : first.end + 80].lower()
            act = act or ("LA" if "limitation" in nearby and "constitu" not in nearby else "COI")
            if act == "LA":
                run = [replace(each, section=f"Article {each.section}") for each in run]
        elif not law:
            act = _idiom(text, run, cited=bool(lead))
            if not act and not lead:
                return []
        citations = [Citation(act, n.section, n.subsection, n.start, n.end) for n in run]
        return _covering(citations, law)

    def _law(self, text: str, run: list[Number], claimed: int, *, cited: bool) -> ActMention | None:
        start, end = run[0].start, run[-1].end
        after, after_of = self._law_after(text, end, cited=cited)
        if not cited and after:
            counted = _NOT_A_SECTION.search(text, max(0, start - 16), start)
            plural = text[after.end : after.end + 11].lower().startswith((" sections", " provis"))
            after = None if counted or plural else after
        if after and after_of:
            return after
        before = self._law_before(text, start, claimed, cited=cited)
        loosely = before and "," in text[before.end : start]
        return (after or before) if loosely else (before or after)

    def _law_after(self, text: str, end: int, *, cited: bool) -> tuple[ActMention | None, bool]:
        link = _LINK.match(text, end)
        assert link  # every part of it is optional
        after_of = bool(link["of"])
        if mention := self._names.at(text, link.end(), cited=cited):
            return mention, after_of
        if cited and (other := other_law_at(text, link.end(), after_of=after_of)):
            return _as_written(other), after_of
        return None, after_of

    def _law_before(self, text: str, start: int, claimed: int, *, cited: bool) -> ActMention | None:
        window = max(claimed, start - _LONGEST_NAME)
        before = text[window:start].rstrip(" ,:-(" if cited else " :-")
        if re.search(r"\.\s?\w\.$", before[-4:]):
            before = before[:-1]  # the last dot of "I.P.C."
        before = before.removesuffix("'s").removesuffix("’s")
        end = window + len(before)
        if not before[-1:].isalnum():
            return None
        if mention := self._names.ending(text, window, end, cited=cited):
            return mention
        other = other_law_ending(text, window, end) if cited else None
        return _as_written(other) if other else None

    def _orders(self, text: str) -> Iterator[Citation]:
        for match in _ORDER.finditer(text):
            start = match.start()
            rules = [] if match["whole"] is not None else read_run(text, match.end())
            if not rules and (rule := _RULE_OF.search(text, max(0, start - 16), start)):
                start, rules = rule.start(), [Number(rule[1], None, rule.start(), match.end())]
            law, _ = self._law_after(text, rules[-1].end if rules else match.end(), cited=True)
            law = law or self._law_before(text, start, 0, cited=False)
            numeral = match["order"]
            # "An order I passed" and "order 2 copies" cite nothing.
            evident = (law and law.act == "CPC") or (numeral.isupper() and len(numeral) > 1)
            if not rules and not evident and match[0].lower().strip() != "order 37":
                continue
            act = law.act if law else "CPC"
            citations = [
                Citation(
                    act,
                    order_section(numeral, match["letter"], r.section),
                    r.subsection,
                    r.start,
                    r.end,
                )
                for r in rules or [Number("", None, *match.span())]
            ]
            yield from _covering([replace(citations[0], start=start), *citations[1:]], law)


def _as_written(match: re.Match[str]) -> ActMention:
    return ActMention(" ".join(match[0].split()), *match.span())


def _covering(citations: list[Citation], law: ActMention | None) -> list[Citation]:
    """Stretch the run over the name of its Act, so that no word of a citation is left over."""
    if law:
        citations[0] = replace(citations[0], start=min(citations[0].start, law.start))
        citations[-1] = replace(citations[-1], end=max(citations[-1].end, law.end))
    return citations


def _idiom(text: str, run: list[Number], *, cited: bool) -> str | None:
    """The Act behind "a 138 case" or a lone "498-A"."""
    first = run[0]
    act = idioms().get(first.section + (first.subsection or "")) or idioms().get(first.section)
    if not act or _PROCEEDING.match(text, run[-1].end):
        return act
    if cited or _NOT_A_SECTION.search(text, max(0, first.start - 16), first.start):
        return None
    accused = _ACCUSED_UNDER.search(text, max(0, first.start - 24), first.start)
    return act if accused or not first.section.isdigit() else None
