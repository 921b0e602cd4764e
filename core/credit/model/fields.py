"""The allow-list of fields known at application. No other column can reach the model."""

import math
import re
from dataclasses import dataclass
from typing import Literal

Unit = Literal["money", "percent", "months", "years", "count", "choice"]


@dataclass(frozen=True)
class Field:
    name: str
    """The book's column."""
    label: str
    unit: Unit
    direction: Literal[-1, 0, 1] = 0
    """1 if more can never lower the risk, -1 if more can never raise it, 0 if it is not known."""
    low: float = 0
    high: float = 1e12
    """`low` and `high` bound what is possible at all, whatever the book holds."""
    aliases: tuple[str, ...] = ()
    top_code: float = math.inf
    """Books record anything higher as this: "10+ years"."""

    @property
    def noun(self) -> str:
        """The label in the middle of a sentence."""
        return self.label if self.label[1].isupper() else self.label[0].lower() + self.label[1:]


_ALL = (
    Field("loan_amnt", "Amount", "money", 1, low=1, aliases=("amt", "loan", "loan_amount")),
    Field("term", "Term", "months", 1, 1, 600, ("months", "tenure", "tenor", "term_months")),
    Field("int_rate", "Interest rate", "percent", 1, high=100, aliases=("rate", "interest")),
    Field("grade", "Grade", "choice", 1),
    Field("sub_grade", "Sub-grade", "choice", 1, aliases=("subgrade",)),
    Field("annual_inc", "Yearly income", "money", -1, aliases=("income", "annual_income", "inc")),
    Field("dti", "Debt-to-income ratio", "percent", 1, high=100, aliases=("debt_to_income",)),
    Field("fico", "FICO score", "count", -1, 300, 900, ("credit_score", "cibil", "cibil_score")),
    Field("purpose", "Purpose", "choice", aliases=("loan_purpose",)),
    Field("home_ownership", "Home ownership", "choice", aliases=("home", "housing")),
    Field("emp_length", "Time in the job", "years", -1, 0, 70, ("employment", "emp"), top_code=10),
    Field("verification_status", "Verification", "choice", aliases=("verified",)),
    Field("inq_last_6mths", "Credit inquiries in 6 months", "count", 1, 0, 200, ("inquiries",)),
    Field("revol_util", "Revolving utilisation", "percent", 1, 0, 200, ("utilisation", "util")),
    Field("revol_bal", "Revolving balance", "money"),
    Field("delinq_2yrs", "Delinquencies in 2 years", "count", 1, 0, 200, ("delinquencies",)),
    Field("pub_rec", "Public records", "count", 1, high=200),
    Field("pub_rec_bankruptcies", "Bankruptcies", "count", 1, high=50),
    Field("open_acc", "Open credit lines", "count", high=500, aliases=("open_accounts",)),
    Field("total_acc", "Total credit lines", "count", high=1000, aliases=("total_accounts",)),
)
FIELDS = {field.name: field for field in _ALL}

LOAN_TO_INCOME = Field("loan_to_income", "Amount against income", "percent", 1)
"""Worked out from two fields, never typed."""

_PLACES = "addr_state state zip_code zip postcode pincode pin_code city address"
_TRAITS = "age dob gender sex race ethnicity religion caste nationality marital_status disability"
BARRED = frozenset(f"{_PLACES} {_TRAITS}".split())
"""Place and protected traits. The allow-list keeps them out; this lets an answer say why."""

LETTER_GRADES = {
    "grade": tuple("ABCDEFG"),
    "sub_grade": tuple(f"{letter}{step}" for letter in "ABCDEFG" for step in "12345"),
}


def fold(text: str) -> str:
    """One spelling for "Debt consolidation" and "debt_consolidation". A+ and A- stay apart."""
    return re.sub(r"[\s_]+|(?<=\w)-(?=\w)", "_", text.strip().casefold())


FIELD_NAMES = {
    fold(spelling): field.name
    for field in _ALL
    for spelling in (field.name, field.label, *field.aliases)
}
"""Every accepted spelling of a key, folded."""


def implied_grade(sub_grade: str) -> str | None:
    return sub_grade[0].upper() if re.fullmatch(r"[A-Za-z][1-9]", sub_grade) else None
