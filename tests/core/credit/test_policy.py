import os

import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.credit.policy.affordability import instalment
from core.errors import InputError
from tests.core.credit.lender import Lender

POLICY = """
name: Board policy of April
rules:
  affordability:
    check: FOIR
    except_for: {product: Gold Loan}
    refer_above: 50%
    decline_above: 65%
  small gold loans:
    check: LTV
    only_for: {product: gold loan, amount: up to 2.5 lakh}
    decline_above: 85
  large gold loans:
    check: LTV
    only_for: {product: gold loan, amount: above 2.5 lakh}
    decline_above: 75
    if_missing: refer
  minimum score: {check: CIBIL, decline_below: 650, refer_if: NTC, reason: See circular 12.}
  personal limit: {check: amount, only_for: {product: [Personal Loan]}, decline_above: 5 lakh}
  least income: {check: monthly income, refer_below: 20k}
pricing: {cost_of_funds: 9%, operating_cost: 3, loss_given_default: 40%}
"""
SOUND = {"fico": 820, "annual_inc": 2_400_000, "bounces_in_6_m": 0}
GOLD = SOUND | {"product": "Gold Loan", "term": 12}


@pytest.fixture
def under(nbfc, tmp_path):
    def under(policy):
        (tmp_path / "policy.yml").write_text(policy)
        return Lender(nbfc.home, policy_file=tmp_path / "policy.yml")

    return under


@given(st.floats(1e3, 1e8), st.integers(1, 360), st.floats(0, 40))
def test_the_instalments_repay_the_loan(amount, months, rate):
    payment, owed = float(instalment(amount, months, rate)), amount
    for _ in range(months):
        owed += owed * rate / 1200 - payment
    assert abs(owed) < 1e-5 * amount


def test_an_instalment_beyond_the_income_is_declined_by_default(say):
    data = say("approve 8 lakh 12 months cibil 780 income 25000 per month").to_json()["data"]
    assert (data["decision"], data["model_decision"]) == ("decline", "approve")
    (rule,) = data["rules"]
    assert (rule.keys(), rule["rule"]) == ({"rule", "text"}, "affordability")
    assert "2.9 times the monthly income" in rule["text"]
    assert data["reasons"][0] == rule["text"]


@pytest.mark.parametrize(
    ("words", "foir", "verdict"),
    [
        ("", 20, "approve"),
        ("existing EMI 22,000", 64, "refer"),
        ("already pays an EMI of 30k", 80, "decline"),
        ("FOIR 45", 45, "approve"),
        ("FOIR 10", 20, "approve"),
        ("currently 45 dpd", 20, "decline"),
        ("was 45 dpd two years ago", 20, "approve"),
    ],
)
def test_foir_counts_the_new_instalment_once(say, words, foir, verdict):
    data = say(f"approve 2 lakh, 24 months at 18%, cibil 840, income 50k a month, {words}").data
    assert (round(data.foir), data.decision) == (foir, verdict)


def test_a_debt_to_income_ratio_is_before_the_new_instalment(trained):
    data = trained.ask(loan_amnt=12_000, term=36, int_rate=12, annual_inc=48_000, dti=20).data
    assert data.foir == pytest.approx(20 + 100 * 398.57 / 4000, abs=0.01)


@pytest.mark.parametrize(
    ("features", "verdict", "rules"),
    [
        (GOLD | {"loan_amnt": 250_000, "ltv": 85}, "approve", []),
        (GOLD | {"loan_amnt": 250_000, "ltv": 86}, "decline", ["small gold loans"]),
        (GOLD | {"loan_amnt": 251_000, "ltv": 76}, "decline", ["large gold loans"]),
        (GOLD | {"loan_amnt": 300_000, "security_value": 375_000}, "decline", ["large gold loans"]),
        (GOLD | {"loan_amnt": 300_000}, "refer", ["large gold loans"]),
        (GOLD | {"loan_amnt": 90_000, "dti": 70}, "approve", []),
        (SOUND | {"dti": 51}, "refer", ["affordability"]),
        (SOUND | {"fico": 650, "ltv": 30}, "approve", []),
        (SOUND | {"fico": 649, "dti": 51}, "decline", ["minimum score", "affordability"]),
        (SOUND | {"fico": -1}, "refer", ["minimum score"]),
        (SOUND | {"product": "PL", "loan_amnt": 501_000}, "decline", ["personal limit"]),
        (SOUND | {"annual_inc": 230_000}, "refer", ["least income"]),
    ],
)
def test_rules_decline_or_refer_before_the_score(under, features, verdict, rules):
    data = under(POLICY).ask(**features).data
    assert (data.decision, [it.rule for it in data.rules]) == (verdict, rules)


