"""Each shape of question about finished loans, beside plain pandas."""

import io
from datetime import date

import openpyxl
import pandas as pd
import pytest
from pytest import approx

from core.query import expressions as x
from tests.support.loans import OWN, among, ask, counted_book, figures, loans_with

LENT = x.Named(name="total_amount")
COUNT = x.Named(name="loan_count")
YEARS = x.ByPeriod(grain="year")


def keyed(series):
    return approx({key if isinstance(key, tuple) else (key,): it for key, it in series.items()})


def test_values_hold_what_was_asked_and_the_first_keys_stay(loans, frame):
    data = loans.answer(ask(x.Aggregate(function="median", of="dti"), "loss_rate")).to_json()[
        "data"
    ]
    (row,) = data["rows"]
    assert (
        list(row["values"])
        == [it["name"] for it in data["measures"]]
        == ["median_dti", "loss_rate"]
    )
    assert [it["unit"] for it in data["measures"]] == ["percent", "fraction"]
    assert (row["loan_count"], row["avg_dti"]) == (len(frame), approx(frame["dti"].mean()))


def test_an_average_says_how_many_loans_have_the_value(loans, frame):
    assert f"over {frame['dti'].count():,} loans" in loans.answer(ask("avg_dti")).summary


def test_a_financial_year_is_named_for_its_end(loans, frame):
    issued = frame["issue_d"]
    quarters = issued.dt.to_period("Q-MAR").map(lambda it: f"Q{it.quarter} FY{it.qyear % 100:02}")
    answer = loans.answer(ask(COUNT, by=x.ByPeriod(grain="quarter", financial=True)))
    assert figures(answer) == keyed(quarters.value_counts())


@pytest.mark.parametrize(
    ("step", "expected"),
    [
        ({"step": "growth"}, lambda it: it.pct_change()),
        ({"step": "growth", "yearly": True}, lambda it: it.pct_change(12)),
        ({"step": "change", "periods": 2}, lambda it: it.diff(2)),
        ({"step": "moving_average", "periods": 3}, lambda it: it.rolling(3).mean()),
        ({"step": "running_total"}, lambda it: it["2011":].cumsum()),
    ],
)
def test_a_step_looks_back_past_the_filter(loans, frame, step, expected):
    monthly = frame.set_index("issue_d")["loan_amnt"].sort_index().resample("MS").sum()
    wanted = expected(monthly)["2011":].rename(lambda it: f"{it:%Y-%m}")
    query = ask(
        x.OverTime(of=LENT, **step), by=x.ByPeriod(grain="month"), where=among("year", 2011)
    )
    assert figures(loans.answer(query)) == keyed(wanted)


def test_growth_with_no_grouping_is_on_the_period_before(loans, frame):
    half = x.During(start=date(2011, 1, 1), end=date(2011, 6, 30))
    lent = frame.groupby([frame["issue_d"].dt.year, frame["issue_d"].dt.month > 6])[
        "loan_amnt"
    ].sum()
    for yearly, before in ((False, lent[2010, True]), (True, lent[2010, False])):
        query = ask(x.OverTime(of=LENT, step="growth", yearly=yearly), where=half)
        assert figures(loans.answer(query)) == {(): approx(lent[2011, False] / before - 1)}


def test_a_mix_is_within_each_year(loans, frame):
    answer = loans.answer(ask(x.Share(within=("year",)), by=(YEARS, "grade")))
    assert figures(answer) == keyed(
        frame.groupby(frame["issue_d"].dt.year)["grade"].value_counts(normalize=True)
    )


def test_the_top_in_each_group(loans, frame):
    answer = loans.answer(ask(LENT, by=("term", "grade"), limit=2, limit_within=("term",)))
    lent = frame.groupby(["term", "grade"])["loan_amnt"].sum()
    assert list(figures(answer)) == [(t, g) for t in (36, 60) for g in lent[t].nlargest(2).index]


