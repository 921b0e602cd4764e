"""The parts of a question about the book: terms, conditions, measures and groupings.

They name columns, dimensions and measures as the book's semantic model does, and hold no SQL.
"""

from collections.abc import Callable, Iterator
from datetime import date
from typing import Annotated, Literal, TypeVar, cast

from pydantic import Field

from core.value import Value

T = TypeVar("T")
Scalar = str | int | float
Operator = Literal["<", "<=", ">", ">=", "=", "!="]
Grain = Literal["day", "week", "month", "quarter", "half", "year"]
Function = Literal[
    "count",
    "sum",
    "mean",
    "median",
    "percentile",
    "min",
    "max",
    "range",
    "stddev",
    "distinct",
    "mode",
    "correlation",
]

# Terms: a value of one row.


class Arithmetic(Value):
    """Division by zero is blank. One date less another is in days."""

    kind: Literal["arithmetic"] = "arithmetic"
    left: "Term"
    op: Literal["+", "-", "*", "/"]
    right: "Term"


class BookWide(Value):
    """A measure of the whole book, as in "loans above the average amount"."""

    kind: Literal["book_wide"] = "book_wide"
    measure: "Measure"


Term = str | int | float | Arithmetic | BookWide
"""A string is a column's name, and a number is itself, in the column's own unit."""

# Conditions: which rows count.


class AllOf(Value):
    kind: Literal["all"] = "all"
    conditions: tuple["Condition", ...]


class AnyOf(Value):
    kind: Literal["any"] = "any"
    conditions: tuple["Condition", ...]


class Not(Value):
    """Every other row, blanks included."""

    kind: Literal["not"] = "not"
    condition: "Condition"
    rest: tuple[Scalar, ...] = ()
    """The other values of a negated `OneOf`. Only `reading` uses them, to spell it out."""


class OneOf(Value):
    """A column or a dimension (`year`, `dti_band`) has one of these values."""

    kind: Literal["one_of"] = "one_of"
    field: str
    values: tuple[Scalar, ...]


class Compare(Value):
    kind: Literal["compare"] = "compare"
    left: Term
    op: Operator
    right: Term


class Blank(Value):
    kind: Literal["blank"] = "blank"
    field: str


class During(Value):
    """A date lies between two days, both included."""

    kind: Literal["during"] = "during"
    start: date | None = None
    end: date | None = None
    column: str | None = None
    """Left out, it is the date that each measure goes by: the disbursal date for a fact of the
    loan, and the reporting date for a balance or a flow in a book of snapshots."""
    label: str = ""
    """What the asker called it: "FY26", "last quarter". The answer adds the dates."""
    moves_by: Literal["month", "quarter", "half", "year"] | None = None
    """For a period counted from the book's latest date, which was `anchor` when it was asked. A
    schedule's "last quarter" moves on by quarters as the book does, and "YTD" by years."""
    anchor: date | None = None


class InSegment(Value):
    """A segment that measures.toml defines: defaulted, live, NPA."""

    kind: Literal["segment"] = "segment"
    name: str


class InTop(Value):
    """The row belongs to one of the leading groups: "the top 5 states"."""

    kind: Literal["in_top"] = "in_top"
    field: str
    count: int = Field(ge=1)
    by: "Measure"
    order: Literal["highest", "lowest"] = "highest"


Condition = Annotated[
    AllOf | AnyOf | Not | OneOf | Compare | Blank | During | InSegment | InTop,
    Field(discriminator="kind"),
]

# Measures: a figure of a group of rows.


class Named(Value):
    """A measure that measures.toml or the book's mapping file defines."""

    kind: Literal["named"] = "named"
    name: str
    where: Condition | None = None


class Aggregate(Value):
    kind: Literal["aggregate"] = "aggregate"
    function: Function
    of: Term | None = None
    """Only `count` does without: it then counts rows, and otherwise those that are not blank."""
    weight: Term | None = None
    """Makes `mean` a weighted mean."""
    against: Term | None = None
    """The other side of a `correlation`."""
    percentile: float | None = Field(default=None, ge=0, le=100)
    where: Condition | None = None


class Combined(Value):
    """One measure over, less, plus or times another."""

    kind: Literal["combined"] = "combined"
    left: "Measure"
    op: Literal["/", "-", "+", "*"]
    right: "Measure"


class Share(Value):
    """A part of a count or a sum.

    With `where`, it is the part of each group that meets it: "share of 60-month loans by year".
    Without, it is each group's part of all groups that agree with it on `within`: "grade mix by
    year" is within `year`. Picking out groups ("A vs B") does not shrink that whole. With no
    groups either, it is the slice's part of the whole book.
    """

    kind: Literal["share"] = "share"
    of: "Measure" = Field(default_factory=lambda: Named(name="loan_count"))
    where: Condition | None = None
    within: tuple[str, ...] = ()
    """Keys of the query's groupings."""


