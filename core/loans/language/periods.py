"""Years, halves, quarters and months, calendar and financial, as spans of days."""

from calendar import monthrange
from datetime import date

from core.loans.language.lexicon import BookLexicon
from core.loans.language.spans import Period
from core.query import CohortQuery
from core.query.expressions import Compare, Condition, During, Grain, OneOf, all_of, conjuncts

MONTHS_IN: dict[str, int] = {"month": 1, "quarter": 3, "half": 6, "year": 12}
_GRAINS: dict[int, Grain] = {1: "month", 3: "quarter", 6: "half", 12: "year"}
YEARS = range(1900, 2100)


def month_number(day: date) -> int:
    """Months since the year 0, so that periods can be stepped by adding."""
    return day.year * 12 + day.month - 1


def months(first: int, count: int, label: str = "", *, financial: bool = False) -> Period:
    first = max(first, 12)
    (year, month), (last_year, last_month) = divmod(first, 12), divmod(first + count - 1, 12)
    end = date(last_year, last_month + 1, monthrange(last_year, last_month + 1)[1])
    return Period(date(year, month + 1, 1), end, label, _GRAINS.get(count), financial)


def calendar_year(year: int) -> Period:
    return months(year * 12, 12, str(year))


def financial_year(year: int, first_month: int) -> Period:
    """Named for the year in which it ends."""
    first = year * 12 + first_month - 1 - (12 if first_month > 1 else 0)
    return months(first, 12, f"FY{year % 100:02}", financial=True)


def containing(day: date, grain: str, first_month: int = 1, back: int = 0) -> Period:
    """The period that holds a day, or one so many periods before it."""
    length, number = MONTHS_IN[grain], month_number(day)
    first = number - (number - first_month + 1) % length - back * length
    return months(first, length, financial=first_month > 1 and length > 1)


def as_condition(period: Period, column: str | None, lexicon: BookLexicon) -> Condition | None:
    """None where the book has nothing that could be held against it."""
    model = lexicon.model
    if years := lexicon.year_column:
        return _in_years(period, years.name, lexicon)
    dated = lexicon.date_column
    if not (dated or column or model.snapshots or lexicon.lends):
        return None
    if not lexicon.lends and not model.snapshots and dated:
        column = column or dated.name
    by_issue = column == "issue_d" or (column is None and not model.snapshots)
    start, end = period.start, period.end
    if by_issue and dated and dated.first and dated.last and not period.financial:
        # An open end is closed at the book's own, so that the reading can spell the years out.
        first = start or date(dated.first.year, 1, 1)
        last = end or date(dated.last.year, 12, 31)
        whole_years = (first.month, first.day, last.month, last.day) == (1, 1, 12, 31)
        if whole_years and first < last and model.dimension("year"):
            return OneOf(field="year", values=tuple(range(first.year, last.year + 1)))
        if period.grain == "month" and model.dimension("month"):
            return OneOf(field="month", values=(f"{first:%Y-%m}",))
        if period.grain == "quarter" and model.dimension("quarter"):
            return OneOf(field="quarter", values=(f"{first.year}-Q{first.month // 3 + 1}",))
    return During(start=start, end=end, column=column, label=period.label)


def period_of(condition: Condition) -> Period | None:
    """The days that a condition on time covers."""
    if isinstance(condition, During):
        start, end = condition.start, condition.end
        if not (start and end and start.day == 1):
            return Period(start, end, condition.label)
        length = month_number(end) - month_number(start) + 1
        financial = "FY" in condition.label.upper()
        return months(month_number(start), length, condition.label, financial=financial)
    if not isinstance(condition, OneOf):
        return None
    if condition.field in ("month", "quarter") and len(condition.values) == 1:
        year, _, part = str(condition.values[0]).partition("-")
        length = MONTHS_IN[condition.field]
        known = year.isdecimal() and part.lstrip("Q").isdecimal()
        return (
            months(int(year) * 12 + (int(part.lstrip("Q")) - 1) * length, length) if known else None
        )
    if condition.field != "year" or not all(isinstance(it, int) for it in condition.values):
        return None
    years = sorted(map(int, condition.values))
    return months(years[0] * 12, 12 * (years[-1] - years[0] + 1), ", ".join(map(str, years)))


def period_asked(query: CohortQuery) -> Period | None:
    """The period or the month end that a question is about."""
    named = next(filter(None, map(period_of, conjuncts(query.where))), None)
    return named or (containing(query.as_of, "month") if query.as_of else None)


def _in_years(period: Period, column: str, lexicon: BookLexicon) -> Condition | None:
    start, end = period.start, period.end
    if (start and (start.month, start.day) != (1, 1)) or (end and (end.month, end.day) != (12, 31)):
        return None
    if start and end:
        return OneOf(field=column, values=tuple(range(start.year, end.year + 1)))
    return all_of(
        Compare(left=column, op=">=", right=start.year) if start else None,
        Compare(left=column, op="<=", right=end.year) if end else None,
    )
