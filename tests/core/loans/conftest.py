import pytest

from tests.support.loans import IN_RUPEES, loans_with, ragged_book, running_book


@pytest.fixture(scope="package")
def frame():
    return ragged_book()


@pytest.fixture(scope="package")
def loans(tmp_path_factory, frame):
    return loans_with(tmp_path_factory.mktemp("ragged"), frame)


@pytest.fixture(scope="package")
def months():
    return running_book()


@pytest.fixture(scope="package")
def live(tmp_path_factory, months):
    return loans_with(tmp_path_factory.mktemp("live"), months, provenance=IN_RUPEES)
