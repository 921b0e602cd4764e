"""How well the vote predicted real outcomes, as last measured by the cases benchmark."""

from functools import cache
from pathlib import Path
from typing import Literal

from core.value import Value


class Backtest(Value):
    format: Literal[1] = 1
    corpus: str
    """What it was measured on, which is not the library that is loaded."""
    cases: int
    accuracy: float
    majority_accuracy: float
    """Of always guessing the commonest outcome among those cases."""
    margin: float
    """Half the 95% interval of the difference between the two."""

    @property
    def proven(self) -> bool:
        return self.accuracy - self.majority_accuracy > self.margin

    def describe(self) -> str:
        verdict = "some skill" if self.proven else "no proven skill"
        return (
            f"Backtest on {self.cases:,} {self.corpus}, not on this library: the vote was right "
            f"{self.accuracy:.0%} of the time, and always guessing the commonest outcome "
            f"{self.majority_accuracy:.0%}. That is {verdict}."
        )


@cache
def recorded_backtest(name: Literal["backtest", "lender_backtest"] = "backtest") -> Backtest:
    return Backtest.model_validate_json(Path(__file__).with_name(f"{name}.json").read_bytes())
