"""When a loan's default began, and when a claim on it is time-barred, as SQL over a book's columns.

Both lean early: a time bar that is shown too late loses the debt.
"""

import re
from datetime import date

from core.loans.model.semantic import SemanticModel
from core.loans.model.sql import literal, quoted

UNPAID_SINCE, TIME_BAR = "unpaid_since", "time_bar_date"
LIMITATION_YEARS = 3
"""For a claim for money. A test holds it to the rule in core/law/deadlines."""
_DAYS_TO_NPA = 90


def limitation_dates(model: SemanticModel, in_default: str) -> dict[str, str]:
    """Both are blank for a loan that does not meet `in_default`. Empty if the book has no dates."""
    signs = [sql for sql, _ in _signs(model)]
    earliest = [f"LEAST({', '.join(signs)})" if len(signs) > 1 else signs[0]] if signs else []
    otherwise = [_day(role) for role in ("last_pymnt_d", "issue_d") if model.has(role)]
    if not (earliest or otherwise):
        return {}
    start = f"CASE WHEN {in_default} THEN COALESCE({', '.join([*earliest, *otherwise])}) END"
    ends = _years_after(start)
    if model.has("acknowledged_d"):
        signed = _day("acknowledged_d")
        in_time = f"{signed} BETWEEN {start} AND {ends}"
        ends = f"CASE WHEN {in_time} THEN {_years_after(signed)} ELSE {ends} END"
    return {UNPAID_SINCE: f"({start})", TIME_BAR: f"({ends})"}


def counted_from(model: SemanticModel, today: date) -> date:
    """A coming period opens on the book's date, so that no loan falls between that and today."""
    return min(model.snapshots[-1], today) if model.snapshots else today


def how_default_is_dated(model: SemanticModel) -> str:
    signs = [words for _, words in _signs(model)]
    said = [f"the earlier of {' and '.join(signs)}" if len(signs) > 1 else "".join(signs)]
    said += ["the last payment"] * model.has("last_pymnt_d")
    said += ["the disbursal"] * model.has("issue_d")
    return f"The default is dated by {', or failing that '.join(filter(None, said))}."


def _signs(model: SemanticModel) -> list[tuple[str, str]]:
    signs = []
    if model.has("dpd") and (model.has("as_of") or model.snapshots):
        seen = _day("as_of") if model.has("as_of") else literal(model.snapshots[-1])
        due = f'CAST({seen} - CAST("dpd" AS INTEGER) * INTERVAL 1 DAY AS DATE)'
        signs.append((f'CASE WHEN "dpd" > 0 THEN {due} END', "the oldest unpaid due date"))
    heading = (model.by_name["default_d"].heading or "") if model.has("default_d") else None
    if heading is None or re.search(r"(?i)off", heading):  # a write-off can come years later
        return signs
    if re.search(r"(?i)default", heading):
        return [*signs, (_day("default_d"), "the default date")]
    before = f"CAST({_day('default_d')} - INTERVAL {_DAYS_TO_NPA} DAY AS DATE)"
    return [*signs, (before, f"{_DAYS_TO_NPA} days before the NPA date")]


def _day(role: str) -> str:
    return f"CAST({quoted(role)} AS DATE)"


def _years_after(day: str) -> str:
    return f"CAST({day} + INTERVAL {LIMITATION_YEARS} YEAR AS DATE)"
