"""The first step of reading citations: runs of numbers, with the word and the law beside each."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Literal

from core.law.citations.names import ActMention, ActNames
from core.law.citations.numbers import order_section
from core.law.citations.others import other_law_at, other_law_ending
from core.law.citations.runs import (
    PART_OF,
    UNIT_WORD,
    Number,
    idioms,
    is_quantity,
    joined_parts,
    parts_named,
    read_paragraph,
    read_run,
)
from core.law.citations.titles import Unit

_LONGEST_NAME = 180
_START = re.compile(r"(?<![0-9$₹])(?<![0-9][.,/-])[1-9]")
_LEAD = re.compile(
    rf"(?<![\w'’.])(?<!sub-)(?<!sub )(?<!sub- )(?:{PART_OF})?"
    rf"{UNIT_WORD}\.?[\s:-]{{0,3}}"
    r"(?(article)|(?:(?:nos?\.?|number)\s?)?)$",  # "Article No. 1" is an exhibit
    re.IGNORECASE,
)
_UNIT_BEFORE = re.compile(rf"(?i){UNIT_WORD}\.?[\s:-]{{0,3}}(?:(?:nos?\.?|number)\s?)?$")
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
_POSSESSIVE = re.compile(r"(?:['’]s|\s(?:k[aie]|का|की|के))$")
_NAME_END = re.compile(r"[\w\u0900-\u0963]")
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
class Reference:
    """A run of numbers as the text has it, before it is resolved to provisions."""

    numbers: tuple[Number, ...]
    unit: Unit | Literal["order"] | None
    """The word that led it, if any did."""
    law: ActMention | None
    """The law named beside it, or that a well-known number implies."""


class ReferenceFinder:
    def __init__(self, names: ActNames) -> None:
        self._names = names

    def references(self, text: str) -> list[Reference]:
        found = list(self._orders(text))
        taken = {at for each in found for n in each.numbers for at in range(n.start, n.end)}
        position = claimed = 0
        while start := _START.search(text, position):
            position = start.end()
            if start.start() in taken:
                continue
            run = read_run(text, start.start()) or read_paragraph(text, start.start())
            position = run[-1].end if run else position
            if run and (reference := self._reference(text, run, claimed)):
                found.append(reference)
                position = claimed = max(position, reference.law.end if reference.law else 0)
        return found

    def _reference(self, text: str, run: list[Number], claimed: int) -> Reference | None:
        """`claimed` is where the last reference ended: its law is not this one's too."""
        first = run[0]
        lead = _lead(text, claimed, first.start)
        unit = _unit(lead) if lead else None
        if "." in first.section and unit != "paragraph":
            return None
        if lead:
            parts = joined_parts(first.subsection, parts_named(lead[0]))
            run = [replace(first, subsection=parts, start=lead.start()), *run[1:]]
        elif is_quantity(text, first):
            return None
        law = self._law(text, run, claimed, cited=bool(lead))
        if not law and unit in (None, "section") and (act := _idiom(text, run, cited=bool(lead))):
            law = ActMention(act, run[0].start, run[-1].end)
        return Reference(tuple(run), unit, law) if law or lead else None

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
        before = _POSSESSIVE.sub("", before)
        end = window + len(before)
        if not _NAME_END.match(before[-1:]):
            return None
        if mention := self._names.ending(text, window, end, cited=cited):
            return mention
        other = other_law_ending(text, window, end) if cited else None
        return _as_written(other) if other else None

    def _orders(self, text: str) -> Iterator[Reference]:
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
            if rules or evident or match[0].lower().strip() == "order 37":
                first, *rest = (
                    replace(rule, section=order_section(numeral, match["letter"], rule.section))
                    for rule in rules or [Number("", None, *match.span())]
                )
                yield Reference((replace(first, start=start), *rest), "order", law)


def _lead(text: str, claimed: int, start: int) -> re.Match[str] | None:
    """The "section" before a number. Most numbers have none, so the cheap search comes first."""
    if not _UNIT_BEFORE.search(text, max(claimed, start - 22), start):
        return None
    return _LEAD.search(text, max(claimed, start - 100), start)


def _unit(lead: re.Match[str]) -> Unit:
    units: tuple[Unit, ...] = ("article", "rule", "regulation", "paragraph")
    return next((unit for unit in units if lead[unit]), "section")


def _as_written(match: re.Match[str]) -> ActMention:
    return ActMention(" ".join(match[0].split()), *match.span())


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
