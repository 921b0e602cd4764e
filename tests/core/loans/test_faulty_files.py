"""Invented files that were once misread, each with a question and its right answer."""

from contextlib import closing
from pathlib import Path

import pytest

from core.assistant import Assistant
from core.context import Context
from core.settings import HomeSettings
from core.storage.home import Home

ANSWERS = {
    "product.csv": {
        "default rate for personal loans": [0.6],
        "default rate by product": [0.6, 0.2, 0, 0],
    },
    "rejected.csv": {"default rate": [0.2]},
    "spelling.csv": {"how many two wheeler loans": [30]},
    "nulls.csv": {
        "how many loans excluding Pune": [30],
        "how many loans have no branch": [10],
        "average dti": [29],
    },
    "special_few.csv": {"average dti": [20], "average interest rate": [12]},
    "ntc_scores.csv": {"loan count by cibil band": [15, 15, 10]},
    "fiscal.csv": {"how many loans in FY 2023-24": [114], "how many loans in Q1 FY24": [15]},
    "states.csv": {"how many loans in UP": [8], "how many loans in TN": [8]},
    "totals_pivot.csv": {"total amount lent": [4_000_000]},
    "merged_down.xlsx": {"loan count by branch": [20, 20]},
    "half_swapped.xlsx": {"loan count by month": [56]},
    "unit_footnote.csv": {"total amount lent": [10_000_000]},
    "flag_decimals.csv": {"default rate": [0.25]},
    "devanagari.csv": {"default rate for branch पाल": [0]},
}
SAID = {
    ("nulls.csv", "average dti"): "over 20 loans",
    ("special_few.csv", "average dti"): "-1 (1), 999 (1) and 9999 (1)",
    ("ntc_scores.csv", "loan count by cibil band"): "New to credit",
    ("states.csv", "how many loans in TN"): "Tamil Nadu",
    ("half_swapped.xlsx", "loan count by month"): "2023-03",
}


@pytest.fixture(scope="module")
def assistant(tmp_path_factory):
    with closing(Home(HomeSettings(home=tmp_path_factory.mktemp("faults")))) as home:
        yield Assistant(home)


@pytest.mark.parametrize("name", ANSWERS)
def test_it_gives_the_right_answer(assistant, name):
    assistant.backends.loans.load([Path(__file__).parent / "faults" / name])
    for question, right in ANSWERS[name].items():
        answer = assistant.ask(question, Context())
        found = [value for row in answer.data.rows for value in row.values.values()]
        assert found == pytest.approx(right), question
        assert SAID.get((name, question), "") in answer.text
