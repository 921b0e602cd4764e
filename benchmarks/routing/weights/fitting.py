"""Logistic regression over the router's own features."""

import json
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression

from benchmarks.routing.weights.examples import (
    Example,
    audience_examples,
    law_examples,
    route_examples,
)
from core.routing.classifier import BIAS, FORMAT, UNIT, WEIGHTS
from core.routing.features import features, law_features
from core.routing.lexicon import Lexicon
from core.routing.message import ParsedMessage
from core.routing.normalise import plain

_SMALLEST = 4
"""In hundredths. A feature with no weight this large is left out of the file."""


@dataclass(frozen=True)
class Recipe:
    examples: Callable[[], list[Example]]
    features: Callable[[ParsedMessage], set[str]]
    held_back: dict[str, float]
    """Features are scaled down by how their names start, so that others take the weight."""
    strength: float = 1.0
    fewest: int = 2
    """The examples that a feature must occur in."""


_PARTICULAR = dict.fromkeys(("w ", "b ", "p "), 0.6)
RECIPES = {
    "routes": Recipe(route_examples, features, _PARTICULAR, fewest=3),
    "audience": Recipe(audience_examples, features, _PARTICULAR, fewest=1),
    # The off-topic cues and examples have one author, so the cues look surer than they are.
    "law": Recipe(
        law_examples, law_features, {"b ": 0.7, "c elsewhere": 0.3}, strength=3, fewest=1
    ),
}


def fit(recipe: Recipe) -> tuple[list[str], dict[str, list[int]]]:
    def scale(name: str) -> float:
        return next((by for start, by in recipe.held_back.items() if name.startswith(start)), 1.0)

    lexicon, examples = Lexicon(None), recipe.examples()
    seen = [recipe.features(ParsedMessage(plain(example.text), lexicon)) for example in examples]
    counts = Counter(name for names in seen for name in names)
    vectoriser = DictVectorizer()
    matrix = vectoriser.fit_transform(
        [{name: scale(name) for name in names if counts[name] >= recipe.fewest} for names in seen]
    )
    model = LogisticRegression(C=recipe.strength, max_iter=500)
    labels, importance = [each.label for each in examples], [each.weight for each in examples]
    model.fit(matrix, labels, sample_weight=importance)
    names = [BIAS, *vectoriser.get_feature_names_out()]
    weights = {}
    for name, row in zip(names, [model.intercept_, *model.coef_.T], strict=True):
        rounded = [round(UNIT * scale(name) * weight) for weight in row]
        if name == BIAS or max(map(abs, rounded)) >= _SMALLEST:
            # With two labels there is one weight, for the second against the first.
            weights[name] = rounded if len(rounded) > 1 else [0, *rounded]
    return [str(label) for label in model.classes_], weights


def save(path: Path, labels: list[str], weights: dict[str, list[int]]) -> None:
    """One feature a line, so that a change of weights can be read as a diff."""
    lines = (json.dumps({name: row}, separators=(",", ":"))[1:-1] for name, row in weights.items())
    head = f'{{"format":{FORMAT},"labels":{json.dumps(labels)},"weights":{{'
    path.write_text("\n".join((head, ",\n".join(lines), "}}\n")), encoding="utf-8")


def main() -> None:
    """Fit and save the router's classifiers. Run it after changing the messages or features."""
    for name, recipe in RECIPES.items():
        save(WEIGHTS / f"{name}.json", *fit(recipe))
