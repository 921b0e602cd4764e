import csv
import io

import numpy as np
import pandas as pd

from blocks.render import render
from core.context import Context
from core.credit.batch import score_file
from tests.support.block_rules import faults, text_of


def book(riskier=None):
    """Few loans default, so any applicant would pass on the probability alone."""
    random = np.random.default_rng(0)
    term = random.choice([36, 60], 3000)
    defaulted = random.random(3000) < np.where(term == riskier, 0.16, 0.04)
    return pd.DataFrame(
        {
            "loan_amnt": random.integers(10, 300, 3000) * 100.0,
            "term": term,
            "loan_status": np.where(defaulted, "Charged Off", "Fully Paid"),
        }
    )


def test_a_model_no_better_than_chance_refers_everything_until_it_is_replaced(lender, tmp_path):
    assert "no better than chance" in lender.load(book())
    answer = lender.ask(loan_amnt=5000, term=36)
    decision = answer.data
    assert decision.default_probability < decision.threshold
    assert (decision.decision, decision.approved, decision.remedies) == ("refer", False, ())
    blocks = render(answer).blocks
    assert faults(blocks) == []
    assert "no better than chance" in answer.summary
    assert "no better than chance" in text_of(blocks)

    path, out = tmp_path / "applications.csv", io.StringIO()
    path.write_text("amount,term\n5000,36\n")
    score_file(lender.credit, path, out, Context())
    (row,) = csv.DictReader(io.StringIO(out.getvalue()))
    assert row["decision"] == "refer"
    assert "no better than chance" in row["reasons"]

    assert "chance" not in lender.load(book(riskier=60))
    assert lender.ask(loan_amnt=5000, term=36).data.decision == "approve"


def test_a_presumed_direction_gives_way_where_the_book_plainly_runs_against_it(lender):
    lender.load(book(riskier=36))
    short, long = (lender.ask(loan_amnt=5000, term=it).data for it in (36, 60))
    assert short.default_probability > 2 * long.default_probability
    assert "not held to one direction" in " ".join(lender.show().notes)
