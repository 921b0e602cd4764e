from contextlib import closing
from datetime import timedelta

import pytest

from benchmarks.loans.finished import sample_loans
from bot.scheduler import Scheduler
from bot.startup import Startup
from core.assistant import Assistant
from core.context import Context
from core.query import PredictQuery
from core.schedules.store import Schedules
from core.schedules.tables import schedules
from core.storage.audit import Audit, AuditEntry
from core.storage.schema import now
from handlers.scheduled_runs import ScheduledRuns
from handlers.settings import SlackSettings
from tests.support.servers import eventually
from tests.support.slack import office


@pytest.fixture
def assistant(home):
    return Assistant(home)


@pytest.fixture
def load_book(assistant, tmp_path):
    """A book of 100 finished grade C loans, too small to train on."""

    def load(defaults):
        statuses = ["Charged Off"] * defaults + ["Fully Paid"] * (100 - defaults)
        rows = [f"{1000 + n},C,{status}\n" for n, status in enumerate(statuses)]
        (tmp_path / "book.csv").write_text("loan_amnt,grade,loan_status\n" + "".join(rows))
        assistant.library.load("loans", [tmp_path / "book.csv"])

    load(10)
    return load


def make_due(assistant, **values):
    with assistant.home.db.write() as connection:
        connection.execute(schedules.update().values(next_run=now() - timedelta(days=30), **values))


def run_due(slack, assistant):
    """The messages that one round of all the schedules posts."""
    before = set(slack.posted)
    make_due(assistant)
    runs = ScheduledRuns(slack.bot)
    for schedule in runs.store.due(now()):
        runs.run(schedule)
    return [message for key, message in slack.posted.items() if key not in before]


class Clock(Scheduler):
    def __init__(self, slack, assistant, **settings):
        runs = ScheduledRuns(slack.bot)
        super().__init__(
            assistant, runs, Startup(assistant), SlackSettings(retention_days=30, **settings)
        )
        self.start()

    close = Scheduler.stop


def test_a_digest_posts_in_its_channel_with_what_changed(slack, assistant, load_book):
    asha, channel = slack.member(), slack.channel()
    said = asha.command("/munshi schedule every monday 9am default rate by grade", channel).reply
    assert "every Monday at 09:00 (Asia/Kolkata)" in said.words
    (schedule,) = Schedules(assistant.home.db).of(asha.id)
    assert f"{schedule.next_run:%a %H:%M}" == "Mon 03:30"

    (first,) = run_due(slack, assistant)
    assert first.channel == channel and "No change since the last run" in first.words
    load_book(25)
    (second,) = run_due(slack, assistant)
    assert "grade C up from 10.00% to 25.00%" in second.words
    assert "25.00%" in asha.say("only grade C", channel, thread=second.ts).reply.words


def test_the_button_opens_a_form_that_shows_its_errors(slack, assistant, load_book):
    asha = slack.member()
    asha.click(asha.say("default rate by grade").reply, "Schedule")
    assert "not a time" in asha.submit({"when": "daily 27:00"}).ack["errors"]["when"]
    assert "every weekday at 08:30" in asha.submit({"when": "weekdays 8:30am"}).reply.words
    assert [message.channel for message in run_due(slack, assistant)] == [asha.dm]


def test_an_alert_fires_on_each_crossing_and_not_between(slack, assistant, load_book):
    slack.member().say("tell me when grade C default rate goes above 18%")
    fired = []
    for defaults in (18, 19, 30, 5, 20):
        load_book(defaults)
        fired.append([message.words for message in run_due(slack, assistant)])
    assert [len(messages) for messages in fired] == [0, 1, 0, 0, 1]
    assert "up from 5.00% to 20.00%" in fired[-1][0]


def test_an_alert_already_past_its_line_says_so_and_waits(slack, assistant, load_book):
    said = slack.member().command("/munshi alert me if the default rate falls below 12").reply
    assert "goes below 12%" in said.words and "already past" in said.words
    assert run_due(slack, assistant) == []


def test_editing_the_request_replaces_its_alert(slack, assistant, load_book):
    asha = slack.member()
    sent = asha.say("tell me when the default rate goes above 18%")
    asha.edit(sent, "tell me when the default rate goes above 25%")
    assert [s.plan.threshold for s in Schedules(assistant.home.db).of(asha.id)] == [0.25]


def test_a_saved_search_reports_each_new_case_once(slack, assistant, tmp_path):
    def load(name, sentence):
        lines = f"{sentence}\tFacts\nThe appeal is dismissed.\tDecision\n"
        (tmp_path / f"{name}.txt").write_text(lines)
        assistant.library.load("cases", [tmp_path / f"{name}.txt"])

    load("old_one", "The cheque was dishonoured for want of funds, and notice was served.")
    slack.member().say("tell me when there are new cases on cheque dishonour")
    assert run_due(slack, assistant) == []
    load("new_one", "The dishonour of the cheque was reported by the bank in March.")
    (posted,) = run_due(slack, assistant)
    assert "New matches: new_one." in posted.words
    assert run_due(slack, assistant) == []


