import secrets
from contextlib import closing

import pytest

from blocks.render import render
from core.assistant import Assistant
from core.context import Context
from core.settings import HomeSettings
from core.storage.home import Home
from tests.core.credit.books import finished_book
from tests.core.credit.lender import Lender, made_up_loans
from tests.support.block_rules import faults


@pytest.fixture(scope="package")
def shared_lender(tmp_path_factory):
    with closing(Home(HomeSettings(home=tmp_path_factory.mktemp("credit")))) as home:
        lender = Lender(home)
        lender.load(made_up_loans(8000))
        yield lender


@pytest.fixture
def trained(shared_lender):
    """A lender with a model and no decisions. Tests must leave its book and model alone."""
    shared_lender.credit.erase_user("local")
    return shared_lender


@pytest.fixture
def lender(home):
    return Lender(home)


@pytest.fixture(scope="package")
def nbfc_home(tmp_path_factory):
    folder = tmp_path_factory.mktemp("nbfc")
    with closing(Home(HomeSettings(home=folder / "home"))) as home:
        Lender(home).load_file(finished_book(), folder)
        yield home


@pytest.fixture
def nbfc(nbfc_home):
    """An Indian lender with a model and no decisions, whose book and model tests leave alone."""
    assistant = Assistant(nbfc_home)
    assistant.backends.credit.erase_user("local")
    return assistant


@pytest.fixture
def say(nbfc):
    """The answer to the last of several messages in one thread."""

    def say(*messages):
        context = Context(thread=secrets.token_hex(4))
        answer = [nbfc.ask(message, context) for message in messages][-1]
        assert faults(render(answer).blocks) == []
        return answer

    return say
