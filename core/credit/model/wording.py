"""Fields, values and probabilities in plain words."""

import calendar
from collections.abc import Mapping, Sequence

from core.credit.model.fields import FIELDS, LOAN_TO_INCOME, Field, implied_grade
from core.credit.policy.thresholds import Policy
from core.loans.model.formats import format_money
from core.query import Scalar
from core.text.prose import listed

_SUBJECTS = {
    "loan_amnt": "An amount of {}",
    "term": "A term of {}",
    "int_rate": "An interest rate of {}",
    "grade": "Grade {}",
    "sub_grade": "Sub-grade {}",
    "annual_inc": "A yearly income of {}",
    "dti": "A debt-to-income ratio of {}",
    "fico": "A FICO score of {}",
    "emp_length": "Having {} in the job",
    "revol_util": "Revolving utilisation of {}",
    "revol_bal": "A revolving balance of {}",
    LOAN_TO_INCOME.name: "Borrowing {} of a year's income",
}


def nouns(names: Sequence[str], *, last: str = "and", most: int = len(FIELDS)) -> str:
    words = [FIELDS[name].noun if name in FIELDS else name for name in names]
    return listed(words, last=last, most=most)


def month_name(month: float) -> str:
    year = int(month) // 12
    return str(year) if month % 1 else f"{calendar.month_abbr[int(month) % 12 + 1]} {year}"


def percent(probability: float, policy: Policy | None = None) -> str:
    """With more decimals where rounding would put it on the wrong side of the policy's cut-off."""
    decimals = 1
    while policy and decimals < 4:
        if policy.verdict(round(probability, decimals + 2)) == policy.verdict(probability):
            break
        decimals += 1
    return f"{probability:.{decimals}%}"


def shown(field: Field, value: Scalar, currency: str | None) -> str:
    if isinstance(value, str):
        ordinary_word = field.name not in ("grade", "sub_grade")
        return value.replace("_", " ").lower() if ordinary_word else value
    if field.unit == "money":
        return format_money(value, currency)
    number = f"{value:,.2f}".rstrip("0").rstrip(".")
    if field.unit in ("months", "years"):
        return f"{number} {field.unit[:-1] if value == 1 else field.unit}"
    return f"{number}%" if field.unit == "percent" else number


def subject(field: Field, value: Scalar, currency: str | None) -> str:
    """The start of a reason: "An interest rate of 21%"."""
    plain = f"The number of {field.noun}" if field.unit == "count" else field.label
    return _SUBJECTS.get(field.name, f"{plain} ({{}})").format(shown(field, value, currency))


def described(values: Mapping[str, Scalar], currency: str | None) -> list[str]:
    """Each field with its value, in the form's order, leaving out a grade that is implied."""
    implied = implied_grade(str(values.get("sub_grade", "")))
    return [
        f"{field.noun} {shown(field, values[name], currency)}"
        for name, field in FIELDS.items()
        if name in values and not (name == "grade" and implied)
    ]
