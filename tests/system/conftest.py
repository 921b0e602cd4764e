"""These tests run the `munshi` command in processes of its own."""

import os
import shutil
from contextlib import ExitStack, closing

import pytest

from core.assistant import Assistant
from core.datasets.loadable import PACKS
from core.settings import HomeSettings
from core.storage.home import Home
from tests.support.bot_process import BotProcess
from tests.support.loopback_slack.server import LoopbackSlack


@pytest.fixture(scope="session")
def sample_template(tmp_path_factory):
    with closing(Home(HomeSettings(home=tmp_path_factory.mktemp("template")))) as home:
        library = Assistant(home).library
        for pack in PACKS:
            library.stock(pack)
    return home.path


@pytest.fixture
def sample_home(home, sample_template):
    """A home of this test's own, holding the built-in sample, indexed."""
    shutil.copytree(sample_template, home.path)
    return home


@pytest.fixture
def slack():
    with closing(LoopbackSlack()) as running:
        yield running
        assert not running.api.bad_blocks


@pytest.fixture
def serve(slack, tmp_path):
    started = []
    with ExitStack() as stack:

        def start(*, http=True, **settings):
            log = tmp_path / f"bot{len(started)}.log"
            started.append(BotProcess(slack, os.environ | settings, log, http=http))
            return stack.enter_context(closing(started[-1]))

        yield start
