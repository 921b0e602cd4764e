from contextlib import closing
from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.deadlines.report import PRACTICE, DatedQuestion, marks
from blocks.render import render
from bot.evaluation.labels import read_labels
from core.assistant import Assistant
from core.context import Context
from core.law.deadlines.reading.reader import read_deadline
from core.settings import HomeSettings
from core.storage.home import Home


@pytest.fixture(scope="module")
def assistant(tmp_path_factory):
    with closing(Home(HomeSettings(home=tmp_path_factory.mktemp("deadlines")))) as home:
        yield Assistant(home)


@pytest.fixture
def ask(assistant, request):
    return lambda text: assistant.ask(text, Context(thread=request.node.name))


def dates(answer):
    return [each["date"] for each in answer.to_json()["data"]["deadlines"]]


def test_the_practice_questions_get_their_dates(assistant):
    marked = marks(assistant, read_labels(PRACTICE, DatedQuestion))
    assert [told for mark, told in marked if mark != "right"] == []


def test_the_answer_shows_the_count_and_how_far_it_can_be_extended(ask):
    answer = ask("NCLT order dated 2 Dec 2026, last date to appeal?")
    data = answer.to_json()["data"]
    assert answer.query.route == "statute"
    assert data["period"] == {"count": 30, "unit": "day"}
    assert {"what", "date", "act", "section"} <= data["deadlines"][0].keys()
    assert dates(answer) == ["2027-01-01", "2027-01-16"]
    assert "30 days from 2 December 2026" in answer.text
    assert "Court holidays are not known" in answer.text
    assert any(block["type"] == "table" for block in render(answer).blocks)


def test_a_sunday_is_named(ask):
    answer = ask("DRT order received 20 Nov 2026. last date for appeal?")
    assert "20 December 2026 is a Sunday" in answer.text


def test_a_period_that_touches_the_exclusion_has_both_dates(ask):
    question = "default on 1 Feb 2019, debt acknowledged on 5 June 2023. limitation for a suit?"
    answer = ask(question)
    assert dates(answer) == ["2022-02-01", "2026-06-05"]
    assert "it does not count" in answer.text


def test_a_timeline_says_what_it_assumes(ask):
    answer = ask("Timeline for a cheque returned on 02.12.2026")
    assert dates(answer) == ["2027-01-01", "2027-01-16", "2027-01-17", "2027-02-16"]
    assert [each.assumed for each in answer.data.deadlines] == [False, True, True, True]


def test_a_rule_whose_text_is_not_loaded_is_marked(ask):
    answer = ask("sale notice served on 1 Dec 2026, earliest auction date?")
    assert "Security Interest (Enforcement) Rules, 2002. That text is not loaded" in answer.text
    assert not answer.data.sources


def test_an_unclear_date_is_asked_about_and_a_button_or_a_reply_settles_it(ask, assistant):
    answer = ask("138 matter, 4 Dec 2026. last date for notice?")
    assert answer.status == "needs_input"
    assert dates(assistant.run(answer.steps[0].query, Context())) == ["2027-01-03"]
    assert dates(ask("that is when we got the memo")) == ["2027-01-03"]


def test_dates_follow_a_question_about_the_period(ask):
    ask("time limit to send a cheque bounce notice")
    assert dates(ask("we got the memo on 3 Nov 2026")) == ["2026-12-03"]


@pytest.mark.parametrize(
    ("written", "day"),
    [
        ("yesterday", date(2027, 1, 4)),
        ("on 28 Dec", date(2026, 12, 28)),
        ("on 2 jan", date(2027, 1, 2)),
    ],
)
def test_a_date_without_a_year_is_the_latest_that_has_passed(written, day):
    reading = read_deadline(f"cheque bounced {written}, deadline for notice?", date(2027, 1, 5))
    assert [event.day for event in reading.query.events] == [day]


PIECES = "cheque bounced notice served award default appeal NCLT 13(2) by when? last date, and on "
WORDS = [
    *PIECES.split(),
    "31/12/9999",
    "29 Feb",
    "the 31st",
    "0/0/00",
    "1 May 2021",
    "today",
    "0 May",
]


@given(st.lists(st.sampled_from(WORDS), max_size=14), st.lists(st.sampled_from(WORDS), max_size=6))
def test_no_message_raises(first, second):
    now = date(2026, 12, 26)
    reading = read_deadline(" ".join(["cheque bounced 3 May 2026, by when?", *first]), now)
    after = read_deadline(" ".join(second), now, reading.query if reading else None)
    assert after is None or after.query.kind == "deadline"
