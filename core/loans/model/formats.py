"""How figures are written. Light enough for anything to import."""

from typing import Literal

from core.query.expressions import Scalar

FigureUnit = Literal[
    "fraction", "percent", "money", "count", "months", "years", "days", "none", "date", "text"
]
LAKH, CRORE = 100_000, 10_000_000

_SYMBOLS = {"USD": "$", "INR": "₹", "EUR": "€", "GBP": "£"}


def format_figure(value: Scalar | None, unit: str, currency: str | None = None) -> str:
    """Large sums of rupees are in lakh and crore."""
    if value is None or isinstance(value, str):
        return "–" if value is None else value
    if unit == "fraction":
        return f"{value:.2%}"
    if unit == "percent":
        return f"{value:.2f}%"
    if unit == "money":
        if currency == "INR" and abs(value) >= LAKH:
            size, word = (CRORE, "cr") if abs(value) >= CRORE - 500 else (LAKH, "lakh")
            return f"{'-' * (value < 0)}₹{_grouped(abs(value) / size, 2, currency)} {word}"
        return format_money(value, currency, decimals=2 if abs(value) < 100 and value % 1 else 0)
    number = format_number(value, currency)
    if unit in ("months", "years", "days"):
        return f"{number} {unit.removesuffix('s') if value == 1 else unit}"
    return number


def format_number(value: float, currency: str | None = None) -> str:
    if value % 1 == 0:
        return _grouped(value, 0, currency)
    return f"{value:.4g}" if abs(value) < 1 else _grouped(value, 2, currency)


def format_difference(value: float, unit: str, currency: str | None = None) -> str:
    """The size of a gap. Two rates differ by points, not by a percentage."""
    if unit in ("fraction", "percent"):
        return f"{abs(value) * (100 if unit == 'fraction' else 1):.2f} points"
    return format_figure(abs(value), unit, currency)


def format_change(value: float, unit: str, currency: str | None = None) -> str:
    size = format_difference(value, unit, currency)
    return size if size == format_difference(0, unit, currency) else f"{'+-'[value < 0]}{size}"


def format_money(value: float, currency: str | None, *, decimals: int = 0) -> str:
    """In full: ₹12,50,000."""
    symbol = _SYMBOLS.get(currency, f"{currency} ") if currency else ""
    return f"{'-' if value < 0 else ''}{symbol}{_grouped(abs(value), decimals, currency)}"


def _grouped(value: float, decimals: int, currency: str | None) -> str:
    if currency != "INR" or abs(value) < LAKH - 1:  # below a lakh the two groupings agree
        return f"{value:,.{decimals}f}"
    from babel.numbers import format_decimal  # it loads locale data

    return format_decimal(value, f"#,##,##0.{'0' * decimals}".rstrip("."), locale="en_IN")
