from contextlib import closing
from datetime import datetime, timedelta

import pytest
from icalendar import Calendar

from core.assistant import Assistant
from core.recovery.matters.matter import MatterDetails, next_reminder
from core.recovery.matters.store import Matters
from core.recovery.matters.tables import matters
from core.settings import HomeSettings
from core.storage.backup import back_up, restore
from core.storage.home import Home
from core.storage.schema import now
from core.text.dates import INDIA, in_words, today
from handlers.reminders import Reminders
from tests.handlers.test_schedules import Clock
from tests.support.servers import eventually

DUE = today() + timedelta(days=30)
DETAILS = MatterDetails(what="Last day to appeal", about="an order", provision="s. 61", counted=DUE)


@pytest.fixture
def assistant(home):
    return Assistant(home)


def make_due(assistant):
    with assistant.home.db.write() as connection:
        connection.execute(matters.update().values(remind_at=now() - timedelta(days=1)))


def reminders_in(slack):
    return [message for message in slack.posted.values() if "Reminder" in message.words]


def test_a_deadline_is_tracked_listed_moved_exported_and_done(slack, assistant):
    asha, ravi = slack.member(), slack.member()
    answer = asha.say(f"memo received on {in_words(today())}, last date for 138 notice?").reply
    track = f"Track {DUE.day} {DUE:%b %Y}"
    assert "Tracked" in asha.click(answer, track).reply.words
    asha.click(answer, track)
    listed = asha.command("/munshi matters").reply
    assert "1 open matter" in listed.words and in_words(DUE) in listed.words
    asha.open_app()
    assert in_words(DUE) in str(asha.home)

    (matter,) = assistant.matters.store.open_for(asha.id)
    assert "no open matters" in ravi.command("/munshi matters").reply.words
    assert "no such matter" in ravi.command(f"/munshi matters done {matter.id}").reply.words

    later = DUE + timedelta(days=3)
    asha.click(listed, "Move")
    asha.submit({"day": f"{later:%d/%m/%Y}", "name": "Sharma; <b>"})
    assert f"moved from {in_words(DUE)}" in asha.command("/munshi matters").reply.words
    asha.command("/munshi matters export")
    (event,) = Calendar.from_ical(slack.uploads[-1].content).walk("VEVENT")
    assert event["dtstart"].dt == later
    assert event["summary"] == "Sharma; <b>: Last day to send the demand notice"

    assert "no open matters" in asha.command(f"/munshi matters done {matter.id}").reply.words


def test_reminders_fall_beforehand_and_on_the_day_in_india():
    times, at = [], datetime(2020, 1, 1, tzinfo=INDIA)
    while at := next_reminder(DUE, at):
        times.append(((DUE - at.date()).days, at.hour))
    assert times == [(30, 9), (7, 9), (1, 9), (0, 9)]


@pytest.mark.parametrize("step", ["before posting", "after posting"])
def test_a_reminder_cut_short_is_sent_exactly_once_by_the_next_process(
    slack, assistant, monkeypatch, step
):
    asha, store = slack.member(), assistant.matters.store
    store.add(asha.id, DETAILS)
    make_due(assistant)
    (matter,) = store.to_remind(now(), leading_since=now())
    if step == "before posting":
        store.begin_reminder(matter, now())
    else:
        with monkeypatch.context() as patch:
            patch.setattr(Matters, "reminded", lambda *_: None)
            Reminders(slack.bot).send(matter)
    Reminders(slack.bot).send(matter)  # a replica that saw it due a moment too late

    with closing(Clock(slack, assistant)):
        eventually(lambda: store.get(matter.id).remind_at > now())
    assert len(reminders_in(slack)) == 1


def test_a_matter_is_backed_up_and_erased_and_only_a_finished_one_expires(assistant, tmp_path):
    store = assistant.matters.store
    kept = store.add("U1", DETAILS)
    store.finish(store.add("U2", DETAILS))
    back_up(assistant.home, tmp_path / "backup.zip")
    with closing(Home(HomeSettings(home=tmp_path / "other"))) as other:
        restore(other, tmp_path / "backup.zip")
        assert Matters(other.db).open_for("U1") == [kept]
    assert assistant.records.purge(now() + timedelta(days=1))["finished matters"] == 1
    assert assistant.records.erase_user("U1")["matters"] == 1
    assert store.get(kept.id) is None
