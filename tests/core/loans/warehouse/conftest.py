from contextlib import nullcontext

import pytest

from tests.support.servers import postgres
from tests.support.warehouses import LenderDatabase, trino_over


@pytest.fixture(scope="package")
def database():
    with postgres() as server:
        yield LenderDatabase(server)


@pytest.fixture(scope="module", params=["postgres", "trino"])
def url(request, database):
    with trino_over(database) if request.param == "trino" else nullcontext(database.url) as found:
        yield found
