import numpy as np
import pandas as pd
import pytest

from core.loans.backend import Loans
from core.query import Memory
from core.routing.router import Router
from core.storage.home import Home, HomeSettings


@pytest.fixture(scope="package")
def orders():
    random, count = np.random.default_rng(5), 400
    return pd.DataFrame(
        {
            "Order No": [f"OD{1000 + n}" for n in range(count)],
            "Order Date": pd.Timestamp("2025-01-01")
            + pd.to_timedelta(random.integers(0, 730, count), "D"),
            "City": random.choice(["Pune", "Delhi", "Kochi"], count),
            "Item": random.choice(["Kettle", "Fan", "Lamp", "Mixer"], count),
            "Qty": random.integers(1, 6, count),
            "Order Value": random.integers(200, 9000, count),
            "Delivery Hours": random.integers(2, 90, count),
            "Knots": random.integers(1, 500, count),
            "Status": random.choice(["Delivered", "Cancelled"], count, p=[0.8, 0.2]),
        }
    )


@pytest.fixture(scope="package")
def orders_file(tmp_path_factory, orders):
    orders.to_csv(path := tmp_path_factory.mktemp("file") / "orders.csv", index=False)
    return path


@pytest.fixture(scope="package")
def shop(tmp_path_factory, orders_file):
    loans = Loans(Home(HomeSettings(home=tmp_path_factory.mktemp("shop"))))
    loans.load([orders_file])
    return loans


@pytest.fixture(scope="package")
def talk():
    """The answer to the last of several messages in one thread, or its query if it is refused."""
    router = Router()

    def talk(book, *messages):
        memory = None
        for text in messages:
            query = router.read(text, book=book.readable(), memory=memory).query
            answer = book.answer(query) if query.area and not query.unsupported else None
            memory = Memory(query=query, items=answer.items if answer else ())
        return answer or query

    return talk
