"""Questions whose words all have a meaning, and which could be answered as different ones."""

import numpy as np
import pandas as pd
import pytest

from core.loans.backend import Loans
from core.query import Memory
from core.routing.router import Router
from core.storage.home import Home, HomeSettings
from tests.core.loans.language.test_answers import moved, on, one, values
from tests.support.loans import figures


@pytest.fixture(scope="module")
def entrants():
    random, count = np.random.default_rng(8), 200
    return pd.DataFrame(
        {
            "Bib": range(1001, 1001 + count),
            "Race": random.choice(["5K", "10K", "Steeplechase"], count),
            "Club": random.choice(["Road Runners", "Hill Harriers", None], count),
            "Fee": random.choice([500, 900, 6000], count),
            "Wait Mins": random.integers(1, 40, count),
            "Water (Ltr)": random.integers(1, 4, count),
            "Finish Time (Min)": random.uniform(20, 90, count).round(2),
        }
    )


@pytest.fixture(scope="module")
def race(tmp_path_factory, entrants):
    entrants.to_csv(path := tmp_path_factory.mktemp("file") / "results.csv", index=False)
    loans = Loans(Home(HomeSettings(home=tmp_path_factory.mktemp("race"))))
    loans.load([path])
    return loans


def is_refused(reply):
    return getattr(reply, "route", "") == "unknown" or bool(getattr(reply, "unsupported", ()))


def owed(held, where):
    return held.query(where)["outstanding"].sum()


RUNNING = {
    "what % of the book is current (0 dpd)": lambda m: (
        owed(on(m, 8), "dpd == 0") / owed(on(m, 8), "dpd >= 0")
    ),
    "what % of accounts are NPA (90+ dpd)": lambda m: (on(m, 8)["dpd"] > 90).mean(),
    "SMA-2 me kitna amount hai": lambda m: owed(on(m, 8), "60 < dpd <= 90"),
    "how many accounts were 0 dpd in May and went overdue in June": lambda m: len(
        moved(m, 5, 6, "dpd == 0", "dpd > 0")
    ),
    "how many accounts that were NPA in April are back to standard in August": lambda m: len(
        moved(m, 4, 8, "dpd > 90", "dpd <= 90")
    ),
    "30+ kitna hai": lambda m: owed(on(m, 8), "dpd > 30") / owed(on(m, 8), "dpd >= 0"),
    "30+ mein kitna hai": lambda m: owed(on(m, 8), "dpd > 30"),
    "PAR30 by count, not value": lambda m: (on(m, 8)["dpd"] > 30).mean(),
    "collections last quarter, yaani April se June": lambda m: m["collection"][
        m["as_of"].dt.month.between(4, 6)
    ].sum(),
}


@pytest.mark.parametrize("text", RUNNING)
def test_a_running_book(talk, live, months, text):
    assert values(talk(live, text))[0] == pytest.approx(RUNNING[text](months))


def test_a_figure_in_the_opening_remark_is_one_of_the_list(talk, live, months):
    found = values(talk(live, "Board wants AUM, GNPA % and PAR 30"))
    assert len(found) == 3
    assert found[0] == pytest.approx(on(months, 8)["outstanding"].sum())


@pytest.mark.parametrize(
    "text",
    [
        "among 90+ accounts what share are overdue",
        "among loans over 5 lakh what share are over 2 lakh",
        "how many accounts SMA-1 in May and SMA-2 in June",
        "NPA in May vs SMA in June",
        "For the statutory audit, state gross NPA as at 31 July 2019 in carats",
        "what is our approval rate on applications",
        "what portion of June's collections came by UPI instead of cash",
    ],
)
def test_what_a_running_book_refuses(talk, live, text):
    assert is_refused(talk(live, text))


