from datetime import UTC, datetime
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.errors import InputError
from core.schedules.timing import Timing, split_timing


@pytest.mark.parametrize(
    ("text", "when", "question"),
    [
        ("every monday 9am loans by grade", "every Monday at 09:00", "loans by grade"),
        ("loans by grade every Friday at 5:30 pm", "every Friday at 17:30", "loans by grade"),
        ("every mon, wed and fri 17:00: q", "every Monday, Wednesday, Friday at 17:00", "q"),
        ("every monday to friday at 8 q", "every weekday at 08:00", "q"),
        ("weekdays at noon q", "every weekday at 12:00", "q"),
        ("daily 12am q", "every day at 00:00", "q"),
        ("every evening at 7 send me q", "every day at 19:00", "q"),
        ("every sunday 36 month loans", "every Sunday at 09:00", "36 month loans"),
        ("every tuesday 2011 loans", "every Tuesday at 09:00", "2011 loans"),
        ("at 10am every thursday q", "every Thursday at 10:00", "q"),
        ("monthly default rate every saturday", "every Saturday at 09:00", "monthly default rate"),
        ("monthly on the 5th at 7.15am q", "on day 5 of each month at 07:15", "q"),
        ("on the last day of every month q", "on the last day of each month at 09:00", "q"),
        ("weekly q", "every Monday at 09:00", "q"),
    ],
)
def test_reads_the_time_and_leaves_the_question(text, when, question):
    timing, rest = split_timing(text, "Asia/Kolkata")
    assert (str(timing), rest) == (f"{when} (Asia/Kolkata)", question)


def test_intervals_and_a_named_zone():
    assert split_timing("every 15 minutes q", "UTC") == (Timing(seconds=900), "q")
    assert str(split_timing("hourly q", "UTC")[0]) == "every hour"
    assert split_timing("daily 9am IST q", "UTC") == (Timing(zone="Asia/Kolkata"), "q")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("loans by grade", "no time"),
        ("every monday 25:00 q", "not a time"),
        ("daily 13pm q", "not a time"),
        ("every other monday q", "every other"),
        ("monthly on the 31st q", "28th"),
        ("every 0 minutes q", "one minute"),
        ("daily 9am Mars/Olympus q", "time zone"),
    ],
)
def test_refuses_by_name(text, cause):
    with pytest.raises(InputError, match=cause):
        split_timing(text, "UTC")


def test_monday_is_monday_in_the_askers_zone():
    timing, _ = split_timing("every monday 9am q", "Asia/Kolkata")
    friday = datetime(2026, 12, 25, tzinfo=UTC)
    assert timing.next_after(friday) == datetime(2026, 12, 28, 3, 30, tzinfo=UTC)


@pytest.mark.parametrize(("hour", "month", "day"), [(1, 11, 5), (2, 3, 12)])
def test_runs_once_a_day_while_the_clocks_change(hour, month, day):
    timing = Timing(hour=hour, minute=30, zone="America/New_York")
    moment, days = datetime(2027, month, day, tzinfo=UTC), []
    for _ in range(5):
        moment = timing.next_after(moment)
        days.append(moment.astimezone(ZoneInfo(timing.zone)).day)
    assert days == list(range(day, day + 5))


WORDS = "every on the mon friday to - , at 9 09:61 0th 31st am pm daily monthly last noon hr IST x"


@given(st.lists(st.sampled_from(WORDS.split()) | st.text(max_size=4), max_size=8))
def test_any_text_gives_a_future_time_or_a_clear_refusal(words):
    moment = datetime(2027, 1, 1, tzinfo=UTC)
    try:
        timing, _ = split_timing(" ".join(["every", *words]), "UTC")
    except InputError as error:
        assert str(error).endswith(".")
    else:
        assert timing.next_after(moment) > moment
