import socket
import subprocess
import threading
import time
from contextlib import suppress
from os import environ

import pytest

from blocks.notices import UNDER_WAY
from core.assistant import Assistant
from core.storage.inbox import Inbox, Item
from core.storage.schema import now
from handlers.intake import heartbeat
from handlers.intake.dispatch import MAX_TAKEOVERS
from handlers.request import Request
from tests.handlers.asking import BY_GRADE, BY_TERM, has_table
from tests.support.cli import MUNSHI
from tests.support.loopback_slack.transports import NotAcknowledged


@pytest.fixture
def quick_takeover(monkeypatch):
    monkeypatch.setattr("handlers.intake.dispatch.BEAT_SECONDS", 0.05)
    monkeypatch.setattr(heartbeat, "DEAD_AFTER_SECONDS", 0.3)


def orphan(member, ts, **fields):
    place = {"conversation": member.dm, "thread": ts, "message": ts}
    request = Request(id=ts, kind="message", user=member.id, text=BY_GRADE, **place)
    fields = {"request": request.model_dump_json(), "worker": "dead"} | fields
    return Item(id=ts, user_id=member.id, at=now(), **place, **fields)


def test_after_a_kill_each_acknowledged_question_has_one_answer(empty_slack, home, quick_takeover):
    slack = empty_slack
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    slack.use_http(f"http://127.0.0.1:{port}/slack/events")
    serve = [*MUNSHI, "serve", "--http", "--port", str(port)]
    process = subprocess.Popen(serve, env=environ | slack.environment(), stderr=subprocess.DEVNULL)
    held, killed = threading.Semaphore(0), threading.Event()

    def until_killed(then=None):
        return lambda: (held.release(), killed.wait(60), then)[-1]

    try:
        asha, sent = slack.member(), []
        while not sent and process.poll() is None:
            time.sleep(0.1)
            with suppress(NotAcknowledged):
                sent.append(asha.say(BY_GRADE))
        sent[0].wait(200)
        # Killed before any work, during a post that arrives, and during one that does not.
        for method, then in (("users.info", 500), *(("chat.postMessage", f) for f in (None, 500))):
            slack.fail(method, until_killed(then))
            sent.append(slack.member().say(BY_TERM))
            assert held.acquire(timeout=60)
    finally:
        process.kill()
        process.wait()
        killed.set()
    slack.hire(Assistant(home))
    for each in sent:
        each.deliver(retry=1).wait()
    slack.idle()
    assert [list(map(has_table, slack.threads[s.channel, s.ts])) for s in sent] == [[True]] * 4


def test_stopping_finishes_the_work_in_hand(slack, stall):
    gate = stall("cohort")
    with slack.at_once():
        sent = slack.member().say(BY_GRADE)
        threading.Timer(0.1, gate.set).start()
        slack.bot.stop()
        assert slack.bot.pending() == 0 and has_table(sent.reply)
        with pytest.raises(NotAcknowledged):
            slack.member().say(BY_GRADE)


def test_a_worker_that_was_given_up_for_dead_does_not_answer_as_well(
    slack, assistant, stall, prompt_notices
):
    stuck, gate = slack.bot, stall("cohort")
    with slack.at_once():
        sent = slack.member().say(BY_GRADE)
        slack.wait_until(lambda: sent.replies)
        stuck.stop(timeout=0)
        slack.hire(Assistant(assistant.home))
        sent.wait()
        gate.set()
    assert has_table(sent.reply) and sent.reply.earlier == [UNDER_WAY.text]


def test_a_request_that_keeps_killing_its_worker_gets_an_apology(empty_slack, assistant):
    slack = empty_slack
    asha = slack.member()
    newer = orphan(asha, slack.new_ts(), request='{"format": 2}')
    Inbox(assistant.home.db).add([newer, orphan(asha, slack.new_ts(), takeovers=MAX_TAKEOVERS)])
    slack.hire(assistant)
    slack.idle()
    (reply,) = [message for message in slack.posted.values() if message.channel == asha.dm]
    assert "interrupted" in reply.text and "Reference" in reply.text


def test_only_the_work_of_a_worker_that_has_stopped_beating_is_taken(
    home, empty_slack, monkeypatch
):
    monkeypatch.setattr(heartbeat, "DEAD_AFTER_SECONDS", 0)
    inbox = Inbox(home.db)
    first, second, third = (heartbeat.Heartbeat(inbox) for _ in range(3))
    first.beat(9)
    inbox.add([item := orphan(empty_slack.member(), "1.0", worker=first.worker)])
    for _ in range(3):
        assert second.beat(9) == first.beat(9) == []
    second.beat(9)
    (taken,) = second.beat(9)
    assert third.beat(9) == []
    assert inbox.begin_reply(taken) and not inbox.begin_reply(item)