RACE = {
    "fastest 10K time?": lambda e: e["Finish Time (Min)"][e["Race"] == "10K"].min(),
    "how many runners with a fee over 5k": lambda e: (e["Fee"] > 5000).sum(),
    "how many Road Runners": lambda e: (e["Club"] == "Road Runners").sum(),
    "how many runners are not in any club": lambda e: e["Club"].isna().sum(),
    "how many in the steeplchase": lambda e: (e["Race"] == "Steeplechase").sum(),
    "how long do people wait on average": lambda e: e["Wait Mins"].mean(),
    "how many litres in total": lambda e: e["Water (Ltr)"].sum(),
}


@pytest.mark.parametrize("text", RACE)
def test_a_table_that_holds_no_loans(talk, race, entrants, text):
    assert one(talk(race, text)) == pytest.approx(RACE[text](entrants))


@pytest.mark.parametrize(
    "thread",
    [
        "top 3 bibs in the 10K",
        "how many drive to work?",
        "average stamina / for the Steeplechase?",
    ],
)
def test_what_a_table_refuses(talk, race, thread):
    assert is_refused(talk(race, *thread.split(" / ")))


def test_every_value_of_a_column_is_a_breakdown(talk, race, entrants):
    found = figures(talk(race, "average fee for 5K, 10K and Steeplechase"))
    means = entrants.groupby("Race")["Fee"].mean()
    assert {name: found[name,] for name in means.index} == pytest.approx(means.to_dict())


def test_the_law_is_still_asked_beside_a_table(race):
    asked = Router().read("what is the punishment for cheque dishonour", book=race.readable())
    assert asked.query.route == "statute"


def asked(book, *messages):
    """The query that the last of several messages is read as."""
    router, memory = Router(), None
    for text in messages:
        memory = Memory(query=router.read(text, book=book.readable(), memory=memory).query)
    return memory.query


@pytest.mark.parametrize(
    "text", ["live accounts, outstanding and PAR 30", "outstanding, live accounts and PAR 30"]
)
def test_loans_in_a_list_of_figures_are_counted(talk, live, text):
    found = values(talk(live, text))
    assert len(found) == 3
    assert values(talk(live, "how many live accounts"))[0] in found


@pytest.mark.parametrize(("ending", "step"), [("", "growth"), (", in rupees", "change")])
def test_a_branch_grows_by_its_book(live, ending, step):
    (figure,) = asked(live, f"which branch grew the most since April{ending}").measures
    assert (figure.of.name, figure.step) == ("outstanding", step)


def test_loans_just_made_rank_by_what_was_lent(live):
    by = asked(live, "largest loan disbursed in May").listing.by
    assert by in ("funded_amnt", "loan_amnt")


def test_a_total_of_assets_is_money(talk, live, months):
    found = values(talk(live, "total SMA-2 assets"))[0]
    assert found == pytest.approx(owed(on(months, 8), "60 < dpd <= 90"))


def test_members_are_counted_once_each(tmp_path):
    held = pd.DataFrame(
        {
            "Loan No": [f"L{n}" for n in range(60)],
            "Member No": [f"M{n // 3}" for n in range(60)],
            "Loan Amount": range(50_000, 110_000, 1000),
            "Outstanding": range(20_000, 80_000, 1000),
            "DPD": [0, 0, 45] * 20,
        }
    )
    held.to_csv(path := tmp_path / "loans.csv", index=False)
    loans = Loans(Home(HomeSettings(home=tmp_path / "home")))
    loans.load([path])
    for text in ("how many distinct members", "how many people have a loan"):
        assert one(loans.answer(asked(loans, text))) == 20


@pytest.mark.parametrize(
    "thread",
    [
        "collections in June / how many accounts?",
        "outstanding for beekeepers / in June?",
        "how many kilos of silver are pledged with us",
        "AUM for all six months",
        "PAR 30 across the 12 months",
        "june mein kitne EMI bounce hue",
        "june mein kitne EMI bounce hue / branch wise",
        "how many applications did we reject in 2025?",
    ],
)
def test_a_running_book_refuses_what_it_would_misread(talk, live, thread):
    assert is_refused(talk(live, *thread.split(" / ")))


