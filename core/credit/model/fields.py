"""The fields of an application: a book's columns, and what underwriting knows of their roles."""

import re
from collections.abc import Iterable, Iterator
from functools import cache
from typing import Literal

from core.loans.model.roles import phrases, roles
from core.loans.model.semantic import Column, SemanticModel
from core.text.amounts import LARGEST
from core.text.data_files import data_file
from core.text.prose import capitalised
from core.value import Value

Unit = Literal["money", "percent", "months", "years", "days", "count", "number", "choice"]

BLANK = "blank"
"""The value of a field that was asked for and left empty, which is not the same as not given."""
BLANK_NUMBER = -1e18
"""`BLANK` in a column of numbers."""
NEW_TO_CREDIT = -1.0
"""Every bureau's code for no credit history is read as this score."""
LETTER_GRADES = {
    "grade": tuple("ABCDEFG"),
    "sub_grade": tuple(f"{letter}{step}" for letter in "ABCDEFG" for step in "12345"),
}
MONTHLY_INCOME = "monthly_inc"
"""A key that stands for a twelfth of `annual_inc`."""
_CALLED_AS_THE_BOOK_DOES = ("fico", "dti")


class Field(Value):
    name: str
    """The book's column, or the alias of its role."""
    label: str
    unit: Unit
    direction: int = 0
    """1 if more can never lower the risk, -1 if more can never raise it, 0 if it is not known."""
    presumed: bool = False
    """Whether the direction gives way where a book plainly contradicts it."""
    low: float = 0
    high: float = 1e12
    """`low` and `high` bound what is possible at all."""
    top_code: float | None = None
    """The book records anything higher as this: "10+ years"."""
    words: tuple[str, ...] = ()
    subject: str | None = None
    heading: str | None = None
    scale: float = 1
    """What the figures under that heading were multiplied by when the book was loaded."""
    spellings: dict[str, str] = {}
    codes: tuple[float, ...] = ()
    """Numbers that name a group and measure nothing, as -1 and 96 do."""
    blank_codes: tuple[float, ...] = ()
    """Codes that the book stores as blanks."""
    blank_is_a_group: bool = False
    monthly: bool = False
    """An income is held by the year, and is shown by the month where the book gives it so."""

    @property
    def noun(self) -> str:
        """The label in the middle of a sentence."""
        shouted = not self.label[1:2].islower()
        return self.label if shouted else self.label[:1].lower() + self.label[1:]

    @property
    def groups(self) -> tuple[float, ...]:
        """The values of a numeric field that are groups of their own."""
        blank = self.blank_is_a_group and self.unit != "choice"
        return (*self.codes, *[BLANK_NUMBER] * blank)


LOAN_TO_INCOME = Field(
    name="loan_to_income",
    label="Amount against income",
    unit="percent",
    direction=1,
    presumed=True,
    subject="Borrowing {} of a year's income",
)
"""Worked out from two fields, never typed."""


@cache
def role_fields() -> dict[str, Field]:
    """What an application may state whatever the book holds, since a policy may check it."""
    fields = {}
    for name, entry in data_file(__file__, "roles").items():
        role = roles().get(name)
        words = (*phrases(entry.get("words", "")), *(role.words if role else ()))
        codes = (NEW_TO_CREDIT,) if name == "fico" else ()
        field = Field(name=(role and role.alias) or name, **entry | {"words": words}, codes=codes)
        fields[field.name] = field
    return fields


def field_name(column: Column) -> str:
    return (roles()[column.role].alias if column.role else None) or column.name


def field_of(column: Column, model: SemanticModel) -> Field:
    numeric: Unit = "number" if column.unit == "none" else column.unit
    unit = numeric if column.type == "number" else "choice"
    known = role_fields().get(field_name(column)) if column.role else None
    coded = re.fullmatch(r"[A-Z_]+\d+", column.heading or "")  # "PAY_0" is best known as that
    field = known or Field(
        name=field_name(column),
        label=column.heading if coded and column.heading else capitalised(column.label),
        unit=unit,
        low=-LARGEST,
        high=LARGEST,
    )
    if column.role in _CALLED_AS_THE_BOOK_DOES and column.label != roles()[column.role].label:
        field = field.but(label=capitalised(column.label), subject=f"A {column.label} of {{}}")
    if column.role == "annual_inc" and model.has(MONTHLY_INCOME):
        source = model.by_name[MONTHLY_INCOME]
        field = field.but(label="Monthly income", subject="A monthly income of {}", monthly=True)
        column = column.but(heading=source.heading, scale=12 * source.scale)
    return field.but(
        heading=column.heading,
        scale=column.scale,
        words=tuple(dict.fromkeys((*column.words, *field.words))),
        spellings=_spellings(column),
        blank_codes=tuple(map(float, column.codes)),
        low=field.low if column.low is None else min(field.low, column.low),
        high=field.high if (column.high or 0) <= field.high else LARGEST,
        top_code=field.top_code if column.high == field.top_code else None,
    )


def _spellings(column: Column) -> dict[str, str]:
    spellings = {said: str(meant) for said, meant in column.spellings.items()}
    others = [value for value in column.values if value != column.yes]
    if column.type == "flag" and column.yes is not None and len(others) == 1:
        spellings |= dict.fromkeys(("yes", "y", "true"), str(column.yes))
        spellings |= dict.fromkeys(("no", "n", "false"), str(others[0]))
    return spellings


class FieldSet:
    """A book's fields and then the roles' that it lacks, by name and by what people call them."""

    def __init__(self, own: Iterable[Field] = ()) -> None:
        own = tuple(own)
        held = {field.name: field for field in own}
        known = {name: held.get(name, field) for name, field in role_fields().items()}
        self.by_name = known | held
        """In the order of the form."""
        lacking = [field for field in known.values() if field.name not in held]
        claims = (
            *((field.name, field) for field in own),
            *((field.heading, field) for field in own if field.heading),
            *((field.name, field) for field in lacking),
            *((word, field) for field in (*own, *lacking) for word in (field.label, *field.words)),
        )
        self.spellings: dict[str, Field] = {}
        for word, field in claims:
            self.spellings.setdefault(fold(word), field)

    def __getitem__(self, name: str) -> Field:
        return LOAN_TO_INCOME if name == LOAN_TO_INCOME.name else self.by_name[name]

    def __iter__(self) -> Iterator[Field]:
        return iter(self.by_name.values())

    def called(self, words: str) -> Field | None:
        if self.is_monthly_income(words):
            return self.by_name["annual_inc"]
        return self.by_name.get(words) or self.spellings.get(fold(words))

    def is_monthly_income(self, words: str) -> bool:
        return words not in self.by_name and fold(words) in _monthly_words()


@cache
def _monthly_words() -> frozenset[str]:
    return frozenset(map(fold, (MONTHLY_INCOME, "monthlyincome", *roles()[MONTHLY_INCOME].words)))


def fold(text: str) -> str:
    """One spelling for "Debt consolidation" and "debt_consolidation". A+ and A- stay apart."""
    return re.sub(r"[\s_]+|(?<=\w)-(?=\w)", "_", text.strip().casefold())


def implied_grade(sub_grade: str) -> str | None:
    return sub_grade[0].upper() if re.fullmatch(r"[A-Za-z][1-9]", sub_grade) else None
