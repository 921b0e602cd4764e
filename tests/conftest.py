import os
from contextlib import closing
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from core.storage.home import Home

SHARED_DATA = Path(__file__).resolve().parents[2] / "shared" / "data"

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    max_examples=50,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def isolated(tmp_path_factory):
    """No test sees the developer's settings, `.env` or home, and none asks for a data pack."""
    with pytest.MonkeyPatch.context() as patch:
        for name in list(os.environ):
            if name.startswith(("MUNSHI_", "SLACK_", "PINECONE_")):
                patch.delenv(name)
        patch.chdir(tmp_path_factory.mktemp("cwd"))
        patch.setenv("MUNSHI_OFFLINE", "1")
        patch.setenv("MUNSHI_HOME", str(tmp_path_factory.mktemp("home")))
        patch.setenv("XDG_CONFIG_HOME", str(tmp_path_factory.mktemp("config")))
        patch.setenv("MUNSHI_CACHE_DIR", str(tmp_path_factory.mktemp("cache")))
        yield


@pytest.fixture
def home(tmp_path, monkeypatch):
    """An empty home, which a `munshi` subprocess shares."""
    monkeypatch.setenv("MUNSHI_HOME", str(tmp_path / "home"))
    with closing(Home()) as opened:
        yield opened


@pytest.fixture(scope="session")
def shared_data():
    if not SHARED_DATA.is_dir():
        pytest.skip("needs the real data in ../shared/data")
    return SHARED_DATA
