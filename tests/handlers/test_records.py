import csv
import io
import json
import re
from datetime import timedelta

import pytest
import sqlalchemy as sa

from core.assistant import Assistant
from core.storage.schema import now
from tests.handlers.asking import BY_GRADE, CREDIT
from tests.support.cli import munshi
from tests.support.slack import office


@pytest.fixture
def slack(home):
    with office(Assistant(home)) as opened:
        yield opened


def tables_holding(db, text):
    with db.read() as connection:
        found = sa.MetaData()
        found.reflect(connection)
        return {
            name
            for name, table in found.tables.items()
            if any(text in str(row) for row in connection.execute(table.select()))
        }


def test_the_command_line_exports_the_log_and_the_votes_and_erases(slack, home):
    asha, guest = slack.member(), slack.member(is_restricted=True)
    asha.click(asha.say(BY_GRADE).reply, "Not helpful")
    guest.command("/munshi =SUM(A1) & more")
    exported = munshi("audit", "--since", "2020-01-01")
    assert exported.returncode == 0, exported.stderr
    rows = list(csv.DictReader(io.StringIO(exported.stdout)))
    assert [(row["user"], row["action"], row["question"], row["outcome"]) for row in rows] == [
        (asha.id, "message", BY_GRADE, "answered"),
        (asha.id, "feedback:unhelpful", "", "done"),
        (guest.id, "/munshi", "'=SUM(A1) & more", "refused"),
    ]
    assert json.loads(munshi("feedback").stdout)["q"] == BY_GRADE
    assert munshi("erase", "asha").returncode == 2
    assert "audit entries: 1" in munshi("erase", guest.id).stdout
    assert not any(b"SUM(A1)" in file.read_bytes() for file in home.path.glob("munshi.db*"))


def test_erasure_and_retention_reach_every_table(slack, home):
    asha, ravi, admin = slack.member(), slack.member(), slack.member(is_admin=True)
    for member in (asha, ravi):
        root = member.say(CREDIT)
        member.click(root.reply, "Helpful")
        member.say("what if income were 120k", thread=root.ts)
    kept = tables_holding(home.db, ravi.id)
    assert {"inbox", "audit", "feedback", "threads", "saved_queries", "decisions"} <= kept

    assert "do not have access" in ravi.command(f"/munshi erase {asha.id}").reply.text
    question = admin.command(f"/munshi erase {asha.id}").reply
    assert tables_holding(home.db, asha.id) >= kept
    assert "Erased" in admin.click(question, "Erase").reply.text
    assert tables_holding(home.db, asha.id) == {"audit"}  # the administrator's own entries
    assert not list(slack.bot.services.assistant.records.audit.entries(user=asha.id))

    assistant = slack.bot.services.assistant
    assert not any(assistant.records.purge(now() - timedelta(days=1)).values())
    assert tables_holding(home.db, ravi.id) == kept
    assistant.records.purge(now())
    assert tables_holding(home.db, ravi.id) == {"decisions"}
    assistant.records.purge_decisions(now())
    assert tables_holding(home.db, ravi.id) == set()


def test_an_administrator_sees_only_the_questions_of_their_own_areas(slack):
    asha, admin = slack.member(), slack.member(is_admin=True)
    slack.hire(slack.bot.services.assistant, access_credit=asha.id)
    for question in (BY_GRADE, CREDIT, "Mrs Rao of Nashik wants 15,000, is she married?"):
        asha.click(asha.say(question).reply, "Not helpful")
    slack.member().command("/predict amount=15000 income=80k")  # refused before it is read
    assert "withheld" in admin.command("/munshi audit").reply.text
    admin.command("/munshi feedback")
    log, misread = (file.content.decode() for file in slack.uploads)
    assert BY_GRADE in log and BY_GRADE in misread and log.count("(withheld),predict") >= 1
    assert not re.search(r"15,000|=15000|: 15000|Rao", log + misread)
    assert "15,000" in munshi("audit").stdout


def test_an_administrator_gets_the_exports_in_direct_messages(slack):
    asha, admin, channel = slack.member(), slack.member(is_owner=True), slack.channel()
    asha.click(asha.say("help").reply, "Not helpful")
    assert "number of days" in admin.command("/munshi audit soon", channel).reply.text
    assert "Entries: 3" in admin.command("/munshi audit 7", channel).reply.text
    assert "Not helpful: 1" in admin.command("/munshi feedback", channel).reply.text
    log, misread = slack.uploads
    assert log.channel == misread.channel == admin.dm and asha.id.encode() in log.content
    assert json.loads(misread.content) == {"q": "help", "route": "help"}


def test_only_an_administrator_adds_an_act_and_is_told_why_it_failed(slack):
    member, admin = slack.member(), slack.member(is_admin=True)
    assert "add-act CFA1982" in member.say("section 21 of the Chit Funds Act").reply.text
    assert "do not have access" in member.command("/munshi add-act CFA1982").reply.text
    assert "No central Act" in admin.command("/munshi add-act Seed Lenders Act").reply.text
    assert "Cannot get" in admin.command("/munshi add-act CFA1982").reply.text
