"""Balances, flows, movements and analyses of a book of snapshots, beside plain pandas."""

import io
from datetime import date

import numpy as np
import openpyxl
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

from blocks.render import render
from core.errors import InputError
from core.loans.analyses.ecl import default_chances
from core.loans.analyses.rolls import Moved
from core.loans.answers.answering import Answerer
from core.loans.engine.stores import ParquetStore
from core.loans.model.measures import Catalogue
from core.loans.warehouse.translation import Translator
from core.query import expressions as x
from core.query.analyses import BUCKETS, Assumptions, Roll, Vintage
from tests.support.block_rules import faults, text_of
from tests.support.loans import among, ask, figures

MONTHS = x.ByPeriod(grain="month")
QUARTERS = x.ByPeriod(grain="quarter", financial=True)
SPRING = x.During(start=date(2026, 4, 1), end=date(2026, 6, 30))
OWED = x.Named(name="outstanding")
BALANCES = {
    "outstanding": lambda it: it["outstanding"].sum(),
    "live_count": len,
    "par30": lambda it: np.average(it["dpd"] > 30, weights=it["outstanding"]),
    "par45_count": lambda it: (it["dpd"] > 45).mean(),
    "gnpa": lambda it: np.average(it["dpd"] > 90, weights=it["outstanding"]),
    "net_npa": lambda it: np.average(
        it["dpd"] > 90, weights=it["outstanding"] - it["provision"] * (it["dpd"] > 90)
    ),
    "yield": lambda it: np.average(it["int_rate"], weights=it["outstanding"]),
}


def on(months, month):
    """The live loans at a month's end."""
    rows = months[(months["as_of"].dt.month == month) & (months["status"] == "Current")]
    edges = [-1, 0, 30, 60, 90, 180, 365, 9999]
    return rows.assign(bucket=pd.cut(rows["dpd"], edges, labels=BUCKETS).astype(str)).set_index(
        "loan_id"
    )


def only(answer):
    (value,) = figures(answer).values()
    return value


@pytest.fixture(scope="module")
def in_memory(live):
    return Answerer(live.book(), ParquetStore(live.book(), copied_from=0))


@given(name=st.sampled_from(list(BALANCES)), month=st.integers(1, 8), by_period=st.booleans())
def test_any_balance_on_any_month_end(in_memory, months, name, month, by_period):
    day = months["as_of"].unique()[month - 1].date()
    when = {"where": x.During(start=date(2026, 1, 1), end=day)} if by_period else {"as_of": day}
    answer = in_memory.answer(ask(name, by="branch", **when))
    groups = on(months, month).groupby("branch", dropna=False)
    assert figures(answer) == approx(
        {(None if pd.isna(k) else k,): BALANCES[name](it) for k, it in groups}
    )
    assert answer.data.as_of == day


def test_a_balance_is_never_summed_over_time(live, months):
    owed = {month: on(months, month)["outstanding"].sum() for month in (3, 6, 8)}
    wanted = dict(zip([("Q4 FY26",), ("Q1 FY27",), ("Q2 FY27",)], owed.values(), strict=True))
    for measure in (OWED, x.Aggregate(function="sum", of="outstanding")):
        answer = live.answer(ask(measure, by=QUARTERS))
        assert figures(answer) == approx(wanted)
        assert "in all" not in answer.summary
    assert only(live.answer(ask(OWED))) == approx(owed[8])
    assert " cr" in live.answer(ask(OWED)).summary
    assert (
        live.answer(ask(x.OverTime(of=OWED, step="running_total"), by=MONTHS)).status
        == "unsupported"
    )
    shares = figures(live.answer(ask(x.Share(of=OWED), by=(QUARTERS, "product"))))
    assert sum(shares.values()) == approx(3)


def test_one_period_means_a_different_date_for_each_kind_of_figure(live, months):
    made = months.drop_duplicates("loan_id")
    spring = months[months["as_of"].dt.quarter == 2]
    (row,) = live.answer(
        ask("disbursement", "collection_efficiency", "par30", where=SPRING)
    ).data.rows
    assert list(row.values.values()) == approx(
        [
            made.loc[made["issue_d"].between("2026-04-01", "2026-06-30"), "loan_amnt"].sum(),
            spring["collection"].sum() / spring["demand"].sum(),
            BALANCES["par30"](on(months, 6)),
        ]
    )


def test_a_count_of_npas_is_a_balance_and_its_share_is_of_live_loans(live, months):
    npa, bad = x.InSegment(name="npa"), on(months, 6)["dpd"] > 90
    assert only(live.answer(ask("loan_count", where=x.all_of(npa, SPRING)))) == bad.sum()
    assert only(live.answer(ask(x.Share(where=npa), where=SPRING))) == approx(bad.mean())
    assert only(live.answer(ask("loan_count"))) == months["loan_id"].nunique()


