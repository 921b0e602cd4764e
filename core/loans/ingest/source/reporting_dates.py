"""The reporting date in a title line, a heading, or the name of a file or sheet."""

import calendar
import datetime as dt
import re
from collections.abc import Iterable
from typing import NamedTuple

from core.loans.ingest.source.words import synonyms

_MONTH = (
    r"(?<![a-z])(?P<m>jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
    r"|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)(?![a-z])"
)
_GAP = r"[-/._ ,'’]{0,2}"
_DAY = r"(?P<d>[0-3]?\d)(?:st|nd|rd|th)?"
_YEAR, _ANY_YEAR = r"(?P<y>(?:19|20)\d\d)", r"(?P<y>(?:19|20)?\d\d)"
_SHAPES = [
    re.compile(rf"(?<!\d)(?:{shape})(?!\d)", re.IGNORECASE)
    for shape in (
        rf"{_YEAR}{_GAP}{_MONTH}(?:{_GAP}{_DAY})?",
        rf"{_DAY}{_GAP}{_MONTH}{_GAP}{_ANY_YEAR}",
        rf"{_MONTH}{_GAP}{_DAY}[-_ ,]{{1,2}}{_YEAR}",
        rf"{_MONTH}{_GAP}{_ANY_YEAR}",
        rf"{_YEAR}(?P<gap>[-/._ ]?)(?P<m>[01]\d)(?P=gap)(?P<d>[0-3]\d)",
        rf"{_DAY}(?P<gap>[-/._ ])(?P<m>[01]?\d)(?P=gap){_ANY_YEAR}",
        rf"(?P<m>[01]?\d)(?P<gap>[-/._])(?P<d>[23]\d)(?P=gap){_ANY_YEAR}",
        rf"(?P<d>[0-3]\d)(?P<m>[01]\d){_YEAR}",
        rf"(?<!fy)(?<!fy[ _-]){_YEAR}[-/._m]?(?P<m>[01]\d)",
        rf"(?P<m>[01]\d)[-/._]?{_YEAR}",
        r"(?P<d>2[89]|3[01])(?P<m>[01]\d)(?P<y>\d\d)",
    )
]
_AS_ON = re.compile(
    r"\b(?:as (?:on|of|at)|(?:month|period|quarter|year) end(?:ed|ing)?|for the month|position"
    r"|reporting (?:date|month|period)|cut.?off|up ?to|month\s*:)",
    re.IGNORECASE,
)
_WHEN_RUN = re.compile(
    r"\b(?:run|generated|printed|print|extracted|downloaded|created|exported|prepared)\b"
    r"[^|;]{0,12}?\d[^|;]{5,11}",
    re.IGNORECASE,
)


class DateInText(NamedTuple):
    date: dt.date
    rest: str
    """The text without it."""


def month_end(year: int, month: int) -> dt.date:
    return dt.date(year, month, calendar.monthrange(year, month)[1])


def date_in(text: str) -> DateInText | None:
    """The first date, read day first. A month alone stands for its last day."""
    found = (
        (match.start(), -len(match[0]), date)
        for shape in _SHAPES
        for match in shape.finditer(text)
        if (date := _date(match))
    )
    if not (dates := sorted(found)):
        return None
    start, length, date = dates[0]
    return DateInText(date, f"{text[:start]} {text[start - length :]}".strip(" _-:()[]"))


def date_in_titles(notes: Iterable[str]) -> dt.date | None:
    """One marked "as on", else the only one. The day on which a report was run is neither."""
    text = _WHEN_RUN.sub("", " | ".join(notes).replace(": |", ":"))
    for mark in _AS_ON.finditer(text):
        if found := date_in(text[mark.end() : mark.end() + 32]):
            return found.date
    dates = []
    while found := date_in(text):
        dates.append(found.date)
        text = found.rest
    is_range = len(dates) == 2 and re.search(r"\bto\b", text) and dates[0] < dates[1]
    return dates[-1] if len(set(dates)) == 1 or is_range else None


def _date(match: re.Match[str]) -> dt.date | None:
    parts = match.groupdict()
    month = int(synonyms("month").get(parts["m"].lower(), parts["m"]))
    year = int(parts["y"]) + 2000 * (len(parts["y"]) == 2)
    if not 1980 <= year <= dt.date.today().year + 1:
        return None
    try:
        return dt.date(year, month, int(parts["d"])) if parts.get("d") else month_end(year, month)
    except ValueError:
        return None
