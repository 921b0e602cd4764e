"""The limits on what Munshi asks of the lender's database."""

from pydantic import Field, SecretStr

from core.settings import Settings


class WarehouseSettings(Settings):
    book_password: SecretStr | None = None
    book_query_seconds: float = Field(default=30, gt=0, le=3_600)
    book_load_seconds: float = Field(default=1_800, gt=0, le=86_400)
    """For each statement of a load, a refresh or a training sample."""
    book_refresh_minutes: float = Field(default=60, gt=0, le=525_600)
    book_sample: int = Field(default=100_000, ge=100, le=2_000_000)
    """The most loans that are fetched, to choose bands or to train a model."""
    book_exact_loans: int = Field(default=1_000_000, ge=0)
    """In a larger book, Trino's medians and percentiles are approximate."""
