from contextlib import closing

import pytest

from core.assistant import Assistant
from core.settings import HomeSettings
from core.storage.home import Home


@pytest.fixture(scope="package")
def assistant(tmp_path_factory):
    with closing(Home(HomeSettings(home=tmp_path_factory.mktemp("review")))) as home:
        yield Assistant(home)


@pytest.fixture
def about(assistant, tmp_path):
    """`about(content, question)` is the answer about a file that holds this text or these bytes."""

    def ask(content, question=""):
        path = tmp_path / "document"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return assistant.about_file(path)(question)

    return ask