def test_slippage_upgrades_and_write_offs(live, months):
    opening, closing = on(months, 6), on(months, 8)
    was, now = closing.index.isin(opening.index[opening["dpd"] > 90]), closing["dpd"] > 90
    summer = x.During(start=date(2026, 7, 1), end=date(2026, 9, 30))
    (row,) = live.answer(ask("slippage", "upgrades", "write_offs", where=summer)).data.rows
    lost = months.loc[months["as_of"].dt.month > 6, "charged_off_amnt"].sum()
    wanted = [
        closing.loc[now & ~was, "outstanding"].sum(),
        closing.loc[was & ~now, "outstanding"].sum(),
        lost,
    ]
    assert all(wanted)
    assert list(row.values.values()) == approx(wanted)


def test_a_date_with_no_snapshot_is_not_given_another(live):
    for when in ({"as_of": date(2025, 12, 31)}, {"where": x.During(end=date(2025, 12, 31))}):
        answer = live.answer(ask("par30", **when))
        assert answer.status == "not_found"
        assert "31 Jan 2026 to 31 Aug 2026" in answer.summary


def test_last_month_moves_on_with_the_book(live):
    may = x.During(
        start=date(2026, 5, 1), end=date(2026, 5, 31), moves_by="month", anchor=date(2026, 6, 30)
    )
    assert live.answer(ask("par30", where=may)).data.as_of == date(2026, 7, 31)


@pytest.mark.parametrize(("since", "by_value"), [(7, False), (7, True), (3, False)])
def test_the_roll_matrix(live, months, since, by_value):
    opening = on(months, since)
    lost = months.loc[months["status"] == "Charged Off", "loan_id"]
    ended = pd.Series(np.where(opening.index.isin(lost), "written off", "closed"), opening.index)
    went = on(months, 8)["bucket"].reindex(opening.index).fillna(ended).rename("to")
    weights = opening["outstanding"] if by_value else pd.Series(1, opening.index)
    cells = weights.groupby([opening["bucket"], went]).sum()
    query = ask(analysis="roll", since=date(2026, since, 31), roll=Roll(by_value=by_value))
    assert figures(live.answer(query)) == approx(
        (cells / cells.groupby(level=0).transform("sum")).to_dict()
    )


def test_a_cell_and_the_loans_behind_it(live, months):
    opening = on(months, 7).query("bucket == '1-30' and branch == 'Pune'")
    rolled = opening.index.intersection(on(months, 8).query("bucket == '31-60'").index)
    cell = Roll(origin=("1-30",), to=("31-60",))
    answer = live.answer(ask(analysis="roll", roll=cell, where=among("branch", "Pune")))
    assert figures(answer) == {("1-30", "31-60"): approx(len(rolled) / len(opening))}
    behind = next(step.query for step in answer.steps if step.label == "Show the loans")
    assert "accounts" in behind.areas
    assert {loan for (loan,) in figures(live.answer(behind))} == set(rolled)


def test_a_vintage_counts_loans_that_cured_or_left(live, months):
    march = months[months["issue_d"].between("2026-03-01", "2026-03-31")]
    first = march[march["dpd"] > 30].groupby("loan_id")["as_of"].min().dt.month - 3
    made = x.During(start=date(2026, 3, 1), end=date(2026, 3, 31))
    answer = live.answer(ask(analysis="curve", where=made, vintage=Vintage(days=30)))
    wanted = {(month,): (first <= month).sum() / march["loan_id"].nunique() for month in range(6)}
    assert figures(answer) == approx(wanted)
    older = live.answer(ask(analysis="curve", where=among("month", "2025-10"))).data.curves[0]
    assert [older.at(month) is None for month in (2, 3, 10, 11)] == [True, False, False, True]


@pytest.mark.parametrize("name", ["par30", "outstanding"])
def test_contributions_add_up_to_the_change(live, months, name):
    parts = figures(live.answer(ask(name, analysis="change", by="branch")))
    assert sum(parts.values()) == approx(
        BALANCES[name](on(months, 8)) - BALANCES[name](on(months, 7))
    )
    if name == "outstanding":
        now, before = (
            on(months, it).query("branch == 'Pune'")["outstanding"].sum() for it in (8, 7)
        )
        assert parts["Pune",] == approx(now - before)


def test_ecl_takes_what_is_set_and_is_stressed(live, months):
    book = on(months, 8)
    given = Assumptions(pd_stage1=0.02, pd_stage2=0.8, pd_stress=0.5)
    answer = live.answer(ask(analysis="ecl", assumptions=given))
    chance = np.select([book["dpd"] > 30], [1], 0.03)  # 0.8 and half again is capped
    assert only(answer) == approx((book["outstanding"] * chance).sum() * 0.75)
    assert answer.data.assumptions["lgd"] == approx(0.75)
    by_stage = figures(live.answer(ask(analysis="ecl", by="stage")))
    assert sum(by_stage.values()) == approx(only(live.answer(ask(analysis="ecl"))))


