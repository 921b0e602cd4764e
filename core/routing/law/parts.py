"""What a question asks of judgments besides a role: holdings, citations, or the lender's result."""

import re
from functools import cache
from typing import Any

from core.law.cases.reports import REPORT
from core.text.data_files import data_file

Stretch = tuple[int, int]
_FILE = "../vocabulary/case_questions"
_SERIES = re.compile(r"\b(?:S\.? ?C\.? ?[CR]|INSC|A\.?I\.?R|SCALE)\b|\d:[A-Z]+HC")
_IN_FAVOUR = re.compile(
    r"(?i)\b(?:cheques?|mortgage|charge|guarantee|decree|lien|deed)s? (?:\w+ )?$"
)


def part_asked(text: str) -> tuple[str | None, list[Stretch]]:
    """`CaseSearchQuery.part`, and where its words stand."""
    for part in data_file(__file__, _FILE)["parts"]:
        if found := _pattern("parts", part).search(text):
            start, end = found.span(found.lastgroup) if found.lastgroup else (found.end(),) * 2
            return part, [(found.start(), start), (end, found.end())]
    return None, []


def lender_result_asked(text: str) -> tuple[str, Stretch] | None:
    for result in ("mixed", "won", "lost"):
        found = _pattern("results", result).search(text)
        # "A mortgage in favour of the bank" is no result.
        if found and not (
            found[0].lower().startswith("in ") and _IN_FAVOUR.search(text[: found.start()])
        ):
            return result, found.span()
    return None


def report_cited(text: str) -> str | None:
    """A law report's citation. Only well-known series count: "2011 Grade A 36" looks like one."""
    capitals = text.upper()
    found = _SERIES.search(capitals) and REPORT.search(capitals)
    return found[0] if found and _SERIES.search(found[0]) else None


@cache
def _pattern(table: str, name: str) -> re.Pattern[str]:
    wording: dict[str, Any] = data_file(__file__, _FILE)
    pattern = re.sub(r"\{([a-z]+)\}", lambda side: wording["sides"][side[1]], wording[table][name])
    return re.compile(pattern, re.IGNORECASE | re.VERBOSE)