class OverTime(Value):
    """A step along the query's grouping by time. `growth` is a fraction, `change` a difference."""

    kind: Literal["over_time"] = "over_time"
    of: "Measure"
    step: Literal["growth", "change", "running_total", "moving_average"]
    periods: int = Field(default=1, ge=1, le=1000)
    """How far back growth and change look, or how many periods an average spans."""
    yearly: bool = False
    """Growth or change on the same period of the year before."""


class Concentration(Value):
    """The Herfindahl-Hirschman index: the sum of the squared shares of a field's values."""

    kind: Literal["concentration"] = "concentration"
    field: str
    of: "Measure"


Measure = Annotated[
    Named | Aggregate | Combined | Share | OverTime | Concentration, Field(discriminator="kind")
]


class Having(Value):
    """A condition on results: "with over 500 loans", "above the book's average"."""

    measure: Measure
    op: Operator
    value: int | float | Measure | Literal["overall", "average"]
    """A number is in the measure's unit, so a rate is a fraction. `overall` is the same measure
    of all the groups together, and `average` is the mean of the groups' figures."""


# Groupings: what the rows of the answer are.


class Banded(Value):
    """A number in bands, each of which holds its lower edge."""

    kind: Literal["banded"] = "banded"
    column: str
    edges: tuple[int | float, ...] = ()
    width: int | float | None = Field(default=None, gt=0)
    quantiles: int | None = Field(default=None, ge=2, le=100)
    """4 for quartiles. With none of the three, the bands are the book's own."""

    @property
    def key(self) -> str:
        return f"{self.column}_band"


class ByPeriod(Value):
    kind: Literal["period"] = "period"
    grain: Grain
    financial: bool = False
    column: str | None = None
    """As in `During`."""

    @property
    def key(self) -> str:
        parts = (self.column, "financial" if self.financial else None, self.grain)
        return "_".join(part for part in parts if part)


class Side(Value):
    label: str = ""
    """Left empty, the condition is put into words."""
    where: Condition | None = None
    """Left out, the side is everything."""


class Sides(Value):
    """Rows given by conditions, which may overlap: one against the rest, two periods."""

    kind: Literal["sides"] = "sides"
    sides: tuple[Side, ...] = Field(min_length=1, max_length=24)
    key: str = "segment"


Grouping = str | Annotated[Banded | ByPeriod | Sides, Field(discriminator="kind")]
"""A string names a dimension of the book, or a column to be grouped by its every value."""


class Listing(Value):
    """Single loans in place of groups."""

    columns: tuple[str, ...] = ()
    """Shown beside the usual ones."""
    by: Term | None = None
    """What `order` ranks them by. Left out, it is the exposure or the amount."""


def key_of(grouping: Grouping) -> str:
    """The grouping's name in a row's `key`."""
    return grouping if isinstance(grouping, str) else grouping.key


def all_of(*conditions: Condition | None) -> Condition | None:
    """The conditions joined by "and", flattened."""
    parts = tuple(dict.fromkeys(part for each in conditions for part in conjuncts(each)))
    return AllOf(conditions=parts) if len(parts) > 1 else next(iter(parts), None)


def conjuncts(condition: Condition | None) -> tuple[Condition, ...]:
    """The parts that "and" joins."""
    if isinstance(condition, AllOf):
        return tuple(part for each in condition.conditions for part in conjuncts(each))
    return () if condition is None else (condition,)


def walk(node: object) -> Iterator[Value]:
    """An expression, or a tuple of them, and every expression inside."""
    if isinstance(node, tuple):
        for each in node:
            yield from walk(each)
    elif isinstance(node, Value):
        yield node
        for inner in vars(node).values():
            if isinstance(inner, tuple | Value):
                yield from walk(inner)


def rewritten(node: T, change: Callable[[Value], Value]) -> T:
    """The same with `change` applied to every expression, innermost first."""
    if isinstance(node, tuple):
        return cast("T", tuple(rewritten(each, change) for each in node))
    if not isinstance(node, Value):
        return node
    inner = {name: rewritten(held, change) for name, held in vars(node).items()}
    return cast("T", change(node.but(**inner)))


def fields_in(node: object) -> set[str]:
    """The columns and dimensions that an expression names outright."""
    return {name for each in walk(node) for name in own_fields(each)}


def own_fields(node: Value) -> set[str]:
    """Without those of the expressions inside it."""
    slots = ("field", "column", "left", "right", "of", "weight", "against", "by")
    return {name for name in map(vars(node).get, slots) if isinstance(name, str)}