def test_conditions_on_results(loans, frame):
    dti = x.Named(name="avg_dti")
    having = (
        x.Having(measure=COUNT, op=">", value=100),
        x.Having(measure=dti, op=">", value="overall"),
    )
    states = frame.groupby("addr_state")["dti"].agg(["size", "mean"])
    wanted = states[(states["size"] > 100) & (states["mean"] > frame["dti"].mean())]
    query = ask(dti, by="state", having=having)
    assert figures(loans.answer(query)) == keyed(wanted["mean"])
    assert figures(loans.answer(query.but(across="count"))) == {(): len(wanted)}
    none = loans.answer(query.but(having=(having[0].but(value=10**6),)))
    assert (none.status, none.summary) == (
        "not_found",
        "No state has its number of loans over 1,000,000.",
    )


def test_concentration_and_the_most_common(loans, frame):
    shares = frame.groupby("addr_state")["loan_amnt"].sum() / frame["loan_amnt"].sum()
    query = ask(
        x.Concentration(field="state", of=LENT),
        x.Share(of=LENT, where=x.InTop(field="state", count=3, by=LENT)),
        x.Aggregate(function="mode", of="purpose"),
    )
    (row,) = loans.answer(query).data.rows
    wanted = [
        approx((shares**2).sum()),
        approx(shares.nlargest(3).sum()),
        frame["purpose"].mode()[0],
    ]
    assert list(row.values.values()) == wanted


def test_a_segment_against_the_rest_keeps_the_blanks(loans, frame):
    cars = among("purpose", "car")
    sides = x.Sides(
        sides=(x.Side(label="cars", where=cars), x.Side(label="rest", where=x.Not(condition=cars)))
    )
    count = (frame["purpose"] == "car").sum()
    assert figures(loans.answer(ask(COUNT, by=sides))) == {
        ("cars",): count,
        ("rest",): len(frame) - count,
    }


def test_bands_hold_their_lower_edge(loans, frame):
    answer = loans.answer(ask(COUNT, by=x.Banded(column="loan_amnt", edges=(10_000,))))
    small = (frame["loan_amnt"] < 10_000).sum()
    assert figures(answer) == {("<10k",): small, ("10k+",): len(frame) - small}


def test_a_rise_is_against_the_year_before(loans):
    gap = loans.answer(ask("default_rate", analysis="change", where=among("year", 2010))).data.gap
    rates = figures(loans.answer(ask("default_rate", by="year")))
    assert (gap.sides, gap.levels) == (("2010", "2009"), approx((rates[2010,], rates[2009,])))


def test_the_grade_drives_defaults_and_no_outcome_is_offered_as_a_cause(loans):
    ranked = [name for (name,) in figures(loans.answer(ask(analysis="drivers")))]
    assert ranked[0] in ("grade", "sub_grade", "rate_band")
    assert not any(word in name for name in ranked for word in ("status", "rec", "pymnt"))


def test_a_book_without_ids_lists_its_rows(loans, frame):
    query = ask(listing=x.Listing(by="annual_inc"), limit=3)
    top = frame["annual_inc"].nlargest(3)
    assert figures(loans.answer(query)) == {(row + 1,): income for row, income in top.items()}
    (one,) = loans.answer(loans.answer(query).items[0]).data.rows
    assert one.values["loan_amnt"] == frame.loc[top.index[0], "loan_amnt"]


def test_a_workbook_has_every_row_and_no_formula(tmp_path):
    loans = loans_with(tmp_path, counted_book(({"branch": "=1+1"}, 70, 5)))
    query = ask(listing=x.Listing(), where=x.InSegment(name="defaulted"), view="xlsx")
    sheet = openpyxl.load_workbook(io.BytesIO(loans.answer(query).download.content)).active
    assert sheet.max_row == 71
    assert {cell.data_type for row in sheet for cell in row if cell.value == "=1+1"} == {"s"}


def test_a_measure_that_the_book_lacks_offers_the_nearest(loans):
    answer = loans.answer(ask("gnpa", by="grade"))
    assert answer.status == "unsupported"
    assert answer.steps[0].query == ask("default_rate", by="grade")


def test_any_table_is_ranked_however_small_its_groups(tmp_path):
    staff = pd.DataFrame({"team": [*"aab", *"c" * 40], "pay": [1.0, 2, 90, *[5] * 40]})
    loans = loans_with(tmp_path, staff, provenance=OWN.but(currency=None))
    answer = loans.answer(ask(x.Aggregate(function="mean", of="pay"), by="team", limit=1))
    assert figures(answer) == {("b",): 90}
