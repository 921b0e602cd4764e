"""Dates in running text, as they are written in India: the day comes before the month."""

import calendar
import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from zoneinfo import ZoneInfo

INDIA = ZoneInfo("Asia/Kolkata")
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_MONTH = (
    r"(?:jan(?:uary)?|feb(?:r?uary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
    r"|sep(?:t(?:ember)?)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)(?![a-z])"
)
_TH = r"(?: ?(?:st|nd|rd|th))"
_NOT_A_COUNT = r"(?![\d(]|[.,:/]\d| ?(?:%|days?\b|months?\b|years?\b|lakh|lac|cr\b|crore|k\b))"
_YEAR = r"(?:19|20)\d\d(?!\d)"
_SHORT_YEAR = rf"\d\d{_NOT_A_COUNT}"
_DATE = re.compile(
    rf"(?<![\d/])(?<!\d[.-])(?:(?P<y1>{_YEAR})[-/.](?P<m1>\d\d?)[-/.](?P<d1>\d\d?)(?!\d)"
    rf"|(?P<d2>\d\d?) ?[./-] ?(?P<m2>\d\d?) ?[./-] ?(?P<y2>{_YEAR}|{_SHORT_YEAR})"
    rf"|(?P<d3>\d\d?){_TH}?(?: day)?(?: of)?[\s./-]{{0,2}}(?P<m3>{_MONTH})"
    rf"(?:[\s,./'-]{{0,3}}(?P<y3>{_YEAR}|{_SHORT_YEAR}(?!{_TH}|[ -]?{_MONTH})))?"
    rf"|\b(?P<m4>{_MONTH})[\s.-]{{0,2}}(?:the )?(?P<d4>\d\d?)(?!\d){_TH}?"
    rf"(?:[\s,.-]{{1,3}}(?P<y4>{_YEAR})|{_NOT_A_COUNT})"
    rf"|\b(?P<m5>{_MONTH})[\s,'-]{{1,2}}(?P<y5>{_YEAR})"
    rf"|(?<=\bon )(?P<d6>\d\d?)/(?P<m6>\d\d?)(?![\d/])"
    rf"|(?:(?<=\bon )|(?<=the |not |was ))(?P<d7>\d\d?){_TH}"
    r"(?=\s*(?:$|[.,;?!)]|(?:and|not|only|itself|instead|actually|so|but|ko|of this month)\b)))",
    re.IGNORECASE,
)
_RELATIVE = re.compile(
    r"\b(?:(?P<two>day before yesterday)|(?P<one>yesterday)|today|aaj"
    r"|(?P<days>\d{1,3}) days? (?:ago|back))\b",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class DateMention:
    """What was written. It may lack a part ("4 Dec", "the 4th", "March 2022") or not exist."""

    span: tuple[int, int]
    day: int | None
    month: int | None
    year: int | None

    @property
    def date(self) -> date | None:
        """None unless it is whole, and in the calendar."""
        if not (self.year and self.month and self.day) or self.month > 12:
            return None
        exists = self.day <= calendar.monthrange(self.year, self.month)[1]
        return date(self.year, self.month, self.day) if exists else None


def today() -> date:
    """In India, whatever the machine's time zone."""
    return datetime.now(INDIA).date()


def dates_in(text: str) -> Iterator[DateMention]:
    for found in _DATE.finditer(text):
        parts = {key[0]: value for key, value in found.groupdict().items() if value}
        day, month, year = parts.get("d"), parts.get("m"), parts.get("y")
        yield DateMention(
            found.span(),
            int(day) if day else None,
            _month_number(month) if month else None,
            _full_year(int(year)) if year else None,
        )


def relative_dates_in(text: str, now: date) -> Iterator[DateMention]:
    """ "Today", "yesterday", "10 days ago"."""
    for found in _RELATIVE.finditer(text):
        day = now - timedelta(2 if found["two"] else 1 if found["one"] else int(found["days"] or 0))
        yield DateMention(found.span(), day.day, day.month, day.year)


def in_words(day: date) -> str:
    """ "3 December 2026"."""
    return f"{day.day} {calendar.month_name[day.month]} {day.year}"


def _month_number(written: str) -> int:
    return int(written) if written.isdecimal() else _MONTHS.index(written[:3].casefold()) + 1


def _full_year(year: int) -> int:
    return year if year > 99 else year + (2000 if year < 69 else 1900)
