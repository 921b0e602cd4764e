from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.text.dates import dates_in, in_words, relative_dates_in


@pytest.mark.parametrize(
    "written",
    [
        "3 Nov 2026",
        "3rd November, 2026",
        "the 3rd day of November 2026",
        "Nov 3, 2026",
        "November 3rd 2026",
        "03-Nov-26",
        "3Nov2026",
        "3 nov '26",
        "03/11/2026",
        "3.11.26",
        "3-11-2026",
        "2026-11-03",
        "०३/११/२०२६".replace("२०", "20"),
    ],
)
def test_every_usual_spelling_is_read_day_first(written):
    assert [each.date for each in dates_in(f"served on {written}, unpaid")] == [date(2026, 11, 3)]


@pytest.mark.parametrize(
    "text", ["section 13(2) and 13.4", "Rs 5,00,000/-", "the 2nd notice", "it may 30 days later be"]
)
def test_numbers_are_not_dates(text):
    assert not list(dates_in(text))


def test_a_count_after_a_date_is_not_its_year():
    (found,) = dates_in("served 3 Nov, 15 days are over")
    assert (found.day, found.month, found.year) == (3, 11, None)


@pytest.mark.parametrize("written", ["31/11/2026", "29 Feb 2027", "11/25/2026", "March 2022"])
def test_a_date_that_is_not_a_day_is_found_without_one(written):
    assert [each.date for each in dates_in(written)] == [None]


def test_relative_days_count_back():
    found = relative_dates_in("yesterday, or 10 days ago", date(2027, 1, 1))
    assert [each.date for each in found] == [date(2026, 12, 31), date(2026, 12, 22)]


@given(st.dates(date(1970, 1, 1), date(2068, 12, 31)))
def test_what_is_written_is_read_back(day):
    for written in (in_words(day), f"{day:%d.%m.%y}", f"{day:%b %d, %Y}"):
        assert [each.date for each in dates_in(written)] == [day]
