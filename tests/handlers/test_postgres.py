"""The inbox and the records on a real PostgreSQL, which is also taken away."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import replace

import pytest

from core.assistant import Assistant
from core.context import Context, RequestKey
from core.settings import HomeSettings
from core.storage.home import Home
from core.storage.inbox import Inbox, Item
from core.storage.schema import now
from tests.handlers.asking import BY_GRADE, BY_TERM, has_table
from tests.support.loopback_slack.transports import SignedHttp
from tests.support.servers import postgres


@pytest.fixture(scope="module")
def server():
    with postgres() as started:
        yield started


@pytest.fixture(scope="module")
def assistant(server, tmp_path_factory):
    settings = HomeSettings(home=tmp_path_factory.mktemp("home"), database_url=server.url)
    with closing(Home(settings)) as home:
        yield Assistant(home)


def test_each_item_is_added_once_and_taken_over_once(assistant):
    inbox = Inbox(assistant.home.db)
    items = [Item(str(n), "U1", "C1", None, None, "{}", "dead", now()) for n in range(40)]
    batches = [items, items[::-1], [*items, *map(replace, items)]]
    with ThreadPoolExecutor(3) as replicas:
        assert sum(map(sum, replicas.map(inbox.add, batches))) == 40
        for worker in "abc":
            inbox.beat(worker, 1)
        taken = replicas.map(lambda worker: inbox.take_over(worker, 40), "abc")
        assert sorted(int(item.id) for each in taken for item in each) == list(range(40))
    assert inbox.erase_user("U1") == 40


def test_two_replicas_give_one_answer_and_outlast_an_outage(slack, assistant, server):
    asha, channel, first = slack.member(), slack.channel(), SignedHttp(slack.events_url)
    root = asha.say(BY_GRADE, channel, mention=True)
    slack.hire(Assistant(assistant.home))
    asha.click(root.deliver(retry=1).reply, "Not helpful")
    assert slack.bot.services.assistant.records.feedback.misread_lines(threads=False)

    server.stop()
    try:
        assert "database is not available" in asha.say(BY_TERM, channel, mention=True).reply.text
    finally:
        server.start()
    slack.transport = first
    assert has_table(asha.say(BY_TERM, channel, thread=root.ts).reply)
    assistant.records.purge(now())
    assert slack.bot.services.assistant.records.feedback.tally() == (0, 0)


def test_a_decision_is_recorded_once_and_replays(assistant):
    context = Context(user="U7", request=RequestKey(id="E1", at=now()))
    for _ in range(2):
        assistant.ask("approve 2 lakh, 24 months, cibil 700", context)
    credit = assistant.backends.credit
    ((record, probability, verdict),) = credit.replay(credit.ledger.latest_of("U7", 5))
    assert (record.probability, record.decision) == (probability, verdict)
