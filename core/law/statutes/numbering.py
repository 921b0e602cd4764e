"""The series in which clauses are numbered: (1), (1A); (a), (aa); (i), (ia); and in capitals."""

import re

FIRST_LABELS = ("1", "a", "i", "A", "I")
_TENS = ("", "x", "xx", "xxx", "xl", "l")
_UNITS = ("", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix")
_ROMANS = [tens + units for tens in _TENS for units in _UNITS]
_SERIES = {
    "number": re.compile(r"(\d+)([A-Z]*)"),
    "roman": re.compile(r"([ivxl]+)([a-h]?)"),
    "ROMAN": re.compile(r"([IVX]+)([A-H]?)"),
    "letter": re.compile(r"([a-z])([a-z]{0,2})"),
    "LETTER": re.compile(r"([A-Z])([A-Z]?)"),
}


def style_of(label: str) -> str:
    """The series that a label is in, when nothing before it tells."""
    return next((style for style in _SERIES if _place(style, label)), "")


def comes_next(style: str, earlier: str, label: str) -> bool:
    """Whether `label` directly follows `earlier`, as (c) or an inserted (ba) follows (b)."""
    before, now = _place(style, earlier), _place(style, label)
    return bool(before and now and (now == (before[0] + 1, "") or before < now < (before[0] + 1,)))


def comes_later(style: str, earlier: str, label: str) -> bool:
    """The same, allowing for clauses that were omitted."""
    before, now = _place(style, earlier), _place(style, label)
    return bool(before and now and before < now)


def _place(style: str, label: str) -> tuple[int, str] | None:
    found = _SERIES[style].fullmatch(label) if style else None
    if found is None:
        return None
    head, inserted = found[1].lower(), found[2]
    if style == "number":
        return int(head), inserted
    if style.lower() == "letter":
        return ord(head), inserted
    return (_ROMANS.index(head), inserted) if head in _ROMANS else None
