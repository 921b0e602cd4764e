"""The court, years, provision and number of results that a question about judgments names."""

import re
from dataclasses import dataclass, field
from datetime import date
from typing import Any

from core.law.citations import find_citations
from core.routing.law.parts import lender_result_asked
from core.routing.message import ParsedMessage

_NUMBER = r"(\d{1,2}|three|five|ten)"
_WORDED = {"three": 3, "five": 5, "ten": 10}
_LIMIT = re.compile(
    rf"(?i)\b(?:top|first|best|only|just|me|find|show|list)\s(?:the\s)?{_NUMBER}\b(?!\s?(?:year|day|month))"
    rf"|\b{_NUMBER}\s(?:most|closest|nearest|similar|best|cases|judg|precedents)"
)
_YEARS = re.compile(
    r"(?i)(?<![\w/.-])(?:(?P<way>since|after|before)\s)?(?P<first>(?:19|20)\d\d)"
    r"(?:\s?(?:-|to)\s?(?P<last>(?:19|20)\d\d)|\s(?P<onwards>onwards?))?(?![\w/])"
)
_NO_YEAR_FOLLOWS = re.compile(r"(?i)(?:\b(?:act|code|sanhita|rules|rs\.?)|[$₹]),?\s?$")
_FIRST_YEAR = 1950


@dataclass
class NamedFilters:
    fields: dict[str, Any] = field(default_factory=dict)
    """As `CaseSearchQuery` names them."""
    limit: int | None = None
    stretches: list[tuple[int, int]] = field(default_factory=list)
    """Where they stand in the text, which is then no part of the topic."""


def read_filters(message: ParsedMessage) -> NamedFilters:
    filters, text = NamedFilters(), message.text
    for cue in message.cues:
        if cue.name.startswith("court."):
            # "Delhi High Court", or "High Court of Delhi".
            seats = [
                c
                for c in message.cues
                if c.name == "bench.place" and cue.first in (c.stop, c.first - 3)
            ]
            seat = [message.typed(each.first, each.stop).title() for each in seats[-1:]]
            filters.fields["court"] = " ".join([*seat, cue.name.removeprefix("court.")])
    for found in _YEARS.finditer(text):
        if not _NO_YEAR_FOLLOWS.search(text, max(0, found.start() - 12), found.start()):
            years = (*filters.fields.get("years", ()), *_years(found))
            filters.fields["years"] = tuple(dict.fromkeys(years))
            filters.stretches.append(found.span())
    if cited := find_citations(text):
        filters.fields["provision"] = (cited[0].act, cited[0].section)
        filters.stretches.append((cited[0].start, cited[0].end))
    if asked := lender_result_asked(text):
        filters.fields["lender_result"] = asked[0]
        filters.stretches.append(asked[1])
    if limit := _LIMIT.search(text):
        number = (limit[1] or limit[2]).casefold()
        filters.limit = (int(number) if number.isdecimal() else _WORDED.get(number)) or None
        filters.stretches.append(limit.span(1 if limit[1] else 2))
    return filters


def _years(found: re.Match[str]) -> range:
    year = int(found["first"])
    now = max(date.today().year, year + 1)
    open_ended = {"since": (year, now), "after": (year + 1, now), "before": (_FIRST_YEAR, year - 1)}
    way = "since" if found["onwards"] else (found["way"] or "").lower()
    first, last = open_ended.get(way, (year, int(found["last"] or year)))
    return range(first, last + 1)
