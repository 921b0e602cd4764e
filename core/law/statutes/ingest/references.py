"""Which provisions each provision's text refers to."""

import re
from collections.abc import Iterator

from core.law.citations import Citation, CitationFinder, enabling_act
from core.law.statutes.ingest.assembly import Assembled
from core.law.statutes.provision import Key, Provision

_ELSEWHERE = re.compile(
    r"(?i)[\s,]{0,2}(?:thereof|of (?:that|the said|the aforesaid|the principal|the same|such) )"
)
_NAMES_A_LAW = re.compile(r"(?:Act|Code|Sanhita|Adhiniyam),? \d{4}|Penal Code")
_MAY_CITE = re.compile(r"(?:ection|rticle|ule|egulation|aragraph)s? \d|Order [IVXL\d]")
_OWN_PROVISION = re.compile(
    r"(?<![\w-])(?P<unit>(?i:rule|regulation|paragraph))s? (?P<number>\d{1,3}(?:\.\d+)*[A-Z]?)\b"
    r"(?!\.\d|,? of (?:Order|the))"
)


def references(instrument: Assembled, finder: CitationFinder) -> dict[Key, list[Key]]:
    """A target need not be loaded, but its law must have a code."""
    found = {}
    for provision in instrument.provisions:
        if not provision.repealed and not provision.damaged:
            cited = dict.fromkeys(_cited(provision, finder))
            found[provision.key] = [key for key in cited if key != provision.key]
    return found


def _cited(provision: Provision, finder: CitationFinder) -> Iterator[Key]:
    order = re.match(r"Order \w+", provision.section)
    unit = "rule" if order else provision.unit
    for line in filter(_MAY_CITE.search, provision.text.split("\n")):
        citations = finder.citations(line)
        for index, citation in enumerate(citations):
            act = citation.act or _implied_act(provision, line, citations[index:])
            if act and finder.knows(act):
                yield Key(act, citation.section)
        for own in _OWN_PROVISION.finditer(line):
            cited = any(citation.start <= own.start() < citation.end for citation in citations)
            if own["unit"].lower() == unit and not cited:
                number = f"{order[0]} Rule {own['number']}" if order else own["number"]
                yield Key(provision.act, number)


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
    if provision.unit in ("rule", "regulation", "paragraph"):  # these have no sections
        return enabling_act(provision.act)
    return provision.act
