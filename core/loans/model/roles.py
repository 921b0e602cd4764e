"""The roles that a column can have in a loan book, as roles.toml lists them."""

from functools import cache
from typing import Annotated

from pydantic import BeforeValidator

from core.loans.model.semantic import Column, ColumnType, Timing, Unit
from core.text.data_files import data_file
from core.value import Value

LIVE_ROLES = ("outstanding", "dpd", "months_behind", "asset_class", "bucket")
"""A table with any of these is about loans that are still running."""
MONTHLY_ROLES = ("demand", "collection", "provision", "overdue")
"""What else a table may give for each reporting date."""


def phrases(listing: str) -> tuple[str, ...]:
    """The items of a comma-separated list in a data file."""
    return tuple(" ".join(phrase.split()) for phrase in listing.split(",") if phrase.strip())


Phrases = Annotated[tuple[str, ...], BeforeValidator(phrases)]


class Role(Value):
    name: str
    label: str
    type: ColumnType = "number"
    unit: Unit = "none"
    kind: Timing = "fact"
    words: Phrases = ()
    """What people call it in a question."""
    headings: tuple[Phrases, ...] = ()
    """What files call it, in tiers. A heading of an earlier tier wins."""
    reads: str | None = None
    """How its cells are read, where the type and unit do not say."""
    alias: str | None = None
    """Its name in a mapping file of format 1 and in a credit model, where that differs."""
    ordered: bool = False
    internal: bool = False

    def column(self, heading: str | None = None) -> Column:
        """A column with this role, of which nothing else is known yet."""
        shared = self.model_dump(include={"name", "label", "type", "unit", "kind", "words"})
        return Column(
            **shared, heading=heading, role=self.name, ordered=self.ordered, internal=self.internal
        )


@cache
def roles() -> dict[str, Role]:
    """Every role, whether or not the loaded book has it."""
    return {name: Role(name=name, **entry) for name, entry in data_file(__file__, "roles").items()}


def role_named(name: str) -> Role | None:
    """By its name or its alias."""
    return roles().get(name) or next((it for it in roles().values() if it.alias == name), None)
