"""Logistic regression over the router's own features."""

import json
import random
from collections import Counter
from pathlib import Path
from typing import get_args

from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression

from core.query import Route
from core.routing.classifier import BIAS, FORMAT, UNIT
from core.routing.features import features
from core.routing.lexicon import Lexicon
from core.routing.message import Message
from core.routing.normalise import plain

MESSAGES = Path(__file__).parent / "messages"
_WORD_SCALE = 0.6
"""Particular words are held back, so that the weight goes to features that generalise."""
_STRENGTH = 1.0
_SMALLEST = 4
"""In hundredths. A feature with no weight this large is left out of the file."""

Example = tuple[str, str]


def messages(name: str) -> list[str]:
    return (MESSAGES / f"{name}.txt").read_text(encoding="utf-8").splitlines()


def route_examples() -> list[Example]:
    written = [(text, route) for route in get_args(Route) for text in messages(route)]
    # A condition that the book lacks, whatever its words, leaves a book question one.
    conditions, chance = messages("conditions"), random.Random(0)
    plain_asks = [text for text in messages("cohort") if 2 < len(text.split()) < 9]
    return written + [(f"{text} {chance.choice(conditions)}", "cohort") for text in plain_asks]


def audience_examples() -> list[Example]:
    asked = [text for text, route in route_examples() if route not in ("help", "unknown")]
    return [(text, "bot") for text in (*asked, *messages("follow_ups") * 2)] + [
        (text, "people") for text in messages("chatter") * 3
    ]


def with_manners(examples: list[Example]) -> list[Example]:
    """Each message again inside a greeting or an excuse, so that manners say nothing of a route."""
    manners, chance = messages("manners"), random.Random(0)
    wrapped = [(chance.choice(manners).format(text), label) for text, label in examples * 2]
    return examples * 2 + wrapped


def fit(examples: list[Example]) -> tuple[list[str], dict[str, list[int]]]:
    lexicon = Lexicon(None)
    seen = {text: sorted(features(Message(plain(text), lexicon))) for text, _ in examples}
    counts = Counter(name for text, _ in examples for name in seen[text])
    vectoriser = DictVectorizer()
    matrix = vectoriser.fit_transform(
        [{name: _scale(name) for name in seen[text] if counts[name] > 2} for text, _ in examples]
    )
    model = LogisticRegression(C=_STRENGTH, max_iter=500)
    model.fit(matrix, [label for _, label in examples])
    names = [BIAS, *vectoriser.get_feature_names_out()]
    weights = {}
    for name, row in zip(names, [model.intercept_, *model.coef_.T], strict=True):
        rounded = [round(UNIT * _scale(name) * weight) for weight in row]
        if name == BIAS or max(map(abs, rounded)) >= _SMALLEST:
            # With two labels there is one weight, for the second against the first.
            weights[name] = rounded if len(rounded) > 1 else [0, *rounded]
    return [str(label) for label in model.classes_], weights


def _scale(name: str) -> float:
    return _WORD_SCALE if name.startswith(("w ", "b ", "p ")) else 1.0


def save(path: Path, labels: list[str], weights: dict[str, list[int]]) -> None:
    """One feature a line, so that a change of weights can be read as a diff."""
    rows = ",\n".join(
        f"{json.dumps(name)}:{json.dumps(row, separators=(',', ':'))}"
        for name, row in weights.items()
    )
    head = f'"format":{FORMAT},"labels":{json.dumps(labels)}'
    path.write_text(f'{{{head},"weights":{{\n{rows}\n}}}}\n', encoding="utf-8")
