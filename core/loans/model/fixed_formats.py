"""How metrics are named and written. Light enough for anything to import."""

from typing import Literal, NamedTuple

from core.query import Metric
from core.text.amounts import CURRENCY_SIGNS

_SYMBOLS = {code: sign for sign, code in CURRENCY_SIGNS.items()}


class _Style(NamedTuple):
    label: str
    heading: str
    unit: Literal["fraction", "percent", "money", "count"]


_STYLES: dict[Metric, _Style] = {
    "default_rate": _Style("default rate", "Default rate", "fraction"),
    "loan_count": _Style("number of loans", "Loans", "count"),
    "avg_interest_rate": _Style("average interest rate", "Avg rate", "percent"),
    "avg_loan_amount": _Style("average loan amount", "Avg amount", "money"),
    "avg_dti": _Style("average DTI", "Avg DTI", "percent"),
    "avg_income": _Style("average income", "Avg income", "money"),
    "default_count": _Style("number of defaults", "Defaults", "count"),
    "total_amount": _Style("total amount lent", "Total lent", "money"),
    "share": _Style("share of loans", "Share", "fraction"),
    "weighted_default_rate": _Style(
        "amount-weighted default rate", "Weighted default rate", "fraction"
    ),
    "loss_rate": _Style("loss rate", "Loss rate", "fraction"),
    "net_return": _Style("net return", "Net return", "fraction"),
}
METRICS = tuple(_STYLES)


def metric_label(metric: Metric) -> str:
    """In lower case, for the middle of a sentence."""
    return _STYLES[metric].label


def metric_heading(metric: Metric) -> str:
    return _STYLES[metric].heading


def metric_unit(metric: Metric) -> str:
    return _STYLES[metric].unit


def format_metric(metric: Metric, value: float | None, currency: str | None = None) -> str:
    if value is None:
        return "–"
    match _STYLES[metric].unit:
        case "fraction":
            return f"{value:.2%}"
        case "percent":
            return f"{value:.2f}%"
        case "money":
            return format_money(value, currency)
        case "count":
            return f"{value:,.0f}"


def format_difference(metric: Metric, value: float, currency: str | None = None) -> str:
    """The size of a gap. Two rates differ by points, not by a percentage."""
    unit = _STYLES[metric].unit
    if unit in ("fraction", "percent"):
        return f"{abs(value) * (100 if unit == 'fraction' else 1):.2f} points"
    return format_metric(metric, abs(value), currency)


def format_money(value: float, currency: str | None) -> str:
    symbol = _SYMBOLS.get(currency, f"{currency} ") if currency else ""
    return f"{'-' if value < 0 else ''}{symbol}{abs(value):,.0f}"
