"""What holds when many ask at once. How fast it is belongs to `python -m benchmarks bench load`."""

import gc
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

from core.storage.inbox import Inbox, Item
from core.storage.schema import now
from handlers.intake.inbox_writer import InboxWriter
from handlers.pools import THREADS, WorkerPause
from handlers.turn import Turn
from tests.handlers.asking import BY_GRADE, LAW, entries, has_table, last_reading
from tests.support.servers import eventually


def test_a_crowd_is_answered_once_each_and_nothing_is_left_in_memory(either_slack):
    slack = either_slack
    channel = slack.channel()
    crowd = [slack.member() for _ in range(20)]
    crowd[0].say(BY_GRADE)
    with slack.at_once(), ThreadPoolExecutor(len(crowd)) as senders:
        sent = list(senders.map(lambda m: m.say(BY_GRADE, channel, mention=True), crowd * 3))
    assert [list(map(has_table, each.answers())) for each in sent] == [[True]] * 60
    gc.collect()
    alive = [o for o in gc.get_objects() if type(o) is Turn and o.services is slack.bot.services]
    assert len(alive) <= 3  # the last may still be on a stack


def test_no_call_to_slack_stands_before_the_acknowledgement(either_slack):
    slack = either_slack
    asha = slack.member()
    slack.calls.clear()
    # While this lock is held, the Web API answers nothing.
    with slack.at_once(), slack.changed:
        sent = [asha.say(BY_GRADE), asha.command(f"/munshi {BY_GRADE}")]
        assert not slack.calls
    assert all(has_table(each.wait()) for each in sent)


def test_slow_legal_work_holds_up_neither_loans_nor_commands(slack, stall):
    asha, gate = slack.member(), stall("statute")
    with slack.at_once():
        legal = [asha.say(LAW) for _ in range(sum(THREADS.values()) + 1)]
        assert has_table(asha.say(BY_GRADE).wait())
        assert has_table(asha.command(f"/munshi {BY_GRADE}").wait())
        assert not any(each.answers() for each in legal)
        gate.set()
    assert all(len(each.answers()) == 1 for each in legal)


def test_past_the_queues_limit_people_are_told_that_it_is_busy(empty_slack, assistant, stall):
    slack = empty_slack
    slack.hire(assistant, queue_limit=3)
    asha, gate = slack.member(), stall("statute")
    with slack.at_once():
        sent = [asha.say(LAW) for _ in range(THREADS["law"] + 5)]
        assert "too busy" in sent[-1].wait().text
        assert has_table(asha.say(BY_GRADE).wait())
        gate.set()
    assert all(len(each.answers()) == 1 for each in sent)
    assert {entry.outcome for entry in entries(slack, asha)} == {"answered", "busy"}


def test_a_threads_messages_are_answered_in_order_across_replicas(slack, assistant, stall):
    asha, channel, gate = slack.member(), slack.channel(), stall("cohort")
    with slack.at_once():
        root = asha.say(BY_GRADE, channel, mention=True)
        asha.say("and only in Gujarat?", channel, thread=root.ts)
        slack.hire(assistant)
        root.deliver(retry=1)
        asha.say("now by product", channel, thread=root.ts)
        asha.say("only 60 month loans", channel, thread=root.ts)
        gate.set()
    reading = last_reading(slack, asha)
    assert (reading["group_by"], reading["filters"]) == (
        ["product"],
        {"state": ["Gujarat"], "term": [60]},
    )
    assert len(root.replies) == 4


def test_a_crowd_shares_one_write_and_workers_stand_aside_until_it_is_stored(home, monkeypatch):
    inbox, batches = Inbox(home.db), []
    add = inbox.add
    monkeypatch.setattr(inbox, "add", lambda items: batches.append(len(items)) or add(items))
    monkeypatch.setattr("handlers.pools.LONGEST_PAUSE_SECONDS", 3600)
    items = [Item(name, "U1", "C1", None, None, "{}", "me", now()) for name in "abca"]
    pause = WorkerPause()
    with closing(InboxWriter(inbox, pause)) as intake, ThreadPoolExecutor(5) as threads:
        stored = threads.map(intake.store, items)
        eventually(lambda: len(intake._batch) == 4)
        worker = threads.submit(lambda: pause.wait() or inbox.has("c"))
        intake.start()
        assert worker.result() and sorted(stored) == [False, True, True, True]
    assert batches == [4]
