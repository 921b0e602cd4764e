"""The day on which a judgment was given, among the other dates in its heading and at its foot."""

import re
from collections.abc import Iterator
from datetime import date

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_MONTH = rf"(?:{'|'.join(_MONTHS)})[a-z]{{0,6}}"
_DAY = r"(?<!\d)\d{1,2}(?!\d)\s?(?:st|nd|rd|th)?"
_YEAR = r"(?:19|20)\d\d"
_DATE = re.compile(
    rf"(?<!\d)(?P<d1>\d{{1,2}}) ?[./-] ?(?P<m1>\d{{1,2}}) ?[./-] ?(?P<y1>{_YEAR})"
    rf"|(?P<d2>{_DAY})[\s-]*(?:day)?\s*(?:of)?\s*(?P<m2>{_MONTH})[\s,.-]*(?P<y2>{_YEAR})"
    rf"|(?P<m3>{_MONTH})[\s,.]*(?P<d3>{_DAY})[\s,.]*(?P<y3>{_YEAR})"
    rf"|(?<!\d)(?P<y4>{_YEAR})-(?P<m4>\d\d)-(?P<d4>\d\d)",
    re.IGNORECASE,
)
_GIVEN = re.compile(
    r"(?:(?:date\s*of\s*(?:the\s*)?|and )(?:judge?ment|decision|order|pronouncement)"
    r"(?: ?[/&] ?order)?"
    r"|pronounc\w+(?:\s*(?:of\s*|the\s*)*judge?ment)?|decided|delivered|announced"
    r"|(?:judge?ment|decision|order)\s*(?:on|date)|dated?\s*(?:on\s*)?this|day,?\s*(?:this\s*)?the)"
    r"(?:\W|\b(?:on|the|this|in|open|court)\b)*$",
    re.IGNORECASE,
)
_OTHER = re.compile(
    r"reserv|hear|argu|filing|filed|institut|offence|arrest|against|arising|from the|passed|regist",
    re.IGNORECASE,
)
_QUALIFIED = re.compile(r"(?:reserv\w+|impugned|against|from)(?: the| for| of)? $", re.IGNORECASE)
_ALONE = re.compile(r"[\W\d]*(?:(?:dated?|on|the|this|\w+day|new delhi)\W*)*", re.IGNORECASE)
_REPORTED = re.compile(rf"of {_YEAR}\W{{0,3}}D/- ?$")  # "Appeal No. 7 of 2030, D/- 4-3-2031"
_SIGNED = re.compile(r"(?:\bJ\b|JUDGE|CJI|Delhi|DELHI|Dated?\b|DATED?\b|Member|[)\]])[^a-z]*$")


def judgment_date(heading: str, foot: str) -> str | None:
    """ISO 8601, or None: the date of the order under appeal is never taken for it."""
    in_heading = list(_dates(heading))
    for before, _, day in in_heading:
        given = _GIVEN.search(before)
        if given and not _QUALIFIED.search(before[: given.start()]):
            return day
    for before, after, day in in_heading:
        previous, _, lead = before.rpartition("\n")
        labelled_above = _OTHER.search(previous.rpartition("\n")[2]) and not re.search(
            r"\d", previous[-10:]
        )
        if _ALONE.fullmatch(lead) and not labelled_above and not re.match(r" [a-z]", after):
            return day
    for before, _, day in in_heading:
        if _REPORTED.search(before) and not _OTHER.search(before.rpartition("\n")[2]):
            return day
    for before, after, day in reversed(list(_dates(foot))):
        lead = before.rpartition("\n")[2]
        closing = _ALONE.fullmatch(lead) or _SIGNED.search(lead) or _GIVEN.search(before)
        cited = re.search(r"(?:[a-z] dated|\b(?:on|by|before|from|till|of))\s*$", before)
        if closing and (_GIVEN.search(before) or not (cited or re.match(r",? [a-z]+ ", after))):
            return day
    return None


def first_date(text: str) -> str | None:
    return next((day for _, _, day in _dates(text)), None)


def _dates(text: str) -> Iterator[tuple[str, str, str]]:
    """Each real date, after the text before and behind it."""
    for found in _DATE.finditer(text):
        parts = {key[0]: value for key, value in found.groupdict().items() if value}
        month = parts["m"][:3].casefold()
        try:
            number = _MONTHS.index(month) + 1 if month in _MONTHS else int(month)
            day = date(int(parts["y"]), number, int(re.sub(r"\D", "", parts["d"])))
        except ValueError:
            continue
        before = text[max(found.start() - 70, 0) : found.start()]
        yield before, text[found.end() : found.end() + 20], day.isoformat()
