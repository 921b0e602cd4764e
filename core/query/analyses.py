"""What an analysis of the book may be told, beyond the query's groups and conditions."""

from typing import Literal, get_args

from pydantic import Field

from core.value import Value

Analysis = Literal["table", "gap", "change", "curve", "drivers", "roll", "ecl", "review"]
"""
- `gap` says why a measure differs: between two groups, or between a slice and the rest.
- `change` says why it rose or fell: between a period and the one before.
- `curve` follows loans by months on book.
- `drivers` ranks the book's dimensions by how far they separate the measure.
- `roll` matches loans between two snapshots.
- `ecl` is the expected credit loss, beside the regulatory minimum.
- `review` is the monthly review.
"""
Bucket = Literal["0", "1-30", "31-60", "61-90", "91-180", "181-365", "over 365"]
EndState = Literal["closed", "written off"]
BUCKETS: tuple[Bucket, ...] = get_args(Bucket)
NPA_DAYS = 90


class Roll(Value):
    """Which cells of the matrix are wanted. Several buckets on a side count as one."""

    origin: tuple[Bucket, ...] = ()
    to: tuple[Bucket | EndState, ...] = ()
    direction: Literal["forward", "back"] | None = None
    """In place of `to`: any worse bucket, or any better one."""
    by_value: bool = False


class Vintage(Value):
    days: int | None = Field(default=None, ge=0)
    """Loans count once they have been more than so many days past due. Left out, it is a
    default in a book of finished loans, and 90 in a book of snapshots."""
    month: int | None = Field(default=None, ge=0, le=600)
    """One month on book in place of the whole curve: "30+ at 6 MOB"."""
    by_value: bool = False


class Assumptions(Value):
    """Fractions that replace what ECL would take from the book."""

    pd_stage1: float | None = Field(default=None, ge=0, le=1)
    pd_stage2: float | None = Field(default=None, ge=0, le=1)
    lgd: float | None = Field(default=None, ge=0, le=1)
    lifetime_months: int | None = Field(default=None, ge=1, le=480)
    pd_stress: float = Field(default=0, ge=-1, le=100)
    """0.5 for "defaults up 50%"."""
    lgd_stress: float = Field(default=0, ge=-1, le=100)
    lender: Literal["bank", "nbfc"] | None = None
    """Whose minimum provisions apply."""
