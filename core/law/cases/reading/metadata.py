"""A judgment's parties, court, date and citation. What is not printed stays None."""

import re
from dataclasses import dataclass

from core.law.cases.reading.dates import first_date, judgment_date
from core.law.cases.reading.parties import Parties, parties, party_name, title_case
from core.law.cases.reading.words import table

_HEADING_LIMIT = 6000
_FOOT_LIMIT = 500
_SUPREME_COURT = "Supreme Court of India"
_KANOON_TITLE = re.compile(
    r"^(?P<first>[^\n]{2,120}?)\s+vs\.?\s+(?P<second>.{2,160}?)\s+on\s+(?P<day>\d{1,2}\s+\w+,\s+\d{4})",
    re.MULTILINE | re.DOTALL,
)
_NEUTRAL = re.compile(
    r"\b20\d\d ?:? ?INSC ?:? ?\d{1,5}\b|\b20\d\d:[A-Z]{2,6}(?:-[A-Z]{1,4})?:\d{1,7}(?:-[DF]B)?"
)
_REPORTED = re.compile(
    r"[(\[]\d{4}[)\]] \d{1,2} (?:SCC|(?i:Supreme Court Cases)|S\.?C\.?R\.?) \d{1,4}"
    r"|AIR \d{4} (?:[A-Z][A-Za-z]+(?: (?:&|[A-Z][A-Za-z]+)){0,2}) \d{1,4}"
    r"|\d{4} AIR \d{1,4}|\d{4} SC[CR] (?:Supl\. )?(?:\(\d{1,2}\) ?)?\d{1,4}"
    r"|\d{4} SCC OnLine \w+ \d{1,6}"
)
_SUPREME_COURT_SIGNS = re.compile(
    r"\bINSC\b|S\.C\.R\.|PETITIONER:.{0,400}DATE OF JUDGMENT"
    r"|Equivalent citations:.{0,300}?(?:SUPREME COURT|\bSC[CR]\b(?! OnLine))",
    re.DOTALL,
)
_LOWER_COURT = re.compile(
    r"(?:IN|BEFORE) ?THE ?COURT ?(?:OF)? ?(?:THE)?[ :]*(?P<name>[^\n]{3,90}(?:\n[^\n]{3,70})?)",
    re.IGNORECASE,
)
_AFTER_COURT = re.compile(
    r"present|dated|\bs\.?c\.?no|before|\w+day\b|:{2}|\n(?!.*judge).*\d|\n\W*(?:sri|shri|smt)\b",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Metadata:
    petitioner: str | None = None
    respondent: str | None = None
    court: str | None = None
    date: str | None = None
    citation: str | None = None
    parallel_citations: tuple[str, ...] = ()

    @property
    def title(self) -> str | None:
        return (
            f"{self.petitioner} v. {self.respondent}"
            if self.petitioner and self.respondent
            else None
        )


def read_metadata(heading: str, foot: str) -> Metadata:
    heading, foot = _lines(heading[:_HEADING_LIMIT]), _lines(foot[-_FOOT_LIMIT:])
    kanoon = _KANOON_TITLE.search(heading[:400])
    names = _kanoon_parties(heading, kanoon) if kanoon else parties(heading)
    cited = _NEUTRAL.search(heading) or _REPORTED.search(heading)
    citation = cited and re.sub(r"(?i)supreme court cases", "SCC", cited[0])
    return Metadata(
        *names,
        court=_court(heading) or _citing_court(citation or ""),
        date=(kanoon and first_date(kanoon["day"])) or judgment_date(heading, foot),
        citation=re.sub(r" ?:? ?INSC ?:? ?", " INSC ", citation) if citation else None,
        parallel_citations=tuple(
            dict.fromkeys(each for each in _REPORTED.findall(heading) if cited and each != cited[0])
        ),
    )


def _lines(text: str) -> str:
    return "\n".join(filter(None, (" ".join(line.split()) for line in text.splitlines())))


def _kanoon_parties(heading: str, title: re.Match[str]) -> Parties:
    """Indian Kanoon shortens long names with dots. The cause title below has them in full."""
    first, second = (" ".join(title[side].split()) for side in ("first", "second"))
    full = parties(heading[title.end() :])
    return (
        ("..." in first and full[0]) or party_name(first),
        ("..." in second and full[1]) or party_name(second),
    )


def _court(heading: str) -> str | None:
    found = [
        (match.start(), name)
        for name, pattern in table("courts").items()
        if (match := re.search(pattern, heading, re.IGNORECASE))
    ]
    for match in re.finditer(r"HIGH\s*COURT", heading, re.IGNORECASE):
        nearby = heading[max(match.start() - 15, 0) : match.end() + 60]
        seats = [
            (seat.start(), name)
            for name, pattern in table("high_courts").items()
            if (seat := re.search(pattern, nearby, re.IGNORECASE))
        ]
        if seats:
            found.append((match.start(), f"High Court of {min(seats)[1]}"))
    if lower := _LOWER_COURT.search(heading):
        name = " ".join(_AFTER_COURT.split(lower["name"])[0].split()).strip(" .,:;-")
        found.append((lower.start(), f"Court of the {title_case(name)}"))
    if sign := _SUPREME_COURT_SIGNS.search(heading):
        found.append((sign.end(), _SUPREME_COURT))
    own = [(at, name) for at, name in found if not _is_another_court(heading[:at])]
    return min(own)[1] if own else None


def _citing_court(citation: str) -> str | None:
    """Reports and some High Courts name the court only in the citation."""
    if re.search(r"\b(?:SC[CR]? \d|SUPREME COURT)", citation, re.IGNORECASE):
        return _SUPREME_COURT
    if code := re.match(r"\d{4}:([A-Z]+)", citation):
        state = table("neutral_citations").get(code[1])
    else:
        seats = table("high_courts").items()
        state = next((name for name, seat in seats if re.search(seat, citation.lower())), None)
    return f"High Court of {state}" if state else None


def _is_another_court(before: str) -> bool:
    """The court appealed from, or one that is a party."""
    line = before[-120:].rpartition("\n")[2]
    return bool(
        re.search(r"(?i)\b(?:from|against|arising|passed|vs?|registrar)\b|\b(?:by|of) the $", line)
    )
