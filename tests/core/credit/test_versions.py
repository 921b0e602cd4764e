import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest

from blocks.render import render
from core.credit.reports import card_text
from core.credit.training.registry import Deployment
from core.errors import InputError, UnavailableError
from tests.core.credit.lender import Lender, made_up_loans
from tests.support.block_rules import faults, text_of

LOAN = {"loan_amnt": 15_000, "grade": "B"}


@pytest.fixture
def established(shared_lender, home):
    """A copy of the lender with a model, which a test may change."""
    shared_lender.home.db.close()
    shutil.copytree(shared_lender.home.path, home.path)
    return Lender(home)


def test_the_card_reports_later_loans_baselines_and_cut_offs(trained):
    answer = trained.show()
    validation = answer.data.validation
    assert validation.on_later_loans
    assert validation.trained.loans + validation.tested.loans == answer.data.trained.loans == 8000
    assert len(validation.baselines) == 5
    tested = trained.loans.book().frame().sort_values("issue_d").tail(validation.tested.loans)
    everybody = validation.cut_offs[-1]
    gain = (tested["total_pymnt"] - tested["funded_amnt"]).sum()
    assert everybody.realised_return == pytest.approx(gain / tested["funded_amnt"].sum())
    assert everybody.default_rate == pytest.approx(tested["defaulted"].mean())
    blocks = render(answer).blocks
    assert faults(blocks) == []
    assert "data_visualization" in [block["type"] for block in blocks]
    assert card_text.cut_off_finding(answer.data) in text_of(blocks)


def test_the_card_says_so_when_no_cut_off_pays(trained):
    card = trained.version.card
    *others, everybody = card.validation.cut_offs
    best = everybody.but(net_gain=1e12)
    card = card.but(validation=card.validation.but(cut_offs=(*others, best)))
    assert card_text.cut_off_finding(card).startswith("No cut-off pays")


def test_nothing_is_pickled(trained):
    assert {path.suffix for path in trained.version.folder.rglob("*.*")} == {".json", ".npz"}


def test_a_new_book_retrains_and_a_rollback_holds(established):
    first = established.ask(**LOAN).data
    established.load(made_up_loans(900, seed=2))
    assert established.ask(**LOAN).data.model == "v2"
    record = established.credit.ledger.get(first.id)
    assert next(established.credit.replay([record]))[1] == first.default_probability
    Lender(established.home).credit.lifecycle.roll_back()
    established.credit.ensure_model()
    again = established.ask(**LOAN)
    assert (again.data.model, again.data.default_probability) == ("v1", first.default_probability)
    assert "earlier book" in again.notes[0]
    with pytest.raises(InputError, match="no earlier model"):
        established.credit.lifecycle.roll_back()
    with pytest.raises(InputError, match="Stored: v1, v2"):
        established.credit.lifecycle.roll_back("v9")


def test_the_model_of_a_replaced_book_yields_however_good_it_was(established):
    loans = made_up_loans(900, seed=2)
    established.load(
        loans.assign(loan_status=loans["loan_status"].sample(frac=1, random_state=0).values)
    )
    answer = established.ask(**LOAN)
    assert (answer.data.model, answer.data.better_than_chance) == ("v2", False)


def test_a_model_that_the_first_release_kept_beyond_its_book_is_replaced(established):
    kept = established.version.generation
    established.store(made_up_loans(900))
    deployment = Deployment(established.loans.book().name, kept, "It does not replace v1.")
    established.credit.lifecycle.registry.record(deployment)
    assert established.ask(**LOAN).data.model == "v2"


def test_a_small_book_is_never_scored_by_a_model_of_the_sample(lender):
    lender.load(made_up_loans(900), origin="sample")
    assert "built-in sample" in lender.ask(**LOAN).source
    assert "This book has 200 finished" in lender.load(made_up_loans(200))
    answer = lender.ask(**LOAN)
    assert (answer.status, answer.data.default_probability) == ("unsupported", None)
    assert lender.credit.examples() == ()
    assert lender.credit.drift().worst_psi is None
    with pytest.raises(InputError, match="model of the sample"):
        lender.credit.lifecycle.roll_back("v1")


def test_a_lenders_own_model_does_not_outlast_its_book(established):
    assert "No credit model can be trained" in established.load(made_up_loans(200))
    assert established.ask(**LOAN).status == "unsupported"


def test_a_book_without_grade_term_dates_or_payments(lender):
    lender.load(made_up_loans()[["loan_amnt", "annual_inc", "int_rate", "loan_status"]])
    answer = lender.ask(**LOAN, int_rate=20)
    assert (answer.data.unused, answer.data.expected_loss) == (("grade",), None)
    card = lender.show()
    assert "drawn at random" in card.text
    assert "cannot show whether a cut-off pays" in card.text
    assert faults(render(card).blocks) == []


def test_a_book_with_one_application_field_says_what_it_lacks(lender):
    assert "has only amount" in lender.load(made_up_loans()[["loan_amnt", "loan_status"]])


def test_months_that_are_still_running_are_left_out(lender):
    loans = made_up_loans()
    recent = loans["issue_d"] >= loans["issue_d"].quantile(0.8)
    loans.loc[recent & (loans["loan_status"] == "Fully Paid"), "loan_status"] = "Current"
    lender.load(loans)
    assert lender.version.card.trained.loans == (~recent).sum()


def test_many_first_questions_train_one_model(lender):
    lender.loans.load_sample()
    with ThreadPoolExecutor(4) as pool:
        models = set(pool.map(lambda _: Lender(lender.home).ask(**LOAN).data.model, range(4)))
    assert models == {"v1"}


def test_a_damaged_model_is_reported_and_can_be_replaced(established):
    (established.version.folder / "served" / "trees.json").write_text("{")
    restarted = Lender(established.home)
    with pytest.raises(UnavailableError, match="munshi model train"):
        restarted.ask(**LOAN)
    restarted.credit.lifecycle.train()
    assert restarted.ask(**LOAN).data.model == "v2"
