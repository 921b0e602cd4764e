"""What counts as a default, how small a cohort may be, and when the financial year starts."""

from typing import Annotated, Literal

from pydantic import Field, field_validator
from pydantic_settings import NoDecode

from core.settings import Settings


class LoanSettings(Settings):
    default_statuses: Annotated[tuple[str, ...], NoDecode] = ("Charged Off", "Default")
    repaid_statuses: Annotated[tuple[str, ...], NoDecode] = ("Fully Paid", "Not Defaulted")
    lender: Literal["bank", "nbfc", "nbfc_base"] = "nbfc"
    min_cohort: int = Field(default=30, ge=1)
    fiscal_year_start: int = Field(default=4, ge=1, le=12)

    @field_validator("default_statuses", "repaid_statuses", mode="before")
    @classmethod
    def _split(cls, value: object) -> object:
        if not isinstance(value, str):
            return value
        names = (name.strip(" \"'") for name in value.strip("[] ").split(","))
        return tuple(name for name in names if name)
