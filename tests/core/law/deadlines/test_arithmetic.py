import calendar
from datetime import date, timedelta

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.law.deadlines.arithmetic import EXCLUDED_FROM, EXCLUDED_TO, last_day, renewed_from
from core.law.statutes.periods import StatutoryPeriod

THREE_YEARS = StatutoryPeriod(count=3, unit="year")
month_ends = st.builds(
    lambda year, month, back: date(year, month, calendar.monthrange(year, month)[1] - back),
    st.integers(1996, 2104),
    st.integers(1, 12),
    st.integers(0, 3),
)
days = month_ends | st.dates(date(2005, 1, 1), date(2032, 1, 1))
periods = st.builds(
    StatutoryPeriod, count=st.integers(1, 36), unit=st.sampled_from(["day", "month", "year"])
)


@settings(max_examples=400)
@given(days, periods)
def test_the_first_day_is_left_out_and_months_are_the_calendars(start, period):
    if period.unit == "day":
        expected = date.fromordinal(start.toordinal() + period.count)
    else:
        months = period.count * (12 if period.unit == "year" else 1)
        year, month = divmod(start.year * 12 + start.month - 1 + months, 12)
        expected = date(year, month + 1, min(start.day, calendar.monthrange(year, month + 1)[1]))
    assert last_day(start, period) == expected


@settings(max_examples=400)
@given(days, periods)
def test_the_exclusion_lengthens_only_a_period_that_touches_it(start, period):
    plain, excluded = last_day(start, period), last_day(start, period, exclusion=True)
    if plain < EXCLUDED_FROM or start >= EXCLUDED_TO:
        assert excluded == plain
    else:
        assert excluded >= plain
        assert excluded > EXCLUDED_TO


@pytest.mark.parametrize(
    ("start", "period", "ends"),
    [
        (date(2019, 2, 1), THREE_YEARS, date(2024, 1, 18)),
        (date(2021, 6, 1), THREE_YEARS, date(2025, 2, 28)),
        (date(2020, 3, 1), StatutoryPeriod(count=30, unit="day"), date(2022, 5, 29)),
    ],
)
def test_the_exclusion_gives_the_balance_or_ninety_days(start, period, ends):
    assert last_day(start, period, exclusion=True) == ends


@given(days)
def test_a_renewal_counts_on_the_last_day_and_not_after(start):
    ends = last_day(start, THREE_YEARS)
    assert renewed_from(start, THREE_YEARS, [ends]) == ends
    assert renewed_from(start, THREE_YEARS, [ends + timedelta(1)]) == start
    assert renewed_from(start, THREE_YEARS, [ends + timedelta(1), ends]) == ends + timedelta(1)
