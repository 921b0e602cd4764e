"""Citations and the names of Acts in running text. Shared by routing, statutes and cases."""

from functools import cache

from core.law.citations.names import ActMention
from core.law.citations.numbers import normal_section, section_order
from core.law.citations.resolver import Citation, CitationFinder
from core.law.citations.titles import (
    Unit,
    act_codes,
    act_name,
    core_codes,
    enabling_act,
    full_citation,
    label,
    pack_of,
    short_act_name,
    unit_of,
)

__all__ = [
    "ActMention",
    "Citation",
    "CitationFinder",
    "Unit",
    "act_codes",
    "act_name",
    "core_codes",
    "enabling_act",
    "find_acts",
    "find_citations",
    "full_citation",
    "label",
    "normal_section",
    "pack_of",
    "section_order",
    "short_act_name",
    "unit_of",
]


@cache
def _finder() -> CitationFinder:
    return CitationFinder()


def find_citations(text: str) -> list[Citation]:
    """Every provision that the text cites, in order."""
    return _finder().citations(text)


def find_acts(text: str) -> list[ActMention]:
    """Every place where the text names, without ambiguity, a law that has a code."""
    return [mention for mention in _finder().acts(text) if not mention.candidates]
