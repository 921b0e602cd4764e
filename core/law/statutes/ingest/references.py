"""Which provisions each provision's text refers to."""

import re
from collections.abc import Iterable, Iterator

from core.law.citations import Citation, CitationFinder
from core.law.statutes.provision import Key, Provision

_ELSEWHERE = re.compile(
    r"(?i)[\s,]{0,2}(?:thereof|of (?:that|the said|the aforesaid|the principal|the same|such) )"
)
_NAMES_A_LAW = re.compile(r"(?:Act|Code|Sanhita|Adhiniyam),? \d{4}|Penal Code")
_OWN_RULE = re.compile(r"(?<![\w-])rules? (\d{1,3}[A-Z]?)\b(?!,? of (?:Order|the))")


def references(provisions: Iterable[Provision], finder: CitationFinder) -> dict[Key, list[Key]]:
    return {
        p.key: [key for key in dict.fromkeys(_cited(p, finder)) if key != p.key]
        for p in provisions
        if not p.repealed and not p.damaged
    }


def _cited(provision: Provision, finder: CitationFinder) -> Iterator[Key]:
    for line in provision.text.split("\n"):
        citations = finder.citations(line)
        for index, citation in enumerate(citations):
            if act := citation.act or _implied_act(provision, line, citations[index:]):
                yield Key(act, citation.section)
        if order := re.match(r"Order \w+", provision.section):
            for rule in _OWN_RULE.finditer(line):
                if not any(c.start <= rule.start() < c.end for c in citations):
                    yield Key(provision.act, f"{order[0]} Rule {rule[1]}")


def _implied_act(provision: Provision, line: str, onward: list[Citation]) -> str | None:
    """A bare "section 13" is of the same Act, unless its list ends in "of that Act"."""
    last = onward[0]
    for citation in onward[1:]:
        if citation.act or citation.start - last.end > 12:
            break
        last = citation
    if _ELSEWHERE.match(line, last.end) or provision.act == "COI":
        return None
    # "the Companies Act, 2013, in section 8," names the other law first.
    named_first = _NAMES_A_LAW.search(line, max(0, onward[0].start - 32), onward[0].start)
    if named_first and not re.search(r"\b(?:or|and|under)\b", line[named_first.end() : last.start]):
        return None
    return provision.act
