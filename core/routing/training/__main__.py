"""Run after changing the messages or the features: `python -m core.routing.training`."""

from core.routing.classifier import WEIGHTS
from core.routing.training.fitting import RECIPES, fit, save

if __name__ == "__main__":
    for name, recipe in RECIPES.items():
        save(WEIGHTS / f"{name}.json", *fit(recipe))
