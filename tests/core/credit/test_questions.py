"""The questions that follow a decision, several applicants, and questions about the model."""

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score

from core.context import Context
from core.credit.training.tested import ScoredLoans
from core.query import PredictQuery

TOO_MUCH = "approve personal loan 8 lakh 24 months cibil 800 income 25000 per month"


@pytest.fixture
def tested(nbfc):
    loans = ScoredLoans.load(nbfc.backends.credit.serving().folder)
    columns = {"risk": loans.probability, "bad": loans.defaulted, **loans.fields, **loans.traits}
    return pd.DataFrame(columns).sort_values("risk")


def verdict(nbfc, features):
    return nbfc.run(PredictQuery(features=features), Context()).data.decision


def recorded(nbfc):
    return [record for page in nbfc.backends.credit.ledger.pages() for record in page]


@pytest.mark.parametrize(
    "messages",
    [
        (TOO_MUCH, "max amount we can give him"),
        (TOO_MUCH, "and the largest amount?"),
        ("how much can we lend on a personal loan: 24 months, cibil 800, income 25000 per month",),
    ],
)
def test_the_largest_amount_is_approved_and_a_little_more_is_not(nbfc, say, messages):
    answer = say(*messages)
    assert len(recorded(nbfc)) == len(messages) - 1
    assert "Any more fails the policy on affordability" in answer.summary
    features, largest = answer.steps[0].query.features, answer.data.largest_amount
    assert (features["loan_amnt"], verdict(nbfc, features)) == (largest, "approve")
    assert verdict(nbfc, features | {"loan_amnt": largest + 1000}) == "refer"


def test_a_stated_ltv_and_foir_move_with_the_amount(say):
    asked = "approve LAP 20 lakh 84 months at 12% cibil 840 LTV 30 FOIR 40 monthly income 2 lakh"
    features = say(asked, "max amount?").steps[0].query.features
    growth = features["loan_amnt"] / 2_000_000
    assert features["ltv"] == pytest.approx(30 * growth, abs=0.1)
    assert features["dti"] == pytest.approx(40 + 17.65 * (growth - 1), abs=0.1)
    assert "I kept the LTV and FOIR" in say(asked, "what if the amount is 30 lakh").notes[0]


def test_each_way_to_turn_a_decline_does_so(nbfc, say):
    answer = say(TOO_MUCH, "what would turn the decline?")
    assert [list(it.changes) for it in answer.data.remedies] == [["loan_amnt"], ["annual_inc"]]
    assert {verdict(nbfc, step.query.features) for step in answer.steps[:2]} == {"approve"}


def test_the_rate_needs_a_term_and_takes_it_from_the_reply(say):
    asked = ("approve 2 lakh cibil 700", "what rate covers the expected loss?")
    assert say(*asked).status == "needs_input"
    assert say(*asked, "24 months").data.break_even.months == 24


def test_an_income_of_no_stated_period_is_asked_about_where_it_could_be_either(say):
    assert say("approve 2 lakh, income 90k").query.features["annual_inc"] == 1_080_000
    asked = "approve 2 lakh, income 8 lakh"
    assert say(asked).status == say(asked, "cibil 750").status == "needs_input"
    assert say(asked, "yearly").query.features["annual_inc"] == 800_000
    assert say(asked, "per month").status == "answered"


@pytest.mark.parametrize(
    "message",
    [
        "should we approve these\namount cibil monthly income\n800000 610 20000\n90000 820 80000",
        "| name | amount | cibil | monthly income |\n|--|--|--|--|\n"
        "| Asha Rao | 8 lakh | 610 | 20k |\n| Ravi | 90,000 | 820 | 80k |",
        "score:\nName Monthly Income Amount CIBIL\nAsha Rao 20k 8 lakh 610\nRavi 80k 90000 820",
        "Applicant 1: 8 lakh, cibil 610, earns 20k pm. Applicant 2: 90k, cibil 820, earns 80k pm",
        "approve 8 lakh cibil 610 income 20k pm; 90k cibil 820 income 80k pm",
        "approve?\nAmount: 8L\nCIBIL: 610\nSalary: 20k pm\n\n"
        "Amount: 90k\nCIBIL: 820\nSalary: 80k pm",
    ],
)
def test_several_applicants_are_scored_and_recorded_apart(nbfc, say, message):
    data = say(message).data
    assert [it.decision for it in (data, *data.others)] == ["decline", "approve"]
    assert [record.inputs for record in recorded(nbfc)] == [
        {"loan_amnt": 800_000, "fico": 610, "annual_inc": 240_000},
        {"loan_amnt": 90_000, "fico": 820, "annual_inc": 960_000},
    ]