@pytest.mark.parametrize(
    "thread",
    [
        "how many kettles did we move",
        "how many orders dropped",
        "average order value for gift wraps / in Pune?",
        "delete the cancelled orders / how many orders is that",
    ],
)
def test_a_shop_refuses_what_it_would_misread(talk, shop, thread):
    assert is_refused(talk(shop, *thread.split(" / ")))


def test_a_follow_up_turns_a_ranking_round(tmp_path):
    menu = pd.DataFrame({"Dish": [f"Dish {n}" for n in range(30)], "Price": range(90, 690, 20)})
    menu.to_csv(path := tmp_path / "menu.csv", index=False)
    loans = Loans(Home(HomeSettings(home=tmp_path / "home")))
    loans.load([path])
    query = asked(loans, "four most expensive rows", "and the four cheapest")
    assert (query.order, query.limit, query.unsupported) == ("lowest", 4, ())


def test_a_roll_rate_is_no_application():
    query = Router().read("roll rate from 60 dpd to 90 dpd for 2009 loans").query
    assert query.route == "cohort"
    assert query.unsupported


def loaded(tmp_path, columns):
    pd.DataFrame(columns).to_csv(path := tmp_path / "table.csv", index=False)
    loans = Loans(Home(HomeSettings(home=tmp_path / "home")))
    loans.load([path])
    return loans


def test_all_the_months_of_a_book_are_no_term(live, months):
    query = asked(live, f"GNPA by month for all {months['as_of'].nunique()} months")
    assert query == asked(live, "GNPA by month")


def test_short_years_are_no_application(live):
    query = asked(live, "monthly disbursement Apr 25 to Jul 25")
    assert (query.route, query.unsupported) == ("cohort", ())


def test_a_ratio_of_totals_is_no_total_of_ratios(live):
    query = asked(live, "which branch has the highest total collection as a ratio of demand")
    assert [(it.kind, it.op) for it in query.measures] == [("combined", "/")]


def test_business_is_a_product_only_where_it_is_named_as_one(tmp_path):
    columns = {
        "Loan ID": [f"L{n}" for n in range(60)],
        "Product": ["Business Loan", "Gold Loan", "Home Loan"] * 20,
        "Channel": ["DSA", "Direct"] * 30,
        "Loan Amount": range(50_000, 110_000, 1000),
        "Outstanding": range(20_000, 80_000, 1000),
        "DPD": [0, 0, 0, 45] * 15,
    }
    loans = loaded(tmp_path, columns)
    assert asked(loans, "PAR 30 of DSA sourced business").where.field == "channel"
    assert is_refused(asked(loans, "PAR 30 of DSA business"))
    assert one(loans.answer(asked(loans, "how many DSA business loans"))) == 10


def test_a_share_who_would_is_of_those_who_said_yes(talk, tmp_path):
    columns = {"Gym": ["Pune"] * 20 + ["Agra"] * 20}
    columns["Would you renew"] = ["Yes"] * 25 + ["No"] * 10 + ["Maybe"] * 5
    survey = loaded(tmp_path, columns)
    assert values(talk(survey, "what % would renew"))[0] == pytest.approx(25 / 40)
    by_gym = asked(survey, "what % would renew", "by gym?")
    assert by_gym.measures == asked(survey, "what % would renew").measures


def test_a_value_is_no_count(talk, tmp_path):
    columns = {"order_id": range(40), "order_total": range(100, 500, 10)}
    shop = loaded(tmp_path, columns | {"is_returned": [True, False] * 20})
    assert is_refused(talk(shop, "value of returned orders"))


def test_a_split_of_a_legal_answer_is_no_count(live):
    assert is_refused(asked(live, "what does section 138 of the NI Act say", "branch wise"))
