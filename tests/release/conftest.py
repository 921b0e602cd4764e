"""These tests hold what docs/interfaces.md promises. Add to them, and never loosen them."""

import shutil

import pytest

pytest.register_assert_rewrite("tests.release.helpers")

from tests.release.helpers import TRIMMED, Installation, json_lines, unpack  # noqa: E402


@pytest.fixture(scope="session")
def release_files(tmp_path_factory):
    """The unpacked archive, which no test may change."""
    return unpack(TRIMMED, tmp_path_factory.mktemp("release"))


@pytest.fixture(scope="session")
def released_answers(release_files):
    return json_lines((release_files / "answers.jsonl").read_text(encoding="utf-8"))


@pytest.fixture
def released(release_files, tmp_path):
    """A copy of the released home, of this test's own."""
    return Installation(shutil.copytree(release_files / "home", tmp_path / "home"))


@pytest.fixture
def empty(tmp_path):
    return Installation(tmp_path / "empty")
