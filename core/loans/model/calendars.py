"""Periods of a calendar or financial year, numbered so that the next one is one more."""

from dataclasses import dataclass
from datetime import date, timedelta

from dateutil.relativedelta import relativedelta

from core.query.expressions import During, Grain, Scalar

MONTHS_IN = {"month": 1, "quarter": 3, "half": 6, "year": 12}
_DAYS_IN = {"day": 1, "week": 7}
_DAY = timedelta(days=1)


@dataclass(frozen=True)
class Calendar:
    grain: Grain
    first_month: int = 1
    financial: bool = False

    @property
    def per_year(self) -> int:
        return {"day": 365, "week": 52}.get(self.grain) or 12 // MONTHS_IN[self.grain]

    def number(self, day: date) -> int:
        if self.grain in _DAYS_IN:
            return (day.toordinal() - 1) // _DAYS_IN[self.grain]  # day 1 was a Monday
        return (day.year * 12 + day.month - self.first_month) // MONTHS_IN[self.grain]

    def number_sql(self, day: str) -> str:
        if self.grain in _DAYS_IN:
            days = (
                f"DATE_DIFF('day', DATE '1970-01-01', {day}) + {date(1970, 1, 1).toordinal() - 1}"
            )
            return f"FLOOR(({days}) / {_DAYS_IN[self.grain]})"
        if (self.grain, self.first_month) == ("year", 1):
            return f"EXTRACT(YEAR FROM {day})"
        months = f"EXTRACT(YEAR FROM {day}) * 12 + EXTRACT(MONTH FROM {day}) - {self.first_month}"
        return months if self.grain == "month" else f"FLOOR(({months}) / {MONTHS_IN[self.grain]})"

    def start(self, number: int) -> date:
        if self.grain in _DAYS_IN:
            return date.fromordinal(number * _DAYS_IN[self.grain] + 1)
        year, month = divmod(number * MONTHS_IN[self.grain] + self.first_month - 1, 12)
        return date(year, month + 1, 1)

    def end(self, number: int) -> date:
        return self.start(number + 1) - _DAY

    def period(self, number: int, column: str | None = None) -> During:
        label = str(self.name(number))
        return During(start=self.start(number), end=self.end(number), column=column, label=label)

    def name(self, number: int) -> Scalar:
        """2011, "2011-Q4" or "2011-12". A financial year is named for its end: "Q1 FY26"."""
        if self.grain in _DAYS_IN:
            return self.start(number).isoformat()
        if self.grain == "month":
            return self.start(number).isoformat()[:7]
        year, place = divmod(number, self.per_year)
        part = "" if self.grain == "year" else f"{self.grain[0].upper()}{place + 1}"
        if self.financial:
            return f"{part} FY{(year + (self.first_month > 1)) % 100:02}".strip()
        return f"{year}-{part}" if part else year


def period_named(value: Scalar, column: str | None) -> During:
    """The reverse of `Calendar.name`, for a calendar year, quarter or month."""
    year, _, part = str(value).partition("-")
    calendar = Calendar("quarter" if part.startswith("Q") else "month" if part else "year")
    place = int(part.removeprefix("Q") or 1) - 1
    return calendar.period(int(year) * calendar.per_year + place, column)


def months_later(day: date, months: int) -> date:
    """A month's last day stays a last day."""
    if (day + _DAY).day == 1:
        return day + _DAY + relativedelta(months=months) - _DAY
    return day + relativedelta(months=months)


def months_between(earlier: date, later: date) -> int:
    return (later.year - earlier.year) * 12 + later.month - earlier.month


def shifted(period: During, months: int) -> During:
    start, end = (day and months_later(day, months) for day in (period.start, period.end))
    return During(start=start, end=end, column=period.column)


def moved_on(period: During, latest: date) -> During:
    """A period that was counted from the book's latest date, now that the date is `latest`."""
    if not (period.moves_by and period.anchor and period.start) or period.anchor == latest:
        return period
    calendar = Calendar(period.moves_by, period.start.month)
    steps = calendar.number(latest) - calendar.number(period.anchor)
    moved = shifted(period, steps * MONTHS_IN[period.moves_by])
    to_date = period.end is not None and months_between(period.anchor, period.end) == 0
    end = months_later(period.end, months_between(period.anchor, latest)) if period.end else None
    return period.but(start=moved.start, end=end if to_date else moved.end, anchor=latest)


def day_words(day: date) -> str:
    return f"{day.day} {day:%b %Y}"
