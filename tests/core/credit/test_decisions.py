import json
from datetime import timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pydantic import ValidationError

from blocks.render import render
from core.context import Context
from core.credit.backend import Credit
from core.credit.cut_offs import CutOffs
from core.credit.model.fields import role_fields
from core.credit.model.wording import percent
from core.credit.settings import CreditSettings
from core.errors import InputError
from core.query import PredictQuery
from core.storage.schema import now
from tests.support.block_rules import faults, text_of

RISKY = {"loan_amnt": 30_000, "term": 60, "grade": "C", "annual_inc": 55_000}
POLICY = CutOffs(approve_below=0.2, decline_from=0.3)


def test_an_amount_and_a_grade_are_scored(trained):
    answer = trained.ask(loan_amnt=15_000, grade="B")
    data = answer.to_json()["data"]
    assert (answer.status, data["decision"], data["approved"]) == ("answered", "approve", True)
    assert (data["threshold"], data["decline_threshold"], data["model"]) == (0.2, 0.3, "v1")
    assert "annual_inc" in data["missing"]
    assert data["most_useful_missing"] in data["missing"]
    shown = text_of(render(answer).blocks)
    assert f"{data['default_probability']:.1%}" in shown
    assert all(reason in shown for reason in data["reasons"])


@pytest.mark.parametrize(
    ("probability", "verdict"),
    [(0.199999, "approve"), (0.2, "refer"), (0.299999, "refer"), (0.3, "decline")],
)
def test_the_lines_and_the_figure_shown_agree(probability, verdict):
    assert POLICY.verdict(probability) == verdict
    assert POLICY.verdict(round(float(percent(probability, POLICY)[:-1]) / 100, 8)) == verdict


def test_one_value_for_both_settings_is_a_plain_threshold(trained):
    settings = CreditSettings(approve_below=0.67, decline_from=0.67)
    credit = Credit(trained.home, trained.loans, settings)
    assert not trained.ask(**RISKY).data.approved
    assert credit.answer(PredictQuery(features=RISKY), Context()).data.approved
    assert credit.cut_offs.verdict(0.67) == "decline"
    with pytest.raises(ValidationError, match="may not be above"):
        CreditSettings(approve_below=0.67)


@pytest.mark.parametrize(
    "features", [{}, {"loan_amnt": 5000}, {"fico": 615, "dti": 20}, {"sub_grade": "B2"}]
)
def test_too_little_gets_a_question(trained, features):
    answer = trained.ask(**features)
    assert (answer.status, answer.data.default_probability) == ("needs_input", None)
    assert answer.summary.endswith("?")
    assert list(trained.credit.ledger.pages()) == []


@pytest.mark.parametrize(
    ("features", "message"),
    [
        ({"loan_amnt": -5}, "Amount must be a number from 1 to"),
        ({"loan_amnt": float("inf")}, "Amount must be"),
        ({"annual_inc": float("nan")}, "Yearly income must be"),
        ({"loan_amnt": "1,5"}, "Amount must be"),
        ({"int_rate": 140}, "from 0 to 100%"),
        ({"fico": 9000}, "from 300 to 900"),
        ({"pub_rec": 1.5}, "a whole number"),
        ({"grade": "Z"}, "from A to G"),
        ({"sub_grade": "D2"}, "D2 is not in grade B"),
        ({"purpose": "debt consolidaton"}, "Did you mean debt_consolidation?"),
        ({"amount": 9}, "given twice"),
    ],
)
def test_an_impossible_value_is_refused_with_what_is_allowed(trained, features, message):
    answer = trained.ask(**{"loan_amnt": 5000, "grade": "B"} | features)
    assert (answer.status, answer.data.decision) == ("needs_input", None)
    assert message in answer.summary


@pytest.mark.parametrize(
    ("key", "typed", "name", "value"),
    [
        ("amount", "$15k", "loan_amnt", 15_000),
        ("Loan Amount", "₹1,20,000", "loan_amnt", 120_000),
        ("income", "1.2 lakhs", "annual_inc", 120_000),
        ("term", " 36 months", "term", 36),
        ("term", "5 years", "term", 60),
        ("rate", "13.5%", "int_rate", 13.5),
        ("emp_length", "10+ years", "emp_length", 10),
        ("emp_length", "< 1 year", "emp_length", 0),
        ("home", "rent", "home_ownership", "RENT"),
        ("purpose", "Small business", "purpose", "small_business"),
        ("home", "Rented", "home_ownership", "RENT"),
        ("grade", "b3", "sub_grade", "B3"),
    ],
)
def test_values_are_read_as_people_and_exports_write_them(trained, key, typed, name, value):
    assert trained.version.reader.read({key: typed, "dti": "n/a"}).given == {name: value}


def test_a_misspelt_key_gets_a_suggestion_that_works(trained):
    answer = trained.ask(loan_amnt=5000, grade="B", anual_inc=50_000)
    assert answer.status == "needs_input"
    assert "Did you mean annual_inc" in answer.summary
    assert trained.ask(**answer.steps[0].query.features).status == "answered"


def test_what_the_model_lacks_is_listed_and_changes_nothing(trained):
    extra = {"fico": 600, "addr_state": "NV", "gender": "F", "recoveries": 900}
    plain, answer = trained.ask(**RISKY), trained.ask(**RISKY, **extra)
    assert set(answer.data.unused) == set(extra)
    assert answer.data.default_probability == plain.data.default_probability
    assert "bureau score" in answer.notes[0]
    assert "never inputs" in answer.notes[1]
    assert "gender" not in trained.credit.ledger.get(answer.data.id).inputs


