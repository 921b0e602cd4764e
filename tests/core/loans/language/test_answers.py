"""Questions as people put them, each answered beside plain pandas."""

import pandas as pd
import pytest

from core.routing.router import Router
from tests.support.loans import figures


def one(answer):
    (value,) = figures(answer).values()
    return value


def values(answer):
    (row,) = answer.data.rows
    return list(row.values.values())


def bad(frame):
    return frame[frame["loan_status"] == "Charged Off"]


def default_rate(frame):
    return len(bad(frame)) / frame["loan_status"].isin(["Charged Off", "Fully Paid"]).sum()


def year(frame, number):
    return frame[frame["issue_d"].dt.year == number]


def graded(frame, *grades):
    return frame[frame["grade"].isin(grades)]


def top_states(frame):
    return frame["addr_state"].value_counts().index


FINISHED = {
    "what share of defaults are grade C": lambda f: len(graded(bad(f), "C")) / len(bad(f)),
    "how many loans of 1000, 2000, 3000": lambda f: f["loan_amnt"].isin([1000, 2000, 3000]).sum(),
    "how many loans, dont include renters": lambda f: (f["home_ownership"] != "RENT").sum(),
    "how many loans in FY11": lambda f: f["issue_d"].between("2010-04-01", "2011-03-31").sum(),
    "how many loans in Jan-Mar 2011": lambda f: f["issue_d"].between("2011-01", "2011-03-31").sum(),
    "how many loans above 0.2 lakhs": lambda f: (f["loan_amnt"] > 20_000).sum(),
    "how many loans above Rs. 20,000/-": lambda f: (f["loan_amnt"] > 20_000).sum(),
    "how much higher is the default rate of grade D than grade A": lambda f: (
        default_rate(graded(f, "D")) - default_rate(graded(f, "A"))
    ),
    "avg interest rate in 2010, weighted on loan amount": lambda f: (
        (year(f, 2010)["int_rate"] * year(f, 2010)["loan_amnt"]).sum()
        / year(f, 2010)["loan_amnt"].sum()
    ),
    "total payment minus funded amount": lambda f: (f["total_pymnt"] - f["funded_amnt"]).sum(),
    "number of loans in the top 3 states combined": lambda f: (
        f["addr_state"].isin(top_states(f)[:3]).sum()
    ),
    "how many borrowers took a 5 year loan": lambda f: (f["term"] == 60).sum(),
    "Need it for slide 4. How many grade B loans?": lambda f: len(graded(f, "B")),
    "second largest state by number of loans": lambda f: f["addr_state"].value_counts().iloc[1],
    "how many loans per month on average in 2011": lambda f: len(year(f, 2011)) / 12,
    "which state has the most loans / its average interest rate?": lambda f: f["int_rate"][
        f["addr_state"] == top_states(f)[0]
    ].mean(),
    "top 2 states by loan count / what share of loans do those two make up": lambda f: (
        f["addr_state"].isin(top_states(f)[:2]).mean()
    ),
    "what % of loans are grade B / and their default rate?": lambda f: default_rate(graded(f, "B")),
    "what share of loans are grade B / in value terms?": lambda f: (
        graded(f, "B")["loan_amnt"].sum() / f["loan_amnt"].sum()
    ),
    "loan count in 2011 / how much higher is that than 2009, in %": lambda f: (
        len(year(f, 2011)) / len(year(f, 2009)) - 1
    ),
    "how many grade A loans / how many of them defaulted / as a percentage": lambda f: default_rate(
        graded(f, "A")
    ),
}


@pytest.mark.parametrize("thread", FINISHED)
def test_a_finished_book(talk, loans, frame, thread):
    assert one(talk(loans, *thread.split(" / "))) == pytest.approx(FINISHED[thread](frame))


def test_a_count_and_a_share_are_of_the_same_loans(talk, loans, frame):
    long = frame["term"] == 60
    answer = talk(loans, "number and percentage of 60 month loans")
    assert values(answer) == pytest.approx([long.sum(), long.mean()])


def test_a_share_by_year_is_of_each_years_loans(talk, loans, frame):
    shares = figures(talk(loans, "share of 60 month loans by year"))
    assert shares[(2011,)] == pytest.approx((year(frame, 2011)["term"] == 60).mean())


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        ("top 3 purposes in each grade by amount", 21),
        ("top 2 purposes by loan count within each of grades A, B and C", 6),
    ],
)
def test_a_ranking_in_each_group(talk, loans, text, rows):
    assert len(figures(talk(loans, text))) == rows


def test_the_highest_month_is_by_what_was_asked(talk, loans, frame):
    lent = frame.groupby(frame["issue_d"].dt.strftime("%Y-%m"))["loan_amnt"].sum()
    answer = talk(loans, "which month had the highest amount lent")
    assert next(iter(figures(answer))) == (lent.idxmax(),)


def test_groups_left_out_by_a_result(talk, loans, frame):
    sizes = frame["addr_state"].value_counts()
    answer = talk(loans, "default rate by state, ignoring states with under 150 loans")
    assert {state for (state,) in figures(answer)} == set(sizes[sizes >= 150].index)


def test_an_export_has_the_loans(talk, loans, frame):
    answer = talk(loans, "export all 2010 defaulted loans to excel")
    assert len(answer.data.rows) == len(bad(year(frame, 2010)))
    assert answer.download.filename.endswith(".xlsx")


