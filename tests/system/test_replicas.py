"""Two replicas on a real PostgreSQL and a real Chroma server."""

import os
from contextlib import ExitStack, closing
from types import SimpleNamespace

import pytest

from core.schedules.store import Schedules
from core.schedules.tables import schedules
from core.settings import HomeSettings
from core.storage.home import Home
from core.storage.schema import now
from tests.support.bot_process import BotProcess
from tests.support.cli import ask, munshi
from tests.support.loopback_slack.member import Member
from tests.support.loopback_slack.server import LoopbackSlack
from tests.support.servers import ChromaServer, eventually, postgres

JUDGMENT = (
    b"The borrower pledged a harvester, which the bank sold at midnight.\tFacts\n"
    b"The appeal is allowed.\tDecision\n"
)


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("replicas")
    with ExitStack() as stack:
        database = stack.enter_context(postgres())
        chroma = stack.enter_context(closing(ChromaServer(folder / "chroma")))
        slack = stack.enter_context(closing(LoopbackSlack()))
        settings = {
            "MUNSHI_HOME": str(folder / "home"),
            "MUNSHI_DATABASE_URL": database.url,
            "MUNSHI_CHROMA_URL": chroma.url,
        }
        bots = [
            stack.enter_context(closing(BotProcess(slack, os.environ | settings, folder / name)))
            for name in ("one.log", "two.log")
        ]
        for bot in bots:
            bot.wait_for_log("prepared")
        home = Home(HomeSettings(home=folder / "home", database_url=database.url))
        stack.callback(home.close)
        yield SimpleNamespace(
            slack=slack, bots=bots, settings=settings, home=home, chroma=chroma, database=database
        )


def settled(site):
    eventually(
        lambda: all("munshi_pending 0.0" in b.request("GET", "/metrics").text for b in site.bots)
    )


def test_a_thread_begun_on_one_continues_on_the_other(site):
    asha, (one, two) = Member(site.slack), site.bots
    one.take_requests()
    first = asha.say("default rate by grade")
    first.wait()
    two.take_requests()
    reading = asha.say("and only in Gujarat?", thread=first.ts).wait().words.splitlines()[0]
    assert "by grade" in reading and "Gujarat" in reading


def test_an_event_retried_on_the_other_is_answered_once(site):
    one, two = site.bots
    one.take_requests()
    sent = Member(site.slack).say("default rate by term")
    two.take_requests()
    sent.deliver(retry=1)
    sent.wait()
    sent.deliver(retry=2)
    settled(site)
    assert len(sent.answers()) == 1


def test_a_schedule_fires_once(site):
    asha, channel = Member(site.slack), site.slack.channel()
    asha.command("/munshi schedule daily default rate by grade", channel).wait()
    with site.home.db.write() as connection:
        connection.execute(schedules.update().values(next_run=now()))

    def posts():
        return [m for m in list(site.slack.posted.values()) if "since the last run" in m.words]

    def finished():
        with site.home.db.read() as connection:
            return connection.execute(schedules.select()).one().running_since is None

    eventually(lambda: posts() and finished())
    assert not Schedules(site.home.db).due(now())
    assert [message.channel for message in posts()] == [channel]


def test_an_upload_is_seen_by_both_and_only_in_its_conversation(site):
    asha, ravi = Member(site.slack), Member(site.slack)
    site.bots[0].take_requests()
    asha.say("", files={"harvester.txt": JUDGMENT}).wait(120)
    for bot in site.bots:
        bot.take_requests()
        assert "at midnight" in asha.say("judgments on a pledged harvester").wait().words
        assert "at midnight" not in ravi.say("judgments on a pledged harvester").wait().words


def test_without_the_vector_store_every_part_still_answers(site):
    site.chroma.close()
    try:
        asha = Member(site.slack)
        assert "Default rate" in asha.say("default rate by grade").wait().words
        for question in ("punishment for forgery of a will", "judgments on cheque dishonour"):
            assert "keyword" in asha.say(question).wait().words.lower()
    finally:
        site.chroma.start()


def test_without_the_database_it_says_so_and_then_recovers(site):
    asha = Member(site.slack)
    asha.say("default rate by grade").wait()
    site.database.stop()
    try:
        assert site.bots[0].request("GET", "/healthz").ok
        assert site.bots[0].request("GET", "/readyz").status_code == 503
        assert asha.say("default rate by term").wait().words
        done = munshi("ask", "default rate by grade", **site.settings)
        assert done.returncode == 1 and "database is not available" in done.stderr
    finally:
        site.database.start()
    assert "Default rate" in asha.say("default rate by product").wait().words


def test_a_backup_moves_from_postgresql_to_sqlite_and_back(site, tmp_path):
    Member(site.slack).command("/predict amount=9000 grade=B").wait()
    settled(site)
    decisions = munshi("decisions", "export", **site.settings).stdout
    assert munshi("backup", tmp_path / "a.zip", **site.settings).returncode == 0
    local = {"MUNSHI_HOME": tmp_path / "sqlite"}
    assert munshi("restore", tmp_path / "a.zip", **local).returncode == 0
    assert munshi("backup", tmp_path / "b.zip", **local).returncode == 0
    with postgres() as other:
        again = {"MUNSHI_HOME": tmp_path / "again", "MUNSHI_DATABASE_URL": other.url}
        assert munshi("restore", tmp_path / "b.zip", **again).returncode == 0
        assert munshi("decisions", "export", **again).stdout == decisions
        assert ask("approve 8000 for grade C?", **again)["status"] == "answered"


def test_a_new_book_is_seen_by_both(site, tmp_path):
    (tmp_path / "book.csv").write_text("loan_amnt,loan_status\n" + "1000,Fully Paid\n" * 321)
    assert munshi("load", "loans", tmp_path / "book.csv", **site.settings).returncode == 0
    for bot in site.bots:
        bot.take_requests()
        assert "321" in Member(site.slack).say("how many loans").wait().words
