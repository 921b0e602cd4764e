"""What the reader needs of a book, and a stand-in for when none is loaded yet."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from datetime import date
from functools import cache

from core.loans.language.vocabularies import vocabulary
from core.loans.model.roles import roles
from core.loans.model.semantic import Bands, Cell, Column, DerivedDimension, Outcomes, SemanticModel

RELEASED_NUMBERS = (
    *("loan_amnt", "annual_inc", "int_rate", "dti", "fico", "emp_length", "revol_util"),
    *("revol_bal", "inq_last_6mths", "delinq_2yrs", "pub_rec", "pub_rec_bankruptcies"),
    *("open_acc", "total_acc", "installment"),
)
"""A reading records a condition on one of these even where the book lacks it."""
_BANDS = {"loan_amnt": "amount_band", "annual_inc": "income_band", "int_rate": "rate_band"}


@dataclass(frozen=True)
class ReadableBook:
    name: str
    """Changes with every load, so it serves as a cache key."""
    model: SemanticModel = field(compare=False)
    title: str = ""
    """It may say what a row is: "employees.csv"."""
    values: Callable[[str], Sequence[Cell]] = field(default=lambda name: (), compare=False)
    """All the values of a column that has too many for the model to list."""


def column_for(name: str, values: tuple[Cell, ...] = ()) -> Column:
    """A column as its role describes it."""
    role = roles()[name]
    described = role.model_dump(include={"name", "label", "type", "unit", "kind", "ordered"})
    return Column(**described, role=name, words=role.words, values=values)


@cache
def usual_book() -> ReadableBook:
    """Shaped like the public book, which is loaded when a first question turns out to need one."""
    listed: dict[str, tuple[Cell, ...]] = {
        **{name: tuple(values) for name, values in vocabulary("values").items()},
        "grade": tuple("ABCDEFG"),
        "sub_grade": tuple(f"{letter}{step}" for letter in "ABCDEFG" for step in range(1, 6)),
        "term": (36, 60),
        "status": ("Charged Off", "Fully Paid"),
    }
    others = (*RELEASED_NUMBERS, "funded_amnt", "total_pymnt", "total_rec_prncp", "recoveries")
    first, last = date(2007, 6, 1), date(2011, 12, 1)
    columns = (
        *(column_for(name, values) for name, values in listed.items()),
        *(column_for(name, (*range(11),) if name == "emp_length" else ()) for name in others),
        column_for("issue_d").but(first=first, last=last),
    )
    no_bands = Bands(edges=(), labels=())
    derived = (
        *(
            DerivedDimension(name=grain, label=grain, column="issue_d", grain=grain)
            for grain in ("quarter", "month")
        ),
        DerivedDimension(
            name="year", label="year", column="issue_d", grain="year", values=(*range(2007, 2012),)
        ),
        *(
            DerivedDimension(
                name=_BANDS.get(name, f"{name}_band"),
                label=f"{roles()[name].label} band",
                column=name,
                bands=no_bands,
            )
            for name in (*_BANDS, "dti", "fico")
        ),
    )
    outcomes = Outcomes(defaulted=("Charged Off",), repaid=("Fully Paid",))
    model = SemanticModel(
        columns=columns, derived=derived, rows=0, currency="USD", latest=last, outcomes=outcomes
    )
    return ReadableBook("usual", model)