def test_a_rise_is_explained_against_the_year_before(talk, loans):
    answer = talk(loans, "why did default rate rise in 2010")
    assert answer.query.analysis == "change"
    assert "2009" in answer.summary


def on(months, month):
    held = months[(months["as_of"].dt.month == month) & (months["status"] == "Current")]
    return held.set_index("loan_id")


def par(held, days):
    return held["outstanding"][held["dpd"] > days].sum() / held["outstanding"].sum()


def moved(months, first, last, was, now):
    opening, closing = on(months, first).query(was), on(months, last).query(now)
    return closing[closing.index.isin(opening.index)]


RUNNING = {
    "30+ for LAP": lambda m: par(on(m, 8).query("product == 'LAP'"), 30),
    "30+ delinquency in June": lambda m: par(on(m, 6), 30),
    "30+ by count": lambda m: (on(m, 8)["dpd"] > 30).mean(),
    "POS of 60+ accounts": lambda m: on(m, 8).query("dpd > 60")["outstanding"].sum(),
    "AUM as of last month end": lambda m: on(m, 7)["outstanding"].sum(),
    "AUM at the start of the financial year": lambda m: on(m, 3)["outstanding"].sum(),
    "how much did PAR30 move between May and July end": lambda m: (
        par(on(m, 7), 30) - par(on(m, 5), 30)
    ),
    "how many loans were written off in Q2": lambda m: len(
        m[(m["status"] == "Charged Off") & (m["as_of"].dt.month >= 7)]
    ),
    "how many accounts that were current in June were overdue at July end": lambda m: len(
        moved(m, 6, 7, "dpd == 0", "dpd > 0")
    ),
    "POS of accounts that were standard in April and are NPA now": lambda m: moved(
        m, 4, 8, "dpd <= 90", "dpd > 90"
    )["outstanding"].sum(),
    "how many accounts paid nothing in July": lambda m: len(
        on(m, 7).query("demand > 0 and collection == 0")
    ),
    "what % of GNPA is from Patna": lambda m: (
        on(m, 8).query("dpd > 90 and branch == 'Patna'")["outstanding"].sum()
        / on(m, 8).query("dpd > 90")["outstanding"].sum()
    ),
    "how many NPAs / and the amount?": lambda m: on(m, 8).query("dpd > 90")["outstanding"].sum(),
    "collections for the month": lambda m: m["collection"][m["as_of"].dt.month == 8].sum(),
    "how much is in bad loans": lambda m: on(m, 8).query("dpd > 90")["outstanding"].sum(),
    "collections in the June quarter": lambda m: m["collection"][
        m["as_of"].dt.month.between(4, 6)
    ].sum(),
    "average AUM for Q1": lambda m: sum(on(m, n)["outstanding"].sum() for n in (4, 5, 6)) / 3,
}


@pytest.mark.parametrize("thread", RUNNING)
def test_a_running_book(talk, live, months, thread):
    assert one(talk(live, *thread.split(" / "))) == pytest.approx(RUNNING[thread](months))


def test_one_figure_against_another_is_of_one_month(talk, live, months):
    june = months[months["as_of"].dt.month == 6]
    answer = talk(live, "demand vs collection for June")
    assert values(answer) == [june["demand"].sum(), june["collection"].sum()]


def test_a_second_figure_is_of_the_loans_that_the_first_counts(talk, live, months):
    npas = on(months, 8).query("dpd > 90")
    answer = talk(live, "number of NPAs and their POS")
    assert values(answer) == [len(npas), npas["outstanding"].sum()]


def test_which_got_worse_keeps_those_that_did(talk, live, months):
    before, after = (on(months, n).groupby("branch").apply(par, 30) for n in (7, 8))
    found = figures(talk(live, "which branches got worse on PAR 30 compared to last month"))
    assert {name for (name,) in found if name} == set(after[after > before].index)


ORDERS = {
    "value of cancelled orders": lambda o: o["Order Value"][o["Status"] == "Cancelled"].sum(),
    "avg delivery time in Pune": lambda o: o["Delivery Hours"][o["City"] == "Pune"].mean(),
    "median qty / and knots?": lambda o: o["Knots"].median(),
    "ratio of Pune orders to Delhi orders": lambda o: (
        (o["City"] == "Pune").sum() / (o["City"] == "Delhi").sum()
    ),
    "how many orders between 1 June and 30 Sept 2025": lambda o: (
        o["Order Date"].between(pd.Timestamp("2025-06-01"), pd.Timestamp("2025-09-30")).sum()
    ),
}


@pytest.mark.parametrize("thread", ORDERS)
def test_a_table_that_holds_no_loans(talk, shop, orders, thread):
    assert one(talk(shop, *thread.split(" / "))) == pytest.approx(ORDERS[thread](orders))


@pytest.mark.parametrize(
    "text",
    [
        "knots by city",
        "worst city by average knots",
        "which day of the week has the most orders",
        "will it be cancelled in Pune",
        "total qty of fragile items / by city",
    ],
)
def test_what_the_words_leave_open_is_not_guessed(talk, shop, text):
    refused = talk(shop, *text.split(" / "))
    assert refused.route == "unknown" or refused.unsupported


def test_a_number_that_could_be_summed_or_averaged_is_asked_about(shop):
    offered = Router().read("knots by city", book=shop.readable()).suggestions
    assert [it.query.measures[0].function for it in offered[:2]] == ["sum", "mean"]