def test_pds_follow_the_chain_of_roll_rates():
    matrix = {
        "0": {"0": Moved(8), "61-90": Moved(1), "closed": Moved(1)},
        "61-90": {"0": Moved(1), "91-180": Moved(1)},
    }
    assert default_chances(matrix, 1)["61-90"] == 0.5
    assert default_chances(matrix, 3)["0"] == approx(0.1 * 0.5 + 0.8 * 0.1 * 0.5)


def test_the_minimum_is_the_lenders_and_can_be_overridden(live, months):
    book, model = on(months, 8), live.book().model
    for name, rate in (("minimum_provision", 0.10), ("minimum_provision_bank", 0.25)):
        wanted = (book["outstanding"] * np.where(book["dpd"] > 90, rate, 0.004)).sum()
        assert only(live.answer(ask(name))) == approx(wanted)

    def minimum(**changes):
        return Catalogue(model.but(**changes)).measures["minimum_provision"]

    own = minimum(measures={"minimum_provision": {"rates": {"standard": 0.01}}})
    assert "is 1% of standard" in own.definition and "0.01 *" in own.sum
    assert "lapsed on 2027-03-31" in minimum(lender="bank", latest=date(2027, 4, 30)).definition
    with pytest.raises(InputError, match="a fraction such as"):
        minimum(measures={"minimum_provision": {"rates": {"standard": 40}}})


def test_only_what_names_a_loan_or_a_borrower_takes_the_accounts_permission(live, months):
    top = x.InTop(field="borrower_id", count=3, by=OWED)
    share = ask(x.Share(of=OWED, where=top), x.Aggregate(function="distinct", of="borrower_id"))
    named = ask(OWED, by="borrower_id", limit=3)
    largest = on(months, 8).groupby("borrower_id")["outstanding"].sum().nlargest(3)
    assert figures(live.answer(named)) == approx({(k,): it for k, it in largest.items()})
    assert share.areas == ("loans",)
    assert largest.index[0] not in str(live.answer(share).to_json())
    others = (
        share.but(view="query"),
        ask(OWED, where=among("loan_id", "LN0001")),
        ask(listing=x.Listing()),
    )
    assert {it.areas for it in (named, *others)} == {("loans", "accounts")}


def test_one_loan_is_found_after_it_has_left_the_file(live, months):
    gone = months[months["status"] == "Fully Paid"].iloc[0]
    (row,) = live.answer(
        ask(listing=x.Listing(), where=among("loan_id", gone["loan_id"].lower()))
    ).data.rows
    assert (row.key, row.values["status"]) == ({"loan_id": gone["loan_id"]}, "Fully Paid")


def test_the_review_is_a_thread_and_a_workbook(live, months):
    answer = live.answer(ask(analysis="review", where=SPRING))
    par = BALANCES["par30"](on(months, 6))
    assert answer.data.rows[0].values["par30"] == approx(par)
    assert {part.data.as_of for part in answer.sequel} == {date(2026, 6, 30)}
    assert sum(bool(part.data.charts) for part in answer.sequel) >= 2
    book = openpyxl.load_workbook(io.BytesIO(answer.download.content))
    assert {"Headlines", "Roll rates", "Vintages", "Notes"} <= set(book.sheetnames)
    assert [cell.value for cell in book["Asset quality"][7][:2]] == ["2026-06", approx(par)]


EVERY_KIND = [
    ask("par30", "slippage_ratio", "collection_efficiency", by=(QUARTERS, "product")),
    ask("gnpa", by="branch", order="highest"),
    ask(x.Aggregate(function="median", of="outstanding"), by=x.Banded(column="int_rate", width=5)),
    ask(listing=x.Listing(), by="branch", limit=2, limit_within=("branch",)),
    ask(analysis="roll", since=date(2026, 3, 31)),
    ask(analysis="roll", roll=Roll(direction="forward"), by=MONTHS),
    ask(analysis="curve", by="product"),
    ask(analysis="change"),
    ask(analysis="gap", where=among("branch", "Patna")),
    ask(analysis="ecl", by="product"),
]


@pytest.mark.parametrize("query", EVERY_KIND)
def test_every_kind_fits_slack_and_its_sql_translates(live, query, monkeypatch):
    ran, run = [], ParquetStore.run
    monkeypatch.setattr(ParquetStore, "run", lambda store, sql: ran.append(sql) or run(store, sql))
    answer = live.answer(query)
    assert answer.status == "answered"
    blocks = render(answer).blocks
    assert faults(blocks) == [] and "Shortened to fit" not in text_of(blocks)
    for dialect in ("postgres", "trino"):
        assert Translator(dialect).bound(ran[0]).sql.startswith("SELECT")


@pytest.mark.parametrize("by", ["branch", "product"])
def test_the_copy_of_the_loans_in_default_gives_the_files_figures(live, in_memory, by):
    query = ask("loan_count", by=by, where=x.InSegment(name="in_default"))
    assert figures(in_memory.answer(query)) == figures(live.answer(query)) != {}
    assert in_memory.store.run("SELECT COUNT(*) FROM loans_in_default")[0][0]
