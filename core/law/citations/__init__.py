"""Citations and the names of Acts in running text. Shared by routing, statutes and cases."""

from functools import cache

from core.law.citations.finder import Citation, CitationFinder
from core.law.citations.names import ActMention, act_codes, act_name, short_act_name
from core.law.citations.numbers import label, normal_section, section_order

__all__ = [
    "ActMention",
    "Citation",
    "CitationFinder",
    "act_codes",
    "act_name",
    "find_acts",
    "find_citations",
    "label",
    "normal_section",
    "section_order",
    "short_act_name",
]


@cache
def _finder() -> CitationFinder:
    return CitationFinder()


def find_citations(text: str) -> list[Citation]:
    """Every provision that the text cites, in order."""
    return _finder().citations(text)


def find_acts(text: str) -> list[ActMention]:
    """Every place where the text names one of the Acts that have a code, in order."""
    return _finder().acts(text)
