"""Remedies and time bars in Slack, on the sample lender."""

import pytest

from handlers.scheduled_runs import ScheduledRuns
from tests.handlers.asking import has_table

TIME_BARS = "which accounts become time-barred in the next 5 years?"


@pytest.mark.parametrize("missing", ["access_law", "access_accounts"])
def test_it_takes_the_accounts_and_the_law_permission(empty_slack, assistant, missing):
    asha, ravi = empty_slack.member(), empty_slack.member()
    empty_slack.hire(assistant, **{missing: asha.id})
    assert has_table(asha.say(TIME_BARS).reply)
    loan_id = assistant.backends.loans.book().values("loan_id")[0]
    for question in (TIME_BARS, f"what can we do about {loan_id}?"):
        assert "do not have access" in ravi.say(question).reply.text


def test_an_accounts_remedies_go_to_the_asker_alone(slack, assistant):
    assistant.library.ensure("loans")
    asha, loan_id = slack.member(), assistant.backends.loans.book().values("loan_id")[0]
    sent = asha.say(f"what can we do about {loan_id}?", slack.channel(), mention=True)
    (shown,) = filter(has_table, sent.replies)
    assert shown.channel == asha.dm
    assert loan_id in shown.text


def test_the_time_bar_list_can_be_scheduled(slack):
    asha = slack.member()
    asha.command(f"/munshi schedule every monday 9am {TIME_BARS}")
    runs, before = ScheduledRuns(slack.bot), set(slack.posted)
    (schedule,) = runs.store.of(asha.id)
    runs.run(schedule)
    (digest,) = (message for key, message in slack.posted.items() if key not in before)
    assert has_table(digest)
    assert digest.channel == asha.dm
