import logging
import re
import threading

import pytest

from blocks.notices import UNDER_WAY
from bot.logs import SafeFormatter
from core.errors import UnavailableError
from handlers.delivery.client import SlackUnavailable
from tests.handlers.asking import BY_GRADE, BY_TERM, LAW, entries, has_table
from tests.support.loopback_slack.server import DROP, LOSE_REPLY
from tests.support.loopback_slack.transports import NotAcknowledged


@pytest.mark.parametrize("fault", [429, 500, "internal_error", DROP, LOSE_REPLY])
@pytest.mark.parametrize("method", ["chat.postMessage", "respond"])
def test_one_answer_arrives_when_slack_stumbles(slack, method, fault):
    asha = slack.member()
    slack.fail(method, fault)
    sent = asha.command(f"/munshi {BY_GRADE}") if method == "respond" else asha.say(BY_GRADE)
    # A response URL can neither be read nor rewritten, so a post with no receipt is repeated.
    copies = 2 if (method, fault) == ("respond", LOSE_REPLY) else 1
    assert list(map(has_table, sent.replies)) == [True] * copies


def test_a_rate_limit_pauses_every_post_to_that_channel_and_no_other(slack):
    web, limited, other = slack.bot.services.web, slack.channel(), slack.channel()
    slack.retry_after = 3600
    slack.fail("chat.postMessage", 429)
    for _ in range(2):
        with pytest.raises(SlackUnavailable):
            web.once("chat.postMessage", channel=limited, text="a")
    assert slack.calls["chat.postMessage"] == 1
    assert web.once("chat.postMessage", channel=other, text="a")["ok"]


def test_a_post_is_sent_again_when_the_thread_cannot_be_read(slack):
    slack.scopes.remove("im:history")
    slack.fail("chat.postMessage", 500, 503)
    assert has_table(slack.member().say(BY_GRADE).reply)


def test_lookups_and_uploads_are_tried_again(slack):
    admin = slack.member(is_admin=True)
    slack.fail("users.info", 500, DROP)
    slack.fail("files.getUploadURLExternal", 500)
    slack.fail("upload", 500)
    admin.command("/munshi audit")
    assert len(slack.uploads) == 1


def test_a_notice_whose_receipt_was_lost_still_becomes_the_answer(slack, stall, prompt_notices):
    gate = stall("cohort")
    slack.fail("chat.postMessage", LOSE_REPLY)
    slack.fail("chat.update", 500)
    with slack.at_once():
        sent = slack.member().say(BY_GRADE)
        slack.wait_until(lambda: sent.replies)
        gate.set()
    assert has_table(sent.reply) and sent.reply.earlier == [UNDER_WAY.text]


@pytest.mark.parametrize("code", ["invalid_blocks", "msg_blocks_too_long"])
def test_plain_text_arrives_when_the_blocks_are_refused(slack, code):
    asha = slack.member()
    first = asha.say(BY_TERM)
    whole = first.reply
    for method, ask in (
        ("chat.postMessage", lambda: asha.say(BY_TERM)),
        ("respond", lambda: asha.command(f"/munshi {BY_TERM}")),
        ("chat.update", lambda: asha.edit(first, f"{BY_TERM}?")),
    ):
        summary = whole.text
        charted = method == "respond" and "data_visualization" in str(whole.blocks)
        slack.fail(method, *[code] * (1 + (method == "respond") + charted))
        reply = ask().reply
        assert reply.blocks == [] and summary in reply.text and len(reply.text) > len(summary)


def test_it_reconnects_when_the_socket_drops(empty_slack, assistant, stall):
    slack = empty_slack
    slack.hire(assistant, "socket")
    asha, gate = slack.member(), stall("cohort")
    with slack.at_once():
        sent = asha.say(BY_GRADE)
        slack.socket.drop()
        gate.set()
    slack.socket.wait_for_app()
    assert has_table(sent.deliver(retry=1).reply)
    assert has_table(asha.say(BY_TERM).reply)


def test_a_bug_gives_a_sentence_and_a_reference_that_is_in_the_log(
    slack, assistant, monkeypatch, caplog
):
    def broken(query):
        raise KeyError("an applicant's secret")

    monkeypatch.setattr(assistant.backends.loans, "answer", broken)
    asha = slack.member()
    with caplog.at_level(logging.INFO, "handlers"):
        apology = asha.say(BY_GRADE).reply.text
        asha.say(LAW)
    reference = re.fullmatch(r"Sorry\. Something went wrong.* Reference: (\w+)", apology)[1]
    logged = "\n".join(map(SafeFormatter(structured=True).format, caplog.records))
    assert reference in logged and "KeyError" in logged
    assert not re.search("secret|by grade|murder|xoxb", logged)
    assert [e.outcome for e in entries(slack, asha)] == [f"failed {reference}", "answered"]


@pytest.fixture
def database_away(assistant, monkeypatch):
    away, db = threading.Event(), assistant.home.db
    opened = db._open

    def open_unless_away():
        if away.is_set():
            raise UnavailableError("The database is not available: no route to db.internal")
        return opened()

    monkeypatch.setattr(db, "_open", open_unless_away)
    return away


def test_with_the_database_away_the_asker_gets_one_apology(either_slack, database_away):
    asha, channel = either_slack.member(), either_slack.channel()
    database_away.set()
    sent = asha.say(BY_GRADE, channel, mention=True)
    database_away.clear()
    apology = sent.deliver(retry=1).reply.text
    assert "database is not available" in apology and "db.internal" not in apology
    assert has_table(asha.say(BY_GRADE).reply)


def test_what_may_be_a_follow_up_is_left_for_slack_to_send_again(slack, database_away):
    asha, channel = slack.member(), slack.channel()
    root = asha.say(BY_GRADE, channel, mention=True)
    database_away.set()
    with pytest.raises(NotAcknowledged):
        asha.say("now by term", channel, thread=root.ts)
    assert len(root.replies) == 1


def test_the_database_going_away_mid_answer_blocks_neither_reply_nor_thread(
    slack, stall, database_away
):
    asha, gate = slack.member(), stall("cohort")
    with slack.at_once():
        root = asha.say(BY_GRADE)
        database_away.set()
        gate.set()
    assert "Reference" in root.reply.text
    database_away.clear()
    assert has_table(asha.say(BY_TERM, thread=root.ts).reply)
