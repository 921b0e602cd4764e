"""Fields, values and probabilities in plain words."""

import calendar
from collections.abc import Iterable, Mapping

from core.credit.cut_offs import CutOffs
from core.credit.model.fields import BLANK, BLANK_NUMBER, Field, FieldSet, implied_grade
from core.loans.model.formats import format_money
from core.query import Scalar
from core.text.prose import listed


def nouns(fields: FieldSet, names: Iterable[str], *, last: str = "and", most: int = 30) -> str:
    words = [fields[name].noun if name in fields.by_name else name for name in names]
    return listed(words, last=last, most=most)


def month_name(month: float) -> str:
    year = int(month) // 12
    return str(year) if month % 1 else f"{calendar.month_abbr[int(month) % 12 + 1]} {year}"


def percent(probability: float, cut_offs: CutOffs | None = None) -> str:
    """With more decimals where rounding would put it on the wrong side of a cut-off."""
    decimals = 1
    while cut_offs and decimals < 4:
        if cut_offs.verdict(round(probability, decimals + 2)) == cut_offs.verdict(probability):
            break
        decimals += 1
    return f"{probability:.{decimals}%}"


def shown(field: Field, value: Scalar, currency: str | None) -> str:
    if isinstance(value, str):
        shouted = field.name == "home_ownership"
        return (value.lower() if shouted else value).replace("_", " ")
    if value == BLANK_NUMBER:
        return BLANK
    if value in field.codes:
        return "new to credit" if field.name == "fico" else f"code {value:.0f}"
    if field.unit == "money":
        return format_money(value / 12 if field.monthly else value, currency)
    number = f"{value:,.2f}".rstrip("0").rstrip(".") if abs(value) >= 1 else f"{value:.2g}"
    if field.unit in ("months", "years", "days"):
        return f"{number} {field.unit[:-1] if value == 1 else field.unit}"
    return f"{number}%" if field.unit == "percent" else number


def subject(field: Field, value: Scalar, currency: str | None) -> str:
    """The start of a reason: "An interest rate of 21%"."""
    words = shown(field, value, currency)
    if value == BLANK or value in field.groups:
        return f"{field.label} ({words})"
    if field.subject:
        return field.subject.format(words)
    counted = field.unit == "count" and field.direction
    return f"The number of {field.noun} ({words})" if counted else f"{field.label} ({words})"


def described(fields: FieldSet, values: Mapping[str, Scalar], currency: str | None) -> list[str]:
    """Each field with its value, in the form's order, leaving out a grade that is implied."""
    implied = implied_grade(str(values.get("sub_grade", "")))
    return [
        f"{field.noun} {shown(field, values[field.name], currency)}"
        for field in fields
        if field.name in values and not (field.name == "grade" and implied)
    ]
