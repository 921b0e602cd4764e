import numpy as np
import pandas as pd
import pytest
import xgboost
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import lsq_linear
from sklearn.metrics import roc_auc_score

from core.credit.model.fields import FIELDS
from core.credit.model.scorecard import signed_minimum
from core.credit.model.trees import BoostedTrees
from core.credit.training.fitting import fit
from core.credit.training.history import TrainingLoans
from core.credit.training.validation import FIVE_FIELDS, hold_out, span, subset_result
from tests.core.credit.lender import made_up_loans


def history(frame):
    defaulted = frame["loan_status"].str.contains("Charged Off")
    return TrainingLoans.from_frame(frame.assign(finished=True, defaulted=defaulted))


@pytest.fixture(scope="module")
def unseen():
    return history(made_up_loans(20_000, seed=99))


def test_the_trees_margin_is_xgboosts(trained, unseen):
    numbers = trained.version.model.encoding.numbers(unseen.fields, len(unseen))[:3000]
    numbers[np.random.default_rng(0).random(numbers.shape) < 0.4] = np.nan
    data = xgboost.DMatrix(numbers, unseen.defaulted[:3000], base_margin=np.zeros(3000))
    booster = xgboost.train({"objective": "binary:logistic", "max_depth": 4, "gamma": 3}, data, 30)
    ours, parts = BoostedTrees(bytes(booster.save_raw("json"))).explain(numbers)
    theirs = booster.predict(data, pred_contribs=True, approx_contribs=True)
    margin = booster.predict(data, output_margin=True)
    np.testing.assert_allclose(parts, theirs[:, :-1], atol=1e-4)
    np.testing.assert_allclose(ours, margin, atol=1e-4)


@given(st.integers(0, 10_000), st.integers(1, 25))
def test_the_signed_minimum_is_that_of_the_least_squares_problem(seed, size):
    random = np.random.default_rng(seed)
    rows = random.normal(size=(40, size)) + 2 * random.normal(size=(40, 1))
    target, signs = random.normal(size=40), random.integers(-1, 2, size)
    bounds = (np.where(signs > 0, 0, -np.inf), np.where(signs < 0, 0, np.inf))
    expected = lsq_linear(rows, target, bounds, method="bvls").x
    assert signed_minimum(rows.T @ rows, rows.T @ target, signs) == pytest.approx(
        expected, abs=1e-6
    )


@given(data=st.data())
def test_risk_moves_only_in_the_known_direction_whatever_else_is_given(shared_lender, unseen, data):
    model = shared_lender.version.model
    name = data.draw(st.sampled_from([n for n in model.fields if FIELDS[n].direction]))
    others = data.draw(st.sets(st.sampled_from(model.fields)))
    row, known = data.draw(st.integers(0, 999)), model.inputs[name]
    rising = known.levels or np.linspace(known.low, 2 * known.high, 40)
    base = {other: unseen.fields[other][row] for other in others}
    chances = model.score([base | {name: value} for value in rising]).probability
    assert (FIELDS[name].direction * np.diff(chances) >= 0).all()


@pytest.mark.parametrize(
    "names",
    [FIVE_FIELDS, ("loan_amnt", "grade"), ("annual_inc", "term"), ("purpose", "dti", "int_rate")],
)
def test_it_is_calibrated_for_whichever_fields_are_given(trained, unseen, names):
    assert subset_result(trained.version.model, unseen, names).calibration_gap < 0.02


def test_no_column_off_the_allow_list_can_reach_it(unseen):
    loans = made_up_loans()
    bad = loans["loan_status"] == "Charged Off"
    leaky = loans.assign(addr_state=bad.map({True: "NV", False: "TX"}), age=20 + 30 * bad, pd=bad)
    bare = loans[[name for name in loans if name in (*FIELDS, "issue_d", "loan_status")]]
    first, second = (fit(history(f)).score_table(unseen.fields).probability for f in (leaky, bare))
    assert (first == second).all()


def test_a_score_does_not_depend_on_the_rest_of_the_batch(trained, unseen):
    model = trained.version.model
    rows = [{name: unseen.fields[name][n] for name in model.fields[n % 7 :: 2]} for n in range(30)]
    alone = [model.score([row]).probability[0] for row in rows]
    assert model.score(rows).probability.tolist() == alone


def test_the_targets_on_the_public_loans(shared_data):
    frame = pd.read_csv(shared_data / "derived/lending_club_2007_2011.csv.gz", low_memory=False)
    frame[["int_rate", "revol_util"]] *= 100
    frame["emp_length"] = frame["emp_length"].replace("< 1 year", "0").str.extract(r"(\d+)")[0]
    loans = history(frame)
    held_out, later = hold_out(loans)
    tested = loans.where(held_out)
    assert later
    assert span(tested).months == ("Jul 2011", "Dec 2011")
    model = fit(loans.where(~held_out))
    whole, five = (subset_result(model, tested, names) for names in (model.fields, FIVE_FIELDS))
    assert whole.auc == roc_auc_score(
        tested.defaulted, model.score_table(tested.fields).probability
    )
    assert whole.auc >= 0.705
    assert five.auc >= 0.685
    assert max(whole.calibration_gap, five.calibration_gap) <= 0.02
