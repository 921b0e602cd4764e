"""The live book in Slack: the monthly review, an alert on a balance, and lists of loans."""

from contextlib import closing
from datetime import timedelta

import pytest

from core.assistant import Assistant
from core.schedules.tables import schedules
from core.settings import HomeSettings
from core.storage.home import Home
from core.storage.schema import now
from handlers.scheduled_runs import ScheduledRuns
from tests.handlers.asking import has_table
from tests.support.loans import IN_RUPEES, running_book


@pytest.fixture(scope="module")
def assistant(tmp_path_factory):
    with closing(Home(HomeSettings(home=tmp_path_factory.mktemp("review")))) as home:
        assistant = Assistant(home)
        assistant.backends.loans.replace(running_book(), IN_RUPEES)
        yield assistant


def run_schedules(slack, assistant):
    """What they post."""
    before, runs = set(slack.posted), ScheduledRuns(slack.bot)
    with assistant.home.db.write() as connection:
        connection.execute(schedules.update().values(next_run=now() - timedelta(days=40)))
    for schedule in runs.store.due(now()):
        runs.run(schedule)
        runs.store.delete(schedule)
    return [message for key, message in slack.posted.items() if key not in before]


def test_the_review_is_one_thread_with_a_workbook(slack):
    channel = slack.channel()
    sent = slack.member().say("monthly review", channel, mention=True)
    first, *rest = filter(has_table, slack.threads[channel, sent.ts])
    assert first.text.startswith("Monthly review as on 31 Aug 2026") and "Schedule" in first.labels
    assert len(rest) == 5
    assert [upload.content[:2] for upload in slack.uploads] == [b"PK"]


def test_a_private_review_stays_out_of_the_channel(slack):
    asha = slack.member()
    asha.command("/munshi monthly review", slack.channel())
    public = [it for it in slack.posted.values() if it.only_for is None]
    assert {it.channel for it in public} == {asha.dm}
    assert len([*filter(has_table, public)]) == 6


def test_a_scheduled_review_starts_its_own_thread(slack, assistant):
    channel = slack.channel()
    slack.member().command("/munshi schedule monthly on the 5th monthly review", channel)
    first, *rest = run_schedules(slack, assistant)
    assert len([*filter(has_table, slack.threads[channel, first.ts])]) >= 5
    assert len([*filter(has_table, rest)]) == 5
    assert len(slack.uploads) == 1


def test_an_alert_fires_when_a_new_month_crosses_the_line(slack, assistant):
    months, loans = running_book(), assistant.backends.loans
    loans.replace(months[months["as_of"].dt.month < 3].assign(dpd=0), IN_RUPEES)
    slack.member().say("tell me when PAR30 goes above 5%")
    loans.replace(months, IN_RUPEES)
    (alert,) = run_schedules(slack, assistant)
    assert "Crossed: up from 0.00% to" in alert.words


def test_a_list_of_loans_goes_to_the_asker_alone(slack):
    asha = slack.member()
    sent = asha.say("top 5 loans by outstanding", slack.channel(), mention=True)
    assert [it.channel for it in sent.replies if "LN0" in it.words] == [asha.dm]