@pytest.mark.parametrize(
    "message",
    [
        "approve 2 lakh or 3 lakh, cibil 700",
        "approve 2 lakh, cibil 700 and 650",
        "approve 2 lakh cibil 700; 5 lakh cibil 650; both for 24 months",
        "approve these\namount cibil term\n200000 700\n500000 650 24",
        "approve these, all for 24 months\namount cibil\n200000 700\n500000 650",
        "approve these\namount cibil\n" + "200000 700\n" * 21,
    ],
)
def test_what_cannot_be_told_apart_is_asked_about(nbfc, say, message):
    assert say(message).status == "needs_input"
    assert recorded(nbfc) == []


def test_approving_the_best_share(say, tested):
    figures = say("if we approve the best 70%, what is the default rate?").data.figures
    best = tested.head(round(0.7 * len(tested)))
    assert figures["default_rate"] == pytest.approx(best["bad"].mean(), abs=0.001)
    assert figures["cut_off"] == pytest.approx(best["risk"].max(), abs=0.001)
    later = say("if we reject the worst 30%", "and 10%?")
    assert later.data.figures["approval_rate"] == pytest.approx(0.9, abs=0.002)


def test_the_cut_off_for_a_bad_rate_is_the_most_generous(say, tested):
    figures = say("what cut-off keeps the bad rate under 10%").data.figures
    meeting = tested[tested["bad"].expanding().mean() <= 0.1]
    assert figures["cut_off"] == meeting["risk"].max()
    assert "No cut-off" in say("what cutoff keeps the bad rate under 0.001% for NTC").summary


def test_a_cut_off_on_the_bureau_score_leaves_out_those_with_none(say, tested):
    answer = say("what if we set the CIBIL cut-off at 700")
    assert answer.data.figures["default_rate"] == tested["bad"][tested["fico"] >= 700].mean()
    assert f"{(tested['fico'] < 0).sum()} loans with no CIBIL score" in answer.notes[0]


def test_the_swap_set(say, tested):
    figures = say("swap set against cibil at 60% approval").data.figures
    count = round(figures["approval_rate"] * len(tested))
    theirs = tested.nlargest(count, "fico")
    assert figures["default_rate_before"] == theirs["bad"].mean()
    assert figures["default_rate_after"] == tested.head(count)["bad"].mean()
    assert figures["swapped"] == len(set(theirs.index) - set(tested.head(count).index))


def test_performance_by_segment(say, tested):
    rows = {row["segment"]: row for row in say("gini by product", "for DSA only").data.rows}
    lap = tested[(tested["product"] == "LAP") & (tested["channel"] == "DSA")]
    assert rows["LAP"]["gini"] == pytest.approx(2 * roc_auc_score(lap["bad"], lap["risk"]) - 1)
    assert say("gini for teachers").status == "unsupported"
    assert "too few" in say("gini in 2021").summary


def test_psi_between_periods(nbfc, say):
    book = nbfc.backends.loans.book().frame()
    then, now = (book["product"][book["issue_d"].dt.year == it] for it in (2021, 2023))
    then, now = (it.astype(str).value_counts(normalize=True) for it in (then, now))
    answer = say("PSI of product between 2021 and 2023")
    assert answer.data.figures["psi"] == pytest.approx(
        ((now - then) * np.log(now / then)).sum(), abs=1e-4
    )
    assert "score has a PSI of 0.0" in say("PSI of score 2023 vs 2022").summary
    assert recorded(nbfc) == []


def test_information_value_and_the_challenger(nbfc, say):
    book = nbfc.backends.loans.book().frame()
    shares = pd.crosstab(book["product"], book["defaulted"], normalize="columns")
    value = ((shares[False] - shares[True]) * np.log(shares[False] / shares[True])).sum()
    answer = say("information value of product")
    assert answer.data.figures["information_value"] == pytest.approx(value, rel=0.02)
    assert say("show the challenger scorecard").data.figures["auc"] > 0.7


def test_the_card_gives_rates_by_protected_group(say, tested):
    card = say("model card")
    women = next(it for it in card.data.fairness if (it.trait, it.group) == ("Gender", "F"))
    theirs = tested[tested["Gender"] == "F"]
    assert women.approved.low < women.approved.value == (theirs["risk"] < 0.2).mean()
    assert women.bad_approved.value == (theirs["risk"][theirs["bad"]] < 0.2).mean()
    assert "Gender: F" in card.text


def test_every_question_on_the_cards_menu_is_answered(nbfc, say):
    statuses = {it.label: nbfc.run(it.query, Context()).status for it in say("model card").steps}
    assert statuses.pop("Drift") == "not_found"
    assert set(statuses.values()) == {"answered"}
