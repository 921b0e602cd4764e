"""The loss to expect on a loan, and the interest that would cover it."""

import math
from collections.abc import Mapping

import numpy as np

from core.credit.decisions.underwriter import Assessment, Underwriter
from core.credit.policy.affordability import instalment
from core.credit.results import BreakEven
from core.query import Scalar


def loss_given_default(underwriter: Underwriter, given: Mapping[str, Scalar]) -> float | None:
    """The policy's own figure, or else what the book's defaults of that term lost."""
    if (stated := underwriter.policy.pricing.loss_given_default) is not None:
        return stated / 100
    severities = underwriter.card.loss_given_default
    return severities.get(str(given.get("term")), severities.get("all"))


def break_even(underwriter: Underwriter, assessed: Assessment) -> BreakEven | None:
    """None without a term. Interest is counted only from loans that do not default."""
    term, rate = float(assessed.table.numbers("term")[0]), assessed.affordability.rate[0]
    if math.isnan(term):
        return None
    probability = float(assessed.probability[0])
    severity = loss_given_default(underwriter, assessed.table.row(0))
    months = math.ceil(min(term, underwriter.card.outcome.months or term))
    # What is owed at the start of each month is the worth of the instalments still to come.
    owed = instalment(1, term, rate) / instalment(1, term - np.arange(months), rate)
    years = float(owed.sum()) / 12
    loss = probability * (1 if severity is None else severity)
    premium = 100 * loss / (years * max(1 - probability, 1e-6))
    pricing = underwriter.policy.pricing
    costs = [it for it in (pricing.cost_of_funds, pricing.operating_cost) if it is not None]
    return BreakEven(
        risk_premium=round(premium, 2),
        costs=sum(costs) if costs else None,
        rate=round(premium + sum(costs), 2),
        months=months,
        balance_years=round(years, 4),
    )
