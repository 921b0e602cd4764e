"""How a period is counted: the first day is left out, and months and years are the calendar's.

See section 12(1) of the Limitation Act, and sections 3(35) and 9 of the General Clauses Act.
"""

from collections.abc import Iterable
from datetime import date, timedelta

from dateutil.relativedelta import relativedelta

from core.law.statutes.periods import StatutoryPeriod

DAY = timedelta(days=1)
EXCLUDED_FROM, EXCLUDED_TO = date(2020, 3, 15), date(2022, 2, 28)
"""Left out of limitation by the Supreme Court's order of 10 January 2022."""
_LEFT_AFTER_EXCLUSION = timedelta(days=90)


def last_day(start: date, period: StatutoryPeriod, *, exclusion: bool = False) -> date:
    """A month from 31 January ends on the last day of February."""
    end: date = start + relativedelta(**{f"{period.unit}s": period.count})  # type: ignore[arg-type]
    if not exclusion or end < EXCLUDED_FROM or start >= EXCLUDED_TO:
        return end
    if start >= EXCLUDED_FROM:
        resumed = last_day(EXCLUDED_TO, period)
    else:
        resumed = end + (EXCLUDED_TO - EXCLUDED_FROM + DAY)
    # The order leaves at least 90 days from 1 March 2022 to a period that ended meanwhile.
    return max(resumed, EXCLUDED_TO + _LEFT_AFTER_EXCLUSION) if end <= EXCLUDED_TO else resumed


def renewed_from(
    start: date, period: StatutoryPeriod, renewals: Iterable[date], *, exclusion: bool = False
) -> date:
    """The day that limitation last began afresh. A renewal counts only if it is made in time."""
    for day in sorted(renewals):
        if start < day <= last_day(start, period, exclusion=exclusion):
            start = day
    return start
