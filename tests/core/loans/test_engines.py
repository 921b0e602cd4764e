"""The graph and DuckDB each give what plain pandas does."""

import operator

import numpy as np
import pandas as pd
import pytest
from core.loans.engine.cohorts import Cohorts
from core.loans.engine.selection import Selection
from hypothesis import given, settings
from hypothesis import strategies as st

from core.loans.model.formats import METRICS
from core.query import CohortQuery

RANGES = {"loan_amnt": (5_000, 10_000), "dti": (8, 20), "open_acc": (6, 9), "term": (36, 60)}
DIMENSIONS = (
    "grade", "sub_grade", "term", "purpose", "state", "status", "year", "quarter", "month",
    "emp_length", "income_band",
)  # fmt: skip
INCOME_BANDS = ["<30k", "30k-50k", "50k-75k", "75k-100k", "100k-150k", "150k+"]


@pytest.fixture(scope="module")
def plain(frame):
    issued = frame["issue_d"]
    edges = [0, 30e3, 50e3, 75e3, 100e3, 150e3, np.inf]
    return frame.assign(
        state=frame["addr_state"],
        status=frame["loan_status"],
        year=issued.dt.year,
        quarter=issued.dt.year.astype(str) + "-Q" + issued.dt.quarter.astype(str),
        month=issued.dt.strftime("%Y-%m"),
        income_band=pd.cut(frame["annual_inc"], edges, right=False, labels=INCOME_BANDS),
    )


def expected_figures(part):
    done = part[part["loan_status"].isin(["Fully Paid", "Charged Off"])]
    bad = done["loan_status"] == "Charged Off"
    lent = done["funded_amnt"].fillna(done["loan_amnt"])
    lost = (lent - done["total_rec_prncp"] - done["recoveries"]).clip(lower=0).where(bad, 0)

    def over(top, bottom):
        return top.sum() / total if (total := bottom[top.notna()].sum()) else np.nan

    return {
        "loan_count": len(part),
        "finished_count": len(done),
        "default_count": bad.sum(),
        "default_rate": bad.mean(),
        "avg_interest_rate": part["int_rate"].mean(),
        "avg_loan_amount": part["loan_amnt"].mean(),
        "avg_dti": part["dti"].mean(),
        "avg_income": part["annual_inc"].mean(),
        "total_amount": part["loan_amnt"].sum(),
        "weighted_default_rate": over(done["loan_amnt"] * bad, done["loan_amnt"]),
        "loss_rate": over(lost, lent),
        "net_return": over(done["total_pymnt"] - lent, lent),
    }


@settings(max_examples=80)
@given(data=st.data())
def test_any_slice_equals_pandas(loans, plain, data):
    some = st.sampled_from(DIMENSIONS)
    group_by = data.draw(st.lists(some, max_size=3, unique=True))
    held = loans.vocabulary().dimensions
    filters = {
        name: data.draw(st.lists(st.sampled_from(held[name]), min_size=1, max_size=3))
        for name in data.draw(st.lists(some, max_size=2))
    }
    ranged = data.draw(st.lists(st.sampled_from(list(RANGES)), max_size=1))
    strict = data.draw(st.sampled_from([(), ("low",), ("high",)]))
    metric = data.draw(st.sampled_from([m for m in METRICS if m != "share"]))
    query = CohortQuery(
        group_by=group_by,
        filters=filters,
        ranges={name: RANGES[name] for name in ranged},
        strict=dict.fromkeys(ranged, strict),
        metric=metric,
    )

    chosen = plain
    for name, values in filters.items():
        chosen = chosen[chosen[name].isin(values)]
    for name in ranged:
        above = operator.gt if "low" in strict else operator.ge
        below = operator.lt if "high" in strict else operator.le
        chosen = chosen[above(chosen[name], RANGES[name][0]) & below(chosen[name], RANGES[name][1])]
    answer = loans.answer(query)
    if chosen.empty:
        assert answer.status == "not_found"
        return
    groups = chosen.groupby(group_by, dropna=False, observed=True) if group_by else [((), chosen)]
    parts = {tuple(None if pd.isna(v) else v for v in key): part for key, part in groups}
    rows = {tuple(row.key.values()): row for row in answer.data.rows}
    assert {key: row.loan_count for key, row in rows.items()} == {
        key: len(part) for key, part in parts.items()
    }
    for key in list(rows)[:: 1 + len(rows) // 6]:
        for name, value in expected_figures(parts[key]).items():
            if name == metric or name not in ("weighted_default_rate", "loss_rate", "net_return"):
                wanted = None if pd.isna(value) else pytest.approx(value)
                assert getattr(rows[key], name) == wanted, name


@given(data=st.data())
def test_the_graph_equals_duckdb(loans, data):
    cohorts = Cohorts(loans.book())
    names = data.draw(
        st.lists(st.sampled_from(list(cohorts.book.dimensions)), max_size=2, unique=True)
    )
    selection = Selection(tuple(names))
    figures = cohorts.measures.aggregates(METRICS, errors=len(names) < 2)
    from_graph = cohorts.graph.cohorts(selection, figures)
    if from_graph is None:
        assert set(names) <= {"grade", "sub_grade"} or set(names) <= {"year", "quarter", "month"}
        return

    def ordered(rows):
        return sorted(rows, key=lambda row: [str(row[name]) for name in names])

    from_sql = ordered(cohorts.slices.aggregate(selection, figures)[0])
    assert ordered(from_graph[0]) == [pytest.approx(row, abs=1e-6) for row in from_sql]


@pytest.mark.parametrize(
    ("query", "engine"),
    [
        (CohortQuery(), "SPARQL"),
        (CohortQuery(group_by=("purpose", "grade")), "SPARQL"),
        (CohortQuery(group_by=("grade",), filters={"state": ("TX",)}), "SPARQL"),
        (CohortQuery(group_by=("state",), filters={"state": ("TX", "CA")}), "SPARQL"),
        (CohortQuery(filters={"state": ("TX", "CA")}), "SQL"),
        (CohortQuery(group_by=("grade", "term", "year")), "SQL"),
        (CohortQuery(ranges={"dti": (None, 20)}), "SQL"),
    ],
)
def test_show_query_gives_what_ran(loans, query, engine):
    shown = loans.answer(query.but(view="query"))
    assert shown.data.engine == engine
    assert ("ex:cohortType" if engine == "SPARQL" else "FROM loans") in shown.detail
