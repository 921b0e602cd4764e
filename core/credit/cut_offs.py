"""The probability cut-offs for approve, refer and decline."""

from typing import Literal

from core.value import Value

Verdict = Literal["approve", "refer", "decline"]
VERDICTS: tuple[Verdict, ...] = ("approve", "refer", "decline")
"""From the mildest to the gravest."""


class CutOffs(Value):
    approve_below: float
    decline_from: float

    def verdict(self, probability: float) -> Verdict:
        if probability < self.approve_below:
            return "approve"
        return "decline" if probability >= self.decline_from else "refer"

    def __str__(self) -> str:
        approve, decline = (f"{100 * line:g}%" for line in (self.approve_below, self.decline_from))
        return f"approve below {approve}, decline from {decline}"
