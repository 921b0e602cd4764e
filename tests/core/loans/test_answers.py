import csv
import io

import pandas as pd
import pytest
from scipy import stats

from core.query import CohortQuery
from tests.support.loans import among, ask, counted_book, loans_with

BY_STATE = CohortQuery(group_by=("state",), metric="default_rate")


@pytest.fixture(scope="module")
def states(tmp_path_factory):
    book = counted_book(
        ({"addr_state": "NE"}, 6, 5),
        ({"addr_state": "FL"}, 50, 50, 300),
        ({"addr_state": "NV"}, 60, 140),
        ({"addr_state": "CA"}, 56, 144),
        ({"addr_state": "TX"}, 20, 180),
        ({"addr_state": "IA"}, 0, 4),
        ({"addr_state": "=cmd|'x"}, 20, 80),
        ({"addr_state": None}, 90, 10),
    )
    return loans_with(tmp_path_factory.mktemp("states"), book)


def keys(answer):
    return [tuple(row.key.values()) for row in answer.data.rows]


def test_small_immature_and_unnamed_cohorts_do_not_win(states):
    answer = states.answer(BY_STATE.but(order="highest"))
    assert answer.summary.startswith("The highest default rate is 30.00% for NV")
    assert "The gap to CA (28.00%) could be noise" in answer.summary
    flags = {row.key["state"]: (row.too_small, row.immature) for row in answer.data.rows}
    assert (flags["NE"], flags["FL"], flags["NV"]) == ((True, False), (False, True), (False, False))
    assert "Too small and not ranked: 2 cohorts" in answer.text
    assert "Immature and not ranked: 1 cohort" in answer.text


def test_bottom_n_says_what_it_leaves_out(states):
    answer = states.answer(BY_STATE.but(order="lowest", limit=2))
    assert keys(answer) == [("TX",), ("=cmd|'x",)]
    assert "Showing 2 of 8 cohorts." in answer.notes
    everything = next(step.query for step in answer.steps if step.label == "Show all")
    assert len(states.answer(everything).data.rows) == 8


def test_a_count_is_exact_however_small(states):
    answer = states.answer(ask("loan_count", by="state", order="lowest", limit=1))
    assert keys(answer) == [("IA",)]


@pytest.mark.parametrize(
    ("pair", "words"),
    [
        (("NV", "TX"), "20.00 points is more than noise"),
        (("NV", "CA"), "2.00 points could be noise"),
        (("NE", "TX"), "NE is too small, so neither is ranked"),
    ],
)
def test_a_comparison_says_whether_it_is_noise(states, pair, words):
    assert words in states.answer(BY_STATE.but(where=among("state", *pair))).summary


def test_averages_are_compared_by_their_standard_errors(loans, frame):
    answer = loans.answer(CohortQuery(group_by=("term",), metric="avg_dti"))
    short, long = (frame.loc[frame["term"] == term, "dti"].dropna() for term in (36, 60))
    expected = stats.ttest_ind(short, long, equal_var=False).pvalue
    assert answer.data.significance.p_value == pytest.approx(expected, abs=0.005)


def test_default_rate_is_over_finished_loans_and_says_so(states):
    answer = states.answer(CohortQuery(filters={"state": ("fl",)}))
    (row,) = answer.to_json()["data"]["rows"]
    assert (row["key"], row["loan_count"], row["default_rate"]) == ({}, 400, 0.5)
    assert row["default_rate_low"] == pytest.approx(0.4038, abs=1e-4)
    assert "defaults (Charged Off) over finished loans" in answer.notes[0]
    assert "immature" in answer.summary


def test_one_slice_is_set_beside_the_whole_book(loans):
    whole = loans.answer(CohortQuery(metric="net_return")).data.rows[0].net_return
    answer = loans.answer(CohortQuery(filters={"grade": ("A",)}, metric="net_return"))
    assert f"The whole book's is {whole:.2%}" in answer.summary


def test_running_loans_have_no_default_rate(states):
    answer = states.answer(CohortQuery(filters={"status": ("Current",)}, metric="default_rate"))
    assert answer.data.rows[0].default_rate is None
    assert "none of those loans has finished" in answer.summary


def test_a_share_is_of_the_slice_before_its_groups_are_picked(loans, frame):
    filters = {"grade": ("A",), "state": ("TX",)}
    answer = loans.answer(CohortQuery(group_by=("grade",), filters=filters, metric="share"))
    texas = frame[frame["addr_state"] == "TX"]
    assert answer.data.rows[0].share == pytest.approx((texas["grade"] == "A").mean())


@pytest.mark.parametrize(
    ("query", "status", "words"),
    [
        (CohortQuery(group_by=("grade",)), "unsupported", "no grade column"),
        (CohortQuery(filters={"year": (2011,)}), "unsupported", "no issue date column"),
        (CohortQuery(ranges={"fico": (700, None)}), "unsupported", "score column"),
        (CohortQuery(ranges={'x"; DROP': (1, None)}), "unsupported", "has no"),
        (CohortQuery(metric="net_return"), "unsupported", "no net return"),
        (CohortQuery(analysis="curve"), "unsupported", "last payment date"),
        (CohortQuery(group_by=tuple("abcd")), "unsupported", "up to 3"),
        (CohortQuery(filters={"state": ("WY",)}), "not_found", "no loans with state WY"),
        (CohortQuery(filters={"state": ("TX",), "status": ("Current",)}), "not_found", "No loan"),
    ],
)
def test_what_the_book_cannot_answer_is_named(states, query, status, words):
    answer = states.answer(query)
    assert (answer.status, answer.to_json()["data"]["rows"]) == (status, [])
    assert words in answer.summary


