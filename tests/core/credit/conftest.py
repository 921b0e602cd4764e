from contextlib import closing

import pytest

from core.settings import HomeSettings
from core.storage.home import Home
from tests.core.credit.lender import Lender, made_up_loans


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
