"""The semantic model of a book: its columns, what each means, and the dimensions made of them."""

import datetime as dt
from functools import cached_property
from typing import Any, Literal

from core.value import Value

Cell = str | int | float
ColumnType = Literal["category", "number", "date", "flag", "id"]
Unit = Literal["money", "percent", "months", "years", "days", "count", "none"]
Timing = Literal["fact", "balance", "flow"]
"""Fixed for the loan, true as on a reporting date, or of the month up to that date."""


class Column(Value):
    name: str
    """A safe identifier, and its name in the stored rows. A column with a role is named for it."""
    heading: str | None = None
    """As in the file. None for a column that was worked out from others."""
    label: str
    """For the middle of a sentence: "interest rate", "CIBIL score"."""
    type: ColumnType
    unit: Unit = "none"
    role: str | None = None
    kind: Timing = "fact"
    words: tuple[str, ...] = ()
    """What people call it, in lower case: its heading in words, then the trade's words."""
    values: tuple[Cell, ...] = ()
    """In natural order, for a category, a flag, or a number with few values such as the term.

    Empty where there are too many to list: see `Book.values`.
    """
    spellings: dict[str, Cell] = {}
    """Other ways to write a value, each with the value: "UP" for "Uttar Pradesh"."""
    ordered: bool = False
    """Whether a category's order means something, as a grade's does."""
    yes: Cell | None = None
    """The value of a flag that means yes. A flag that was worked out holds 1 and 0."""
    distinct: int = 0
    blanks: int = 0
    low: float | None = None
    median: float | None = None
    high: float | None = None
    first: dt.date | None = None
    last: dt.date | None = None
    codes: dict[str, int] = {}
    """Codes such as 9999 that stood for no value, with their counts. They are stored as blanks."""
    scale: float = 1
    """What the file's figures were multiplied by: 100 for a rate that it held as a fraction."""
    internal: bool = False
    """Kept for the analyses, and not offered to the asker."""


class Bands(Value):
    """Ranges of a number. Each holds its lower edge, so there is one more label than edges."""

    edges: tuple[float, ...]
    labels: tuple[str, ...]
    flag: str | None = None
    """A flag column whose loans form a last band of their own, as those new to credit do."""
    flag_label: str | None = None


class DerivedDimension(Value):
    """A dimension that is not stored: the bands of a number, or the calendar periods of a date."""

    name: str
    label: str
    column: str
    words: tuple[str, ...] = ()
    bands: Bands | None = None
    grain: Literal["year", "quarter", "month"] | None = None
    values: tuple[Cell, ...] = ()
    """In order: 2011, "2011-Q4", "2011-12" or "5k-10k"."""


class Outcomes(Value):
    """Which of a book's statuses end a loan, and how."""

    defaulted: tuple[str, ...] = ()
    repaid: tuple[str, ...] = ()

    @property
    def finished(self) -> tuple[str, ...]:
        return self.defaulted + self.repaid


class SemanticModel(Value):
    columns: tuple[Column, ...]
    derived: tuple[DerivedDimension, ...] = ()
    rows: int
    """Each loan once, however many snapshots hold it."""
    noun: Literal["loan", "row"] = "loan"
    currency: str | None = None
    """An ISO code, if it is known."""
    latest: dt.date | None = None
    """The last reporting date, or else the last day on which anything happened."""
    snapshots: tuple[dt.date, ...] = ()
    """The reporting dates, oldest first."""
    fiscal_start: int = 4
    """The first month of the financial year."""
    lender: str = "nbfc"
    """The kind of lender, as provisions.toml names it."""
    outcomes: Outcomes = Outcomes()
    measures: dict[str, dict[str, Any]] = {}
    """The mapping file's own, each as an entry of measures.toml."""

    @cached_property
    def by_name(self) -> dict[str, Column]:
        return {column.name: column for column in self.columns}

    def column(self, name: str) -> Column | None:
        return self.by_name.get(name)

    def has(self, *roles: str) -> bool:
        """Whether it has all these roles. A staff list has a "grade" without that role."""
        return all(role in self.by_name and self.by_name[role].role == role for role in roles)

    def dimension(self, name: str) -> DerivedDimension | None:
        return next((found for found in self.derived if found.name == name), None)

    def bands_of(self, column: str) -> DerivedDimension | None:
        return next((it for it in self.derived if it.column == column and it.bands), None)

    def but(self, **changes: Any) -> "SemanticModel":
        # A plain copy would carry over the cached `by_name`.
        return SemanticModel(
            **{name: getattr(self, name) for name in type(self).model_fields} | changes
        )