def test_a_sub_grade_brings_its_grade(trained):
    implied = trained.ask(loan_amnt=9000, sub_grade="D2").data
    stated = trained.ask(loan_amnt=9000, sub_grade="D2", grade="D").data
    assert implied.default_probability == stated.default_probability
    assert "grade" not in {*implied.missing, *(factor.field for factor in implied.factors)}


@pytest.mark.parametrize(
    "odd", [{"loan_amnt": 90_000}, {"term": 48}, {"purpose": "yacht"}, {"int_rate": 0.07}]
)
def test_values_outside_the_training_data_are_referred(trained, odd):
    safe = {"loan_amnt": 5000, "grade": "A", "annual_inc": 200_000}
    decision = trained.ask(**safe | odd).data
    assert decision.default_probability < 0.2
    assert decision.decision == "refer"
    assert "outside the training data" in decision.outside_training[0]


def test_a_long_career_is_within_ten_years_or_more(trained):
    assert trained.ask(loan_amnt=5000, grade="A", emp_length=25).data.approved


def test_reasons_carry_the_applicants_values_and_the_adverse_come_first(trained):
    decision = trained.ask(loan_amnt=9000, grade="F", annual_inc=75_000, term=60, dti=2).data
    assert decision.reasons[0].startswith("Grade F raises the risk by")
    assert len(decision.reasons) == 4
    raising = [factor.effect > 0 for factor in decision.factors]
    assert raising == sorted(raising, reverse=True)


def test_the_remedy_is_the_smallest_change_that_is_approved(trained):
    features = {"loan_amnt": 34_000, "term": 36, "grade": "C", "annual_inc": 35_000}
    answer = trained.ask(**features)
    amount = answer.data.remedies[0].changes["loan_amnt"]
    assert trained.ask(**answer.steps[0].query.features).data.approved
    assert not trained.ask(**features | {"loan_amnt": amount + 100}).data.approved
    hopeless = trained.ask(loan_amnt=5000, term=36, grade="G", annual_inc=15_000)
    assert hopeless.data.remedies == ()
    assert "No change of amount or term" in hopeless.text


def test_a_shorter_term_is_offered_where_it_is_enough(trained):
    remedies = trained.ask(loan_amnt=12_000, term=60, grade="D", annual_inc=48_000).data.remedies
    assert {"term": 36} in [remedy.changes for remedy in remedies]


def test_comparables_and_expected_loss_come_from_the_book(trained):
    book = trained.loans.book().frame()
    alike = book[(book["grade"] == "C") & (book["term"] == 60)]
    found = trained.ask(grade="C", term=60).data.comparables
    assert (found.loans, found.defaults) == (len(alike), alike["defaulted"].sum())
    assert found.default_rate_low < found.default_rate < found.default_rate_high
    bad = book[book["defaulted"] & (book["term"] == 60)]
    share = 1 - (bad["total_rec_prncp"] + bad["recoveries"]).sum() / bad["funded_amnt"].sum()
    decision = trained.ask(**RISKY).data
    expected = decision.default_probability * share * RISKY["loan_amnt"]
    assert decision.expected_loss == pytest.approx(expected, rel=1e-3)


def test_what_if_shows_before_and_after(trained):
    first = trained.ask(**RISKY).data
    answer = trained.ask(before=RISKY, **RISKY | {"annual_inc": 200_000})
    assert answer.data.before.default_probability == first.default_probability
    assert "falls from" in answer.summary
    assert "Yearly income: $55,000 → $200,000" in answer.detail
    assert trained.ask(before={"loan_amnt": 1}, **RISKY).data.before is None


@given(
    st.dictionaries(
        st.sampled_from(list(role_fields())) | st.text(max_size=12),
        st.integers(0, 60) | st.floats() | st.integers() | st.text(max_size=100),
        max_size=6,
    ),
    st.sampled_from([{}, RISKY]),
)
def test_any_features_at_all_get_an_answer_that_slack_accepts(shared_lender, features, base):
    query = PredictQuery(features=base | features)
    answer = shared_lender.credit.answer(query, Context())
    json.dumps(answer.data.model_dump(mode="json"), allow_nan=False)
    assert faults(render(answer).blocks) == []
    cited = {factor.field for factor in answer.data.factors}
    assert not cited & set(answer.data.missing)


def test_a_decision_replays_under_the_policy_of_its_day(trained):
    made = [trained.ask(**RISKY).data, trained.ask(**RISKY, purpose="yacht").data]
    lenient = Credit(trained.home, trained.loans, CreditSettings(approve_below=1, decline_from=1))
    replayed = [again[1:] for again in lenient.replay(next(lenient.ledger.pages()))]
    assert replayed == [(each.default_probability, each.decision) for each in made]


def test_reviews_are_kept_in_order_and_an_override_needs_a_reason(trained):
    ledger, decision = trained.credit.ledger, trained.ask(loan_amnt=5000, grade="A").data
    with pytest.raises(InputError, match="needs a reason"):
        ledger.review(decision.id, "U1", "decline", " ")
    ledger.review(decision.id, "U1", "decline", "Fraud")
    ledger.review(decision.id, "U2", None, "")
    assert "decided: approve" in trained.credit.recent_decisions("local", 5)[0]
    assert trained.credit.erase_user("U1") == 1
    reviews = [(r.user, r.decision, r.reason) for r in ledger.get(decision.id).reviews]
    assert reviews == [("erased", "decline", ""), ("U2", "approve", "")]
    assert trained.credit.purge(now() - timedelta(days=1)) == 0
    assert trained.credit.purge(now()) == 1
    assert trained.credit.erase_user("U2") == 0
