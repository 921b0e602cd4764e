"""What a book can be grouped and filtered by."""

import re
from dataclasses import dataclass
from typing import Literal

from core.query import Scalar

NOT_GIVEN = "Not given"
_OCCUPANTS = {"RENT": "renters", "OWN": "outright owners", "MORTGAGE": "mortgage holders"}


@dataclass(frozen=True)
class Dimension:
    name: str
    label: str
    column: str
    """The book's column that it is, or is worked out from."""
    predicate: str
    """Its key in the graph."""
    scale: Literal["nominal", "ordinal", "time"] = "nominal"
    parent: str | None = None
    """The dimension that it subdivides."""
    edges: tuple[float, ...] = ()
    """Where bands begin. A band holds its lower edge."""
    unit: str = ""


_KNOWN = (
    Dimension("grade", "grade", "grade", "grade", "ordinal"),
    Dimension("sub_grade", "sub-grade", "sub_grade", "subGrade", "ordinal", parent="grade"),
    Dimension("term", "term", "term", "term", "ordinal"),
    Dimension("purpose", "purpose", "purpose", "purpose"),
    Dimension("home_ownership", "home ownership", "home_ownership", "homeOwnership"),
    Dimension("state", "state", "addr_state", "state"),
    Dimension("status", "status", "loan_status", "loanStatus"),
    Dimension("year", "year", "issue_d", "year", "time"),
    Dimension("quarter", "quarter", "issue_d", "quarter", "time", parent="year"),
    Dimension("month", "month", "issue_d", "month", "time", parent="quarter"),
    Dimension("emp_length", "employment length", "emp_length", "empLength", "ordinal"),
    Dimension("verification", "verification", "verification_status", "verification"),
    Dimension(
        "income_band",
        "income band",
        "annual_inc",
        "incomeBand",
        "ordinal",
        edges=(30_000, 50_000, 75_000, 100_000, 150_000),
        unit="money",
    ),
    Dimension(
        "amount_band",
        "amount band",
        "loan_amnt",
        "amountBand",
        "ordinal",
        edges=(5_000, 10_000, 15_000, 20_000, 30_000),
        unit="money",
    ),
    Dimension("dti_band", "DTI band", "dti", "dtiBand", "ordinal", edges=(5, 10, 15, 20, 25, 35)),
    Dimension(
        "rate_band",
        "rate band",
        "int_rate",
        "rateBand",
        "ordinal",
        edges=(8, 10, 12, 14, 16, 20, 25),
        unit="%",
    ),
    Dimension(
        "fico_band", "FICO band", "fico", "ficoBand", "ordinal", edges=(580, 670, 700, 740, 800)
    ),
)
DIMENSIONS = {dimension.name: dimension for dimension in _KNOWN}


def dimension(name: str) -> Dimension:
    """A known dimension, or one that a book brought with it."""
    if name in DIMENSIONS:
        return DIMENSIONS[name]
    predicate = "by" + name.title().replace("_", "")
    return Dimension(name, name.replace("_", " "), name, predicate)


def ancestors(name: str) -> list[str]:
    parent = dimension(name).parent
    return [parent, *ancestors(parent)] if parent else []


def value_label(name: str, value: Scalar | None) -> str:
    """A value as a table shows it."""
    if value is None:
        return NOT_GIVEN
    if name == "term":
        return f"{value} month{'' if value == 1 else 's'}"
    if name == "emp_length":
        return {"0": "<1 year", "1": "1 year", "10": "10+ years"}.get(str(value), f"{value} years")
    if name in ("purpose", "home_ownership"):
        return str(value).replace("_", " ").capitalize()
    return str(value)


def value_phrase(name: str, value: Scalar | None) -> str:
    """A value as a sentence names it: "grade A", but "2011"."""
    label = value_label(name, value)
    if value is None:
        return f"{dimension(name).label} not given"
    if name == "purpose":
        return f"{label.lower()} loans"
    if name == "home_ownership":
        return _OCCUPANTS.get(str(value), f"home ownership “{label.lower()}”")
    if name in ("term", "state", "status", "verification") or dimension(name).scale == "time":
        return label
    if name == "emp_length":
        return f"borrowers employed {label}"
    return f"{dimension(name).label.removesuffix(' band')} {label}"


def natural_order(value: Scalar) -> list[tuple[float, str]]:
    """A sort key that puts A2 before A10."""
    parts = re.findall(r"([0-9]+(?:\.[0-9]+)?)|([^0-9]+)", str(value))
    return [(float(number), "") if number else (float("inf"), text) for number, text in parts]
