import threading
from contextlib import closing

import pytest

from core.assistant import Assistant
from core.settings import HomeSettings
from core.storage.home import Home
from tests.support.slack import office


@pytest.fixture(scope="session")
def assistant(tmp_path_factory):
    """One home for all these tests. Each part stocks itself from the sample on first use."""
    with closing(Home(HomeSettings(home=tmp_path_factory.mktemp("slack-home")))) as home:
        yield Assistant(home)


@pytest.fixture
def slack(assistant):
    with office(assistant) as opened:
        yield opened


@pytest.fixture(params=["http", "socket"])
def either_slack(assistant, request):
    with office(assistant, request.param) as opened:
        yield opened


@pytest.fixture
def empty_slack():
    """For tests that hire their own bot."""
    with office() as opened:
        yield opened


@pytest.fixture
def stall(assistant, monkeypatch):
    """`stall(route)` makes that route's answers wait until the event that it returns is set."""
    gates = {}
    respond = assistant.respond

    def stalled(reading, *arguments, **options):
        if gate := gates.get(reading.query.route):
            assert gate.wait(120)
        return respond(reading, *arguments, **options)

    monkeypatch.setattr(assistant, "respond", stalled)
    yield lambda route: gates.setdefault(route, threading.Event())
    for gate in gates.values():
        gate.set()


@pytest.fixture(autouse=True)
def no_notices(monkeypatch):
    """On a slow machine an "under way" notice would take the fault meant for the answer."""
    monkeypatch.setattr("handlers.turn.NOTICE_AFTER", 3600)


@pytest.fixture
def prompt_notices(slack, no_notices, monkeypatch):
    """With no agent pane, so that a notice is a message in direct messages too."""
    slack.install_first_release()
    monkeypatch.setattr("handlers.turn.NOTICE_AFTER", 0.01)
