"""The probability cut-offs for approve, refer and decline."""

from typing import Literal, Self

from pydantic import Field, model_validator

from core.settings import Settings
from core.value import Value

Verdict = Literal["approve", "refer", "decline"]
VERDICTS: tuple[Verdict, ...] = ("approve", "refer", "decline")


class CreditSettings(Settings):
    approve_below: float = Field(default=0.20, gt=0, le=1)
    decline_from: float = Field(default=0.30, gt=0, le=1)

    @model_validator(mode="after")
    def _in_order(self) -> Self:
        if self.approve_below > self.decline_from:
            raise ValueError("MUNSHI_APPROVE_BELOW may not be above MUNSHI_DECLINE_FROM")
        return self

    @property
    def policy(self) -> "Policy":
        return Policy(approve_below=self.approve_below, decline_from=self.decline_from)


class Policy(Value):
    approve_below: float
    decline_from: float

    def verdict(self, probability: float, *, reliable: bool = True) -> Verdict:
        if not reliable:
            return "refer"
        if probability < self.approve_below:
            return "approve"
        return "decline" if probability >= self.decline_from else "refer"

    def __str__(self) -> str:
        approve, decline = (f"{100 * line:g}%" for line in (self.approve_below, self.decline_from))
        return f"approve below {approve}, decline from {decline}"
