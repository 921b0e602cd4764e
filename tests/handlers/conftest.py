from contextlib import closing

import pytest

from core.assistant import Assistant
from core.home import Home
from core.settings import HomeSettings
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
