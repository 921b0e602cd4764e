import pytest

from tests.support.loans import loans_with, ragged_book


@pytest.fixture(scope="package")
def frame():
    return ragged_book()


@pytest.fixture(scope="package")
def loans(tmp_path_factory, frame):
    return loans_with(tmp_path_factory.mktemp("ragged"), frame)