def test_values_that_the_book_lacks_are_named_beside_those_it_has(loans):
    answer = loans.answer(CohortQuery(group_by=("year",), filters={"year": (2011, 2012, 2013)}))
    assert keys(answer) == [(2011,)]
    assert "The book has no loans with year 2012 or 2013." in answer.notes


def test_quotes_in_a_value_are_data_to_both_engines(states):
    for values, count in ((("=cmd|'x",), 100), (("=cmd|'x", "IA"), 104), (("=cmd|'x", "NE"), 111)):
        assert (
            states.answer(CohortQuery(filters={"state": values})).data.rows[0].loan_count == count
        )


def test_the_download_has_every_row_and_no_formula(states):
    download = states.answer(BY_STATE.but(view="csv")).download
    rows = list(csv.DictReader(io.StringIO(download.content)))
    assert len(rows) == 8
    assert {row["state"]: row["default_rate"] for row in rows}["'=cmd|'x"] == "0.2"


def test_a_trend_is_tested(tmp_path):
    years = [({"issue_year": 2007 + n}, 40 + 20 * n, 360 - 20 * n) for n in range(4)]
    answer = loans_with(tmp_path, counted_book(*years)).answer(CohortQuery(group_by=("year",)))
    assert "from 10.00% for 2007 to 25.00% for 2010" in answer.summary
    assert "up 5.00 points a year, is more than noise" in answer.summary


GAP = CohortQuery(group_by=("year",), filters={"year": (2007, 2009)}, analysis="gap")


@pytest.mark.parametrize(
    ("early", "mix", "within"),
    [
        (((10, 90), (90, 210)), 0.10, 0),  # the same rates, and more of the risky grade
        (((60, 240), (40, 60)), 0, 0.10),  # the same mix, and worse rates
    ],
)
def test_a_gap_splits_into_mix_and_rates(tmp_path, early, mix, within):
    book = counted_book(
        ({"issue_year": 2007, "grade": "A"}, *early[0]),
        ({"issue_year": 2007, "grade": "B"}, *early[1]),
        ({"issue_year": 2009, "grade": "A"}, 30, 270),
        ({"issue_year": 2009, "grade": "B"}, 30, 70),
    )
    gap = loans_with(tmp_path, book).answer(GAP).data.gap
    assert (gap.sides, gap.mix) == (("2007", "2009"), "grade")
    assert (gap.mix_effect, gap.rate_effect) == pytest.approx((mix, within))


@pytest.mark.parametrize("metric", ["default_rate", "avg_income", "loss_rate"])
@pytest.mark.parametrize("mix", ["sub_grade", "purpose"])
def test_the_parts_of_a_gap_add_up(loans, metric, mix):
    data = loans.answer(GAP.but(group_by=("year", mix), measures=ask(metric).measures)).data
    first, second = (row.values[metric] for row in data.rows)
    assert data.gap.mix == mix
    assert data.gap.mix_effect + data.gap.rate_effect == pytest.approx(first - second)


def test_one_cohort_is_held_against_the_rest(loans, frame):
    gap = loans.answer(
        ask("avg_dti", by="year", where=among("year", 2007), analysis="gap")
    ).data.gap
    assert gap.sides == ("2007", "the rest")
    assert gap.levels[1] == pytest.approx(frame[frame["issue_d"].dt.year > 2007]["dti"].mean())


def test_a_gap_to_a_year_that_is_not_there_is_not_turned_into_another_question(loans):
    answer = loans.answer(GAP.but(where=among("year", 2007, 2019)))
    assert answer.status == "not_found"
    assert "2019" in answer.summary


def test_a_curve_counts_running_loans_only_while_they_are_seen(tmp_path):
    def loan(issued, last_paid):
        return {"issue_d": pd.Timestamp(issued), "last_pymnt_d": pd.Timestamp(last_paid)}

    book = counted_book(
        (loan("2020-01", "2020-03"), 10, 10),  # repaid in month 2, defaulted in month 3
        (loan("2020-01", "2020-12"), 20, 0),  # defaulted in month 12
        (loan("2020-01", "2021-06"), 0, 0, 60),
        (loan("2021-01", "2021-06"), 0, 0, 100),  # seen for five months
    )
    (curve,) = loans_with(tmp_path, book).answer(CohortQuery(analysis="curve")).data.curves
    assert [curve.at(month) for month in (2, 3, 11)] == pytest.approx([0, 0.05, 0.05])
    assert curve.at(12) == pytest.approx(0.05 + 0.9 * 20 / 80)
    assert curve.at(18) is None


def test_a_finished_cohorts_curve_ends_at_its_default_rate(loans):
    filters = {"status": ("Fully Paid", "Charged Off")}
    data = loans.answer(CohortQuery(group_by=("year",), filters=filters, analysis="curve")).data
    assert [c.at(999) for c in data.curves] == pytest.approx([r.default_rate for r in data.rows])
