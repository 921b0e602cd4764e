import subprocess
import sys

import pytest

from benchmarks.routing.labelled import SETS, labelled_set, score
from benchmarks.routing.weights.fitting import RECIPES, fit
from bot.evaluation.routing import read_rows
from core.errors import InputError
from core.routing.classifier import Classifier, classifier
from core.routing.lexicon import Lexicon
from core.routing.message import ParsedMessage

FLOORS = {"route": 0.95, "whole": 0.85, "follow_up": 0.85, "named": 0.9, "fair": 0.9}


@pytest.mark.parametrize("labelled", SETS)
def test_the_labelled_messages_are_read_well_enough(router, labelled):
    scores = score(labelled_set(labelled), router)
    assert {name: scores.share(name) for name in FLOORS if scores.share(name) < FLOORS[name]} == {}


def test_a_miss_is_counted_and_explained(router):
    row = {"q": "default rate by term", "route": "cohort", "group_by": ["grade"]}
    scores = score([[row]], router)
    assert (scores.share("route"), scores.share("whole")) == (1, 0)
    assert "expected ['grade'], got ['term']" in scores.misses[0]


def test_a_bad_line_of_labels_is_named(tmp_path):
    (path := tmp_path / "labels.jsonl").write_text('{"q": "hi", "route": "help"}\n{"q": 1}')
    with pytest.raises(InputError, match="line 2"):
        read_rows(path)


def test_the_shipped_weights_are_what_training_gives():
    recipe, lexicon = RECIPES["audience"], Lexicon(None)
    trained, shipped = Classifier(*fit(recipe)), classifier("audience")
    for example in recipe.examples()[::20]:
        features = recipe.features(ParsedMessage(example.text, lexicon))
        expected = pytest.approx(trained.probabilities(features), abs=0.1)
        assert shipped.probabilities(features) == expected


def test_a_loan_question_loads_nothing_heavy():
    code = (
        "import sys; from core.routing.router import Router;"
        "Router().read('default rate by grade in Texas'); print(*sys.modules)"
    )
    loaded = set(subprocess.check_output([sys.executable, "-c", code], text=True).split())
    assert not loaded & {"torch", "sklearn", "numpy", "rapidfuzz", "core.law.citations"}
