import numpy as np
import pytest

from benchmarks.statutes.labelled import read_questions
from benchmarks.statutes.weights import fit_ranking
from core.errors import InputError


def test_fitting_trusts_the_signal_that_finds_the_right_provision():
    random = np.random.default_rng(0)
    right = np.arange(10) == 0
    features = [
        np.column_stack([right + random.normal(0, 0.4, 10), random.normal(0, 1, 10)])
        for _ in range(200)
    ]
    telling, noise = fit_ranking(features, [right] * 200)
    assert telling > 3
    assert abs(noise) < 0.5


def test_a_bad_line_of_questions_is_named(tmp_path):
    path = tmp_path / "questions.jsonl"
    path.write_text('{"q": "a", "intent": "factual", "gold": []}\n{"q": 1}\n')
    with pytest.raises(InputError, match="line 2"):
        read_questions(path)
