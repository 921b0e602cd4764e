"""The settings of underwriting."""

from pathlib import Path
from typing import Self

from pydantic import Field, model_validator

from core.settings import Settings


class CreditSettings(Settings):
    approve_below: float = Field(default=0.20, gt=0, le=1)
    decline_from: float = Field(default=0.30, gt=0, le=1)
    policy_file: Path | None = None
    age_is_an_input: bool = True
    outcome_dpd: int = Field(default=90, ge=0, le=365)
    outcome_months: int = Field(default=12, ge=1, le=120)

    @model_validator(mode="after")
    def _in_order(self) -> Self:
        if self.approve_below > self.decline_from:
            raise ValueError("MUNSHI_APPROVE_BELOW may not be above MUNSHI_DECLINE_FROM")
        return self

    @property
    def training_key(self) -> str:
        """The settings that change what a model learns, where they differ from their defaults."""
        training = {"age_is_an_input", "outcome_dpd", "outcome_months"}
        changed = self.model_dump(include=training, exclude_defaults=True)
        return "".join(f" {name}={value}" for name, value in changed.items())