def test_a_drift_alert_fires_when_applications_shift(slack, assistant):
    asha = slack.member()
    assert "model drifts" in asha.say("tell me when the model drifts").reply.words
    assert run_due(slack, assistant) == []
    rows = "".join(f"{30_000 + n},F\n" for n in range(80))
    asha.say("", files={"applications.csv": f"loan_amnt,grade\n{rows}".encode()})
    (posted,) = run_due(slack, assistant)
    assert "drifted" in posted.words
    assert run_due(slack, assistant) == []


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("default rate by grade", "no time"),
        ("every monday 9am", "Which question"),
        ("daily what is for lunch", "could not read"),
        ("daily default rate by grade for teachers", "teachers"),
        ("daily approve a 5000 loan, grade B?", "scored once"),
        ("tell me when the average loan amount goes above 18%", "not a percentage"),
    ],
)
def test_what_cannot_be_scheduled_is_refused_by_name(slack, assistant, load_book, text, cause):
    asha = slack.member()
    assert cause in asha.command(f"/munshi schedule {text}").reply.words
    assert Schedules(assistant.home.db).of(asha.id) == []


def test_only_its_owner_lists_pauses_and_deletes_it(slack, assistant, load_book):
    asha, ravi = slack.member(), slack.member()
    for _ in range(2):
        asha.command("/munshi schedule daily default rate by grade")
    (schedule,) = Schedules(assistant.home.db).of(asha.id)
    assert "no schedules" in ravi.command("/munshi schedules").reply.words
    assert "access" in ravi.command(f"/munshi schedules delete {schedule.id}").reply.words

    paused = asha.click(asha.command("/munshi schedules").reply, "Pause").reply
    assert run_due(slack, assistant) == []
    asha.click(paused, "Resume")
    assert len(run_due(slack, assistant)) == 1
    asha.open_app()
    asha.click(asha.home, "Delete")
    assert Schedules(assistant.home.db).of(asha.id) == []


def test_erasing_a_user_takes_their_schedules(slack, assistant, load_book):
    asha = slack.member()
    asha.command("/munshi schedule daily default rate by grade")
    assert assistant.records.erase_user(asha.id)["schedules"] == 1
    assert run_due(slack, assistant) == []


def test_the_owner_hears_once_when_an_alert_fails(slack, assistant, load_book):
    asha, channel = slack.member(), slack.channel(member=False)
    asha.command("/munshi tell me when the default rate goes above 18%", channel)
    load_book(30)
    (told,) = run_due(slack, assistant)
    assert told.channel == asha.dm and "Invite me" in told.words and "Reference" in told.words
    assert run_due(slack, assistant) == []
    slack.channels[channel].member = True
    assert [message.channel for message in run_due(slack, assistant)] == [channel]


def test_a_run_passes_the_access_check_again(slack, assistant, load_book):
    asha, channel = slack.member(), slack.channel()
    asha.command("/munshi schedule daily default rate by grade", channel)
    slack.hire(assistant, access_loans="USOMEBODYELSE")
    (told,) = run_due(slack, assistant)
    assert told.channel == asha.dm and "do not have access" in told.words


def test_missed_runs_are_made_up_once_by_two_schedulers(assistant, load_book):
    with office(assistant) as slack:
        asha, channel = slack.member(), slack.channel()
        asha.command("/munshi schedule daily default rate by grade", channel)
        make_due(assistant)
        store = Schedules(assistant.home.db)
        (overdue,) = store.due(now())
        with closing(Clock(slack, assistant)), closing(Clock(slack, assistant)):
            eventually(lambda: not store.due(now()))
        ScheduledRuns(slack.bot).run(overdue)  # a replica that saw it due a moment too late
        assert sum("Scheduled" in m.words and not m.only_for for m in slack.posted.values()) == 1
        assert store.get(overdue.id).next_run > now()


def test_a_run_cut_short_is_reported_and_not_repeated(slack, assistant, load_book):
    asha = slack.member()
    asha.command("/munshi schedule daily default rate by grade")
    with assistant.home.db.write() as connection:
        connection.execute(schedules.update().values(running_since=now() - timedelta(seconds=5)))
    with closing(Clock(slack, assistant)):
        eventually(lambda: any("interrupted" in m.words for m in list(slack.posted.values())))
    assert not any("last run" in m.words for m in slack.posted.values())


def test_the_scheduler_enforces_retention(slack, assistant):
    audit = Audit(assistant.home.db)
    for days in (31, 29):
        audit.record(
            AuditEntry(str(days), now() - timedelta(days), "U1", "C1", None, "m", "q", "ok")
        )
    with closing(Clock(slack, assistant)):
        eventually(lambda: [entry.id for entry in audit.entries()] == ["29"])


def test_decisions_are_kept_unless_they_have_a_retention_of_their_own(
    slack, assistant, monkeypatch
):
    assistant.run(PredictQuery(features={"loan_amnt": 9000, "grade": "B"}), Context(user="U1"))
    monkeypatch.setattr("bot.scheduler.now", lambda: now() + timedelta(days=4000))
    for settings, kept in (
        ({}, 1),
        ({"decision_retention_days": 4001}, 1),
        ({"decision_retention_days": 3999}, 0),
    ):
        with closing(Clock(slack, assistant, **settings)) as clock:
            clock._enforce_retention()
        assert len(assistant.applications.recent_decisions("U1", 5)) == kept


def test_a_watched_book_is_loaded_while_the_bot_answers(slack, assistant, tmp_path, monkeypatch):
    monkeypatch.setenv("MUNSHI_WATCH_DIR", str(tmp_path / "watched"))
    monkeypatch.setenv("MUNSHI_WATCH_SECONDS", "0.1")
    asha = slack.member()
    assert "sample" in asha.say("how many loans").reply.words
    (tmp_path / "watched/loans").mkdir(parents=True)
    with closing(Clock(slack, assistant)):
        sample_loans(137, 1).to_csv(tmp_path / "watched/loans/book.csv", index=False)
        eventually(lambda: "137" in asha.say("how many loans").reply.words)
