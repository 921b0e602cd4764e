import pytest

from benchmarks.routing.labelled import BOOK
from core.query import Memory
from core.routing.router import Router


@pytest.fixture(scope="package")
def router():
    return Router()


@pytest.fixture(scope="package")
def read(router):
    """The query for the last of several messages in one thread."""

    def read(*messages, book=BOOK, memory=None, **options):
        for text in messages:
            reading = router.read(text, book=book, memory=memory, **options)
            if reading and reading.query.area:
                memory = Memory(query=reading.query)
        return reading.query if reading else None

    return read
