"""Run after changing the messages or the features: `python -m benchmarks.routing_weights`."""

from benchmarks.routing_weights.fitting import RECIPES, fit, save
from core.routing.classifier import WEIGHTS

if __name__ == "__main__":
    for name, recipe in RECIPES.items():
        save(WEIGHTS / f"{name}.json", *fit(recipe))
