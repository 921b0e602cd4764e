import pytest

from tests.support.judgments import library


@pytest.fixture(scope="package")
def shelf(tmp_path_factory):
    """An indexed library. Tests leave its workspace as they found it."""
    with library(tmp_path_factory.mktemp("cases")) as opened:
        yield opened


@pytest.fixture
def cases(shelf):
    return shelf[1]


@pytest.fixture
def keywords_only(monkeypatch):
    monkeypatch.setenv("MUNSHI_ENCODER", "none")
