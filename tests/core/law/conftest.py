from contextlib import closing

import pytest

from core.law.deadlines.reading.undated import known_limits
from core.law.statutes.backend import Statutes
from core.settings import HomeSettings
from core.storage.home import Home


@pytest.fixture(scope="session")
def public_law_home(shared_data, tmp_path_factory):
    """The shelf and the regulations, read once a run. A test that changes them takes a copy."""
    settings = HomeSettings(home=tmp_path_factory.mktemp("law"), data_mirror=shared_data)
    with closing(Home(settings)) as home:
        statutes = Statutes(home)
        statutes.load_pack()
        statutes.load_pack(pack="regulations")
    return settings


@pytest.fixture(scope="session")
def public_law(public_law_home):
    """Searched by keywords: embedding it all is left to the benchmark."""
    with closing(Home(public_law_home)) as home:
        yield Statutes(home, known_limits=known_limits)
