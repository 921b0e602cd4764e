import csv
import io

import numpy as np
import pytest
from sklearn.metrics import roc_auc_score

from benchmarks.credit.scoring_sets import SETS, measure
from core.context import Context
from core.credit.batch import score_file
from core.credit.settings import CreditSettings
from core.credit.training.groups import special_codes
from core.credit.training.history import training_set
from tests.core.credit.books import applicants, finished_book, live_book

LAP = "approve LAP 30 lakh 180 months, monthly income 2 lakh"


def chance(answer):
    return answer.data.default_probability


def selected(lender, folder, frame, mapping="", **settings):
    """What would be trained on, without the training."""
    frame.to_csv(folder / "book.csv", index=False)
    (folder / "mapping.yml").write_text(f"currency: INR\n{mapping}")
    lender.loans.load([folder / "book.csv", folder / "mapping.yml"])
    data = training_set(lender.loans.book(), CreditSettings(**settings))
    return data, {it.column: it.why for it in data.left_out}


def scored(credit, frame, folder):
    frame.to_csv(folder / "applications.csv", index=False)
    out = io.StringIO()
    score_file(credit, folder / "applications.csv", out, Context())
    return list(csv.DictReader(io.StringIO(out.getvalue())))


def test_ltv_counts_whether_it_is_stated_or_follows_from_the_security(say):
    low, high = (chance(say(f"{LAP}, cibil 720, LTV {it}")) for it in (40, 90))
    assert high > 3 * low
    assert chance(say(f"{LAP}, cibil 720, property value 75 lakh")) == low


@pytest.mark.parametrize("words", ["NTC", "new to credit", "cibil -1", "cibil=0", "no cibil score"])
def test_new_to_credit_is_a_group_and_no_low_score(say, words):
    new = say(f"{LAP}, {words}")
    assert "CIBIL score new to credit" in new.read_as
    assert not new.data.outside_training
    assert chance(say(f"{LAP}, cibil 780")) < chance(new) < chance(say(f"{LAP}, cibil 600"))


def test_a_column_with_no_role_is_read_by_its_heading_and_its_code_is_a_group(say):
    none, four, code = (say(f"{LAP}, bounces in 6m {it}") for it in (0, 4, -99999))
    assert chance(none) < chance(four)
    assert chance(code) > 2 * chance(none)
    assert "code -99999" in code.data.reasons[0]
    assert say("show the model card").data.directions["bounces_in_6_m"] == 1


@pytest.mark.parametrize(
    ("others", "codes"),
    [(range(14), [96, 98]), (range(90), [-9, -8, -7]), (range(-40, 40), [-99999]), (range(99), [])],
)
def test_special_codes_are_told_from_figures(others, codes):
    values = np.array([*others, *codes] * 40, dtype=float)
    assert special_codes(values, has_role=False) == tuple(codes)


def test_leaks_and_protected_traits_are_left_out_and_named(say):
    card = say("show the model card")
    why = {it.column: it.why for it in card.data.left_out}
    assert why["Gender"] == "protected (gender)"
    assert why["Write Off Amount"] == "not known at application"
    assert why["Field Visits"].startswith("predicts too well")
    assert "Field Visits" in card.text
    assert "age" in card.data.fields
    stated = say(f"{LAP}, gender=F")
    assert chance(stated) == chance(say(LAP))
    assert "never inputs" in " ".join(stated.notes)


def test_the_mapping_file_overrules_but_never_for_a_protected_trait(lender, tmp_path):
    frame = finished_book(600).assign(Category=["SC", "ST", "OBC", "General"] * 150)
    mapping = "model: {use: [Field Visits, Gender], leave_out: LTV %, directions: {Age: down}}"
    data, why = selected(lender, tmp_path, frame, mapping)
    fields = {field.name: field for field in data.fields}
    assert "field_visits" in fields
    assert (why["LTV %"], fields["age"].direction) == ("by the mapping file", -1)
    assert (why["Gender"], why["Category"]) == ("protected (gender)", "protected (caste)")


def test_a_setting_turns_age_off(lender, tmp_path):
    data, why = selected(lender, tmp_path, finished_book(600), age_is_an_input=False)
    assert "age" not in data.loans.fields
    assert "MUNSHI_AGE_IS_AN_INPUT" in why["Age"]


def test_a_live_books_outcome_is_the_event_within_the_window(lender, tmp_path):
    frame, made, onset = live_book(months=24)
    data, why = selected(lender, tmp_path, frame)
    seasoned = made + 12 <= 23
    assert data.outcome.event == "90+ days past due within 12 months on book"
    assert len(data.loans) == seasoned.sum()
    assert data.loans.defaulted.sum() == (seasoned & (onset <= made + 12)).sum()
    assert why["Behaviour Score"] == "changes between snapshots"
    assert why["DPD"] == "not known at application"


def test_a_short_history_is_used_and_marked_on_every_decision(lender, tmp_path):
    frame, _, _ = live_book(months=1)
    assert "history is too short" in lender.load_file(
        frame.drop(columns="Behaviour Score"), tmp_path
    )
    assert "history is too short" in " ".join(lender.ask(fico=700, dti=40).notes)


def test_a_file_in_the_books_headings_scores_as_its_questions_do(nbfc, say, tmp_path):
    frame, risk = applicants(1500, seed=7)
    rows = scored(nbfc.backends.credit, frame, tmp_path)
    chances = [float(row["default_probability"]) for row in rows]
    assert roc_auc_score(risk > np.median(risk), chances) > 0.95
    row = next(it for it in rows if it["LTV %"])
    words = ", ".join(f"{name} {row[name]}" for name in frame if name != "Gender")
    assert chance(say(f"approve {words}")) == float(row["default_probability"])
    credit = nbfc.backends.credit
    for page in credit.ledger.pages():
        assert all(
            (it.probability, it.decision) == tuple(again) for it, *again in credit.replay(page)
        )


def test_a_file_is_read_in_the_unit_that_its_book_had(lender, tmp_path):
    frame = finished_book(600).rename(columns={"FOIR %": "DebtRatio"})
    lender.load_file(frame.assign(DebtRatio=frame["DebtRatio"] / 100), tmp_path)
    some = frame[["DebtRatio", "CIBIL Score"]].head(5)
    fractions = scored(lender.credit, some.assign(DebtRatio=some["DebtRatio"] / 100), tmp_path)
    percents = scored(lender.credit, some, tmp_path)
    assert [it["reasons"] for it in fractions] == [it["reasons"] for it in percents]
    assert next(lender.credit.ledger.pages())[0].inputs["dti"] == some["DebtRatio"][0]


def test_the_form_has_the_books_fields_and_what_the_policy_checks(nbfc):
    form = nbfc.applications.form({"annual_inc": 600_000})
    offered = {field.name: choices for field, choices in form.offered}
    assert offered["product"] == ("Gold Loan", "LAP", "Personal Loan")
    assert {"ltv", "bounces_in_6_m", "obligations", "dpd"} <= offered.keys()
    assert not {"gender", "field_visits", "purpose"} & offered.keys()
    assert form.filled == {"monthly_inc": 50_000}
    typed = {"monthly_inc": "50k", "fico": "NTC"}
    assert nbfc.applications.features(typed) == {"annual_inc": 600_000, "fico": -1}


@pytest.mark.parametrize("name", ["taiwan", "german"])
def test_the_targets_on_public_scoring_sets(shared_data, name):
    about = SETS[name]
    figures = measure(about, about.read(shared_data / about.path))
    assert float(figures["AUC"]) >= about.published - 0.015
    assert float(figures["Gap"]) <= 0.03
