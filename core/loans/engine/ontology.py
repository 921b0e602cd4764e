"""The cohort graph's terms, shared by what writes the graph and what reads it."""

import json
from collections.abc import Iterable

from core.graph.namespace import EX
from core.query import Scalar

PREFIX = f"PREFIX ex: <{EX}>\n"
FIGURES = {
    "loan_count": "loanCount",
    "finished_count": "finishedCount",
    "default_count": "defaultCount",
    "default_rate": "defaultRate",
    "avg_interest_rate": "avgInterestRate",
    "avg_loan_amount": "avgLoanAmount",
    "avg_dti": "avgDTI",
    "avg_income": "avgIncome",
    "total_amount": "totalAmount",
    "weighted_default_rate": "weightedDefaultRate",
    "loss_rate": "lossRate",
    "net_return": "netReturn",
}
FIGURES |= {f"{name}_error": f"{term}Error" for name, term in FIGURES.items()}
"""Standard errors, which only cohorts of one dimension carry."""


def cohort_type(dimensions: Iterable[str]) -> str:
    """ "all", "grade", or "grade_term", with the dimensions in the book's order."""
    return "_".join(dimensions) or "all"


def literal(value: Scalar) -> str:
    """The same in Turtle and in SPARQL. JSON's string escapes are all valid in both."""
    if isinstance(value, float):
        digits = repr(value)
        return digits if "e" in digits else f"{digits}e0"
    return json.dumps(value, ensure_ascii=False) if isinstance(value, str) else str(value)