def test_a_rule_gives_its_reason_and_one_that_cannot_be_checked_is_named(under):
    answer = under(POLICY).ask(**SOUND | {"fico": 640, "loan_amnt": 900_000})
    assert answer.data.rules[0].text == (
        "CIBIL score is 640. The policy declines below 650. See circular 12"
    )
    assert answer.data.rules_not_checked["personal limit"] == "product"
    assert "Board policy of April" in answer.source


def test_an_edit_takes_effect_and_old_decisions_replay_under_their_own_rules(under, tmp_path):
    lender = under(POLICY)
    first = lender.ask(**SOUND, dti=55).data
    (tmp_path / "policy.yml").write_text(POLICY.replace("50%", "58%"))
    os.utime(tmp_path / "policy.yml", (1, 1))
    assert (first.decision, lender.ask(**SOUND, dti=55).data.decision) == ("refer", "approve")
    records = next(lender.credit.ledger.pages())
    assert records[0].policy in first.policy
    assert records[0].policy != records[1].policy
    assert [it[2] for it in lender.credit.replay(records)] == ["refer", "approve"]


@pytest.mark.parametrize(
    ("rules", "message"),
    [
        ("a: {check: cibl, decline_below: 650}", "Did you mean CIBIL score"),
        ("a: {check: FOIR, decline_over: 60}", "a > decline_over: there is no such entry"),
        ("a: {check: FOIR, refer_above: 50, decline_above: }", "decline_above is empty"),
        ("a: {check: FOIR}", "needs a limit"),
        ("a: {check: FOIR, refer_above: 0.6}", "as a percent: 60%"),
        ("a: {check: amount, refer_above: lots}", "no limit for amount"),
        ("a: {check: income, refer_below: 20k}", "monthly income or the yearly"),
        ("a: {check: gender, refer_if: F}", "no field “gender”"),
        ("a: {check: LTV, refer_above: 70, only_for: {product: Gold Lone}}", "mean Gold Loan"),
        ("a: {check: LTV, refer_above: 70}, a: {check: age, refer_above: 58}", "there twice"),
        ("a: [", "line 1"),
    ],
)
def test_a_faulty_policy_stops_decisions_and_says_why(under, rules, message):
    lender = under(f"rules: {{{rules}}}")
    with pytest.raises(InputError, match=message):
        lender.ask(**SOUND)
    assert "No decision can be made" in lender.credit.health()
    assert list(lender.credit.ledger.pages()) == []


def test_the_policy_is_shown_with_any_value_that_the_book_lacks(under):
    answer = under(POLICY.replace("[Personal Loan]", "[Tractor]")).show("policy")
    assert "LTV for product Gold Loan and amount up to ₹2,50,000: decline above 85%" in answer.text
    assert "“Tractor”, which no loan in the book has" in answer.notes[0]


def test_the_rate_covers_the_loss_and_the_policys_costs(under):
    lender, features = under(POLICY), SOUND | {"loan_amnt": 100_000, "term": 24, "int_rate": 18}
    data = lender.ask(asking="rate", **features).data
    owed, interest = 100_000, 0
    for _ in range(24):
        interest += owed * data.break_even.risk_premium / 1200
        owed += owed * 0.015 - float(instalment(100_000, 24, 18))
    chance = data.default_probability
    assert (1 - chance) * interest == pytest.approx(chance * 0.4 * 100_000, rel=0.01)
    assert data.break_even.rate == pytest.approx(data.break_even.risk_premium + 12)
