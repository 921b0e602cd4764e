import numpy as np
import pytest
import xgboost
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import lsq_linear
from scipy.stats import ks_2samp
from sklearn.metrics import roc_auc_score

from core.credit.model.inputs import rows_of_each
from core.credit.model.scorecard import signed_minimum
from core.credit.model.trees import BoostedTrees
from core.credit.settings import CreditSettings
from core.credit.training import statistics
from core.credit.training.history import training_set
from core.credit.training.validation import FIVE_FIELDS, subset_scores
from core.settings import HomeSettings
from core.storage.home import Home
from tests.core.credit.lender import Lender, made_up_loans


@pytest.fixture(scope="module")
def unseen(tmp_path_factory):
    lender = Lender(Home(HomeSettings(home=tmp_path_factory.mktemp("unseen"))))
    lender.store(made_up_loans(20_000, seed=99))
    yield training_set(lender.loans.book(), CreditSettings()).loans
    lender.home.close()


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


@given(st.integers(0, 10_000))
def test_auc_and_ks_are_those_of_the_libraries_with_ties(seed):
    random = np.random.default_rng(seed)
    risk = random.integers(0, 12, 300) / 12
    bad = random.random(300) < 0.2 + risk / 2
    assert statistics.auc(bad, risk) == pytest.approx(roc_auc_score(bad, risk))
    assert statistics.ks(bad, risk) == pytest.approx(ks_2samp(risk[bad], risk[~bad]).statistic)


@given(data=st.data())
def test_risk_moves_only_in_the_known_direction_whatever_else_is_given(shared_lender, unseen, data):
    model = shared_lender.version.model
    name = data.draw(st.sampled_from([n for n in model.fields if model.inputs[n].direction]))
    others = data.draw(st.sets(st.sampled_from(model.fields)))
    row, known = data.draw(st.integers(0, 999)), model.inputs[name]
    rising = np.array(known.levels or np.linspace(known.low, 2 * known.high, 40))
    base = {other: unseen.fields[other][[row] * len(rising)] for other in others}
    chances = model.score(base | {name: rising}).probability
    assert (known.direction * np.diff(chances) >= 0).all()


@pytest.mark.parametrize(
    "names",
    [FIVE_FIELDS, ("loan_amnt", "grade"), ("annual_inc", "term"), ("purpose", "dti", "int_rate")],
)
def test_it_is_calibrated_for_whichever_fields_are_given(trained, unseen, names):
    _, probability = subset_scores(trained.version.model, unseen, names)
    assert statistics.calibration_gap(unseen.defaulted, probability) < 0.02


def test_a_score_does_not_depend_on_the_rest_of_the_batch(trained, unseen):
    model, rows = trained.version.model, rows_of_each(unseen.fields, np.arange(30))
    for at, name in enumerate(model.fields):
        rows[name][at % 7 :: 3] = "" if rows[name].dtype == object else np.nan
    alone = [model.score(rows_of_each(rows, [at])).probability[0] for at in range(30)]
    assert model.score(rows).probability.tolist() == alone


def test_the_targets_on_the_public_loans(lender, shared_data):
    lender.loans.load([shared_data / "derived/lending_club_2007_2011.csv.gz"])
    validation = lender.version.card.validation
    whole, five = validation.results
    assert validation.tested.months == ("Jul 2011", "Dec 2011")
    assert whole.auc >= 0.705
    assert five.auc >= 0.685
    assert max(whole.calibration_gap, five.calibration_gap) <= 0.02
