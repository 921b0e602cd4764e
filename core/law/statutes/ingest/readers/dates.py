"""The date that a print gives for its text."""

import re

from dateutil import parser

_DATE = (
    r"(\d{1,2}(?:st|nd|rd|th)?[ ,.-]{1,2}(?:[A-Z][a-z]{2,8}|\d{1,2})[ ,.-]{1,2}\d{4}"
    r"|[A-Z][a-z]{2,8} \d{1,2}, ?\d{4})"
)
_AS_ON = re.compile(
    rf"(?i)(?:as on|last updated?|(?:modified|amended|updated) up ?to)[ :]{{1,3}}(?:the )?{_DATE}"
)
_ANY_DATE = re.compile(rf"(?<![\w./-]){_DATE}(?![\w/])")
_ASSENT = re.compile(r"\[(\d{1,2})\w\w (\w+),? ?(\d{4})\.?\]")


def date_of(front: str) -> str:
    """What the first page of an Act or of regulations says, worded to follow "as of"."""
    if stated := _AS_ON.search(front):
        return _worded(stated[1])
    assent = _ASSENT.search(front)
    published = "hereby published for general information" in front
    return f"its enactment on {' '.join(assent.groups())}" if assent and published else ""


def first_date(text: str) -> str:
    return _worded(date[1]) if (date := _ANY_DATE.search(text)) else ""


def _worded(written: str) -> str:
    try:
        day = parser.parse(written, dayfirst=True)
    except (ValueError, OverflowError):
        return written
    return f"{day.day} {day:%B %Y}"
