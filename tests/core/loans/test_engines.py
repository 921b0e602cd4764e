"""The graph and DuckDB each give what plain pandas does."""

import operator

import numpy as np
import pandas as pd
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from core.loans.answers.answering import Answerer
from core.loans.engine.inquiry import Inquiry
from core.loans.engine.stores import ParquetStore
from core.query import CohortQuery
from core.query import expressions as x
from tests.support.loans import among, ask, figures

METRICS = (
    "default_rate", "loan_count", "avg_dti", "avg_income", "total_amount", "weighted_default_rate",
    "loss_rate", "net_return",
)  # fmt: skip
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


@settings(max_examples=50)
@given(data=st.data())
def test_any_slice_equals_pandas(loans, plain, data):
    some = st.sampled_from(DIMENSIONS)
    group_by = data.draw(st.lists(some, max_size=3, unique=True))
    held = loans.book().dimensions
    filters = {
        name: data.draw(st.lists(st.sampled_from(held[name]), min_size=1, max_size=3))
        for name in data.draw(st.lists(some, max_size=2))
    }
    ranged = data.draw(st.lists(st.sampled_from(list(RANGES)), max_size=1))
    strict = data.draw(st.sampled_from([(), ("low",), ("high",)]))
    metric = data.draw(st.sampled_from(METRICS))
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
    names = data.draw(st.lists(st.sampled_from(DIMENSIONS), max_size=2, unique=True))
    parts = ("value", "size", "error")[: 4 - max(len(names), 1)]
    query, book = ask(*METRICS, by=tuple(names)), loans.book()
    found = []
    for inquiry in (loans.inquire(query), Inquiry(book, ParquetStore(book), None, query)):
        wanted = [(measure, part) for measure in query.measures for part in parts]
        found.append((inquiry.parts(inquiry.slice, wanted), inquiry.fetcher.used_sql))
    nested = set(names) == {"grade", "sub_grade"} or set(names) <= {"year", "quarter", "month"}
    assert found[0][1] == (len(names) == 2 and nested)
    assert found[0][0] == [pytest.approx(cells, abs=1e-6) for cells in found[1][0]]


NUMBERS = ("loan_amnt", "dti", "annual_inc", "int_rate")
OPERATORS = {"<": operator.lt, ">=": operator.ge, "!=": operator.ne}
FUNCTIONS = {
    "count": "count", "mean": "mean", "median": "median", "min": "min", "max": "max",
    "stddev": "std", "distinct": "nunique",
}  # fmt: skip
CONDITIONS = st.recursive(
    st.one_of(
        st.builds(among, st.just("purpose"), st.sampled_from(["car", "other", "credit_card"])),
        st.builds(among, st.just("grade"), st.sampled_from("ABC"), st.sampled_from("CDE")),
        st.builds(among, st.just("year"), st.integers(2008, 2011)),
        st.builds(x.Blank, field=st.sampled_from(["dti", "purpose"])),
        st.builds(
            x.Compare,
            left=st.just("dti"),
            op=st.sampled_from(list(OPERATORS)),
            right=st.just("int_rate") | st.integers(5, 20),
        ),
    ),
    lambda inner: (
        st.builds(x.Not, condition=inner, rest=st.just(()))
        | st.builds(x.AllOf, conditions=st.tuples(inner, inner))
        | st.builds(x.AnyOf, conditions=st.tuples(inner, inner))
    ),
    max_leaves=4,
)


def holds(condition, frame):
    match condition:
        case x.AllOf() | x.AnyOf():
            first, second = (holds(it, frame) for it in condition.conditions)
            return first & second if condition.kind == "all" else first | second
        case x.Not():
            return ~holds(condition.condition, frame)
        case x.OneOf():
            return frame[condition.field].isin(condition.values)
        case x.Blank():
            return frame[condition.field].isna()
    left, right = frame[condition.left], frame.get(condition.right, condition.right)
    return OPERATORS[condition.op](left, right) & left.notna()


@pytest.fixture(scope="module")
def in_memory(loans):
    """As a large book is held."""
    return Answerer(loans.book(), ParquetStore(loans.book(), copied_from=0))


@settings(max_examples=80)
@given(data=st.data())
def test_any_measure_under_any_condition_equals_pandas(in_memory, plain, data):
    where, part = data.draw(CONDITIONS), data.draw(CONDITIONS)
    by = data.draw(st.sampled_from(["term", "purpose", "year", "income_band"]))
    of, function = data.draw(st.sampled_from(NUMBERS)), data.draw(st.sampled_from(list(FUNCTIONS)))
    chosen = plain[holds(where, plain)]
    lent, total = chosen["loan_amnt"], x.Aggregate(function="sum", of="loan_amnt")

    def each(values, how="sum", **options):
        return values.groupby(chosen[by], dropna=False, observed=True).agg(how, **options)

    measure, expected = data.draw(
        st.sampled_from(
            [
                (
                    x.Aggregate(function=function, of=of),
                    lambda: each(chosen[of], FUNCTIONS[function]),
                ),
                (
                    x.Aggregate(function="percentile", of=of, percentile=90),
                    lambda: each(chosen[of], "quantile", q=0.9),
                ),
                (
                    x.Aggregate(function="mean", of=of, weight="loan_amnt"),
                    lambda: each(chosen[of] * lent) / each(lent * chosen[of].notna()),
                ),
                (x.Share(of=total), lambda: each(lent) / lent.sum()),
                (
                    x.Share(of=total, where=part),
                    lambda: each(lent * holds(part, chosen)) / each(lent),
                ),
                (
                    x.Combined(
                        left=total.but(where=part), op="/", right=x.Named(name="loan_count")
                    ),
                    lambda: each(lent * holds(part, chosen)) / each(lent, "size"),
                ),
            ]
        )
    )
    picks = any(getattr(it, "field", "") == by and it.kind == "one_of" for it in x.conjuncts(where))
    assume(not (picks and measure == x.Share(of=total)))
    answer = in_memory.answer(ask(measure, by=by, where=where))
    if chosen.empty:
        assert answer.status == "not_found"
        return
    wanted = {
        (None if pd.isna(k) else k,): None if pd.isna(v) else v for k, v in expected().items()
    }
    assert figures(answer) == pytest.approx(wanted)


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
