"""The numeric columns: which numbers are plausible for each, and how it is banded."""

from dataclasses import dataclass

from core.routing.tagging.spans import TaggedQuantity, Unit


@dataclass(frozen=True)
class NumericField:
    words: str
    """What to call it, in words that read back as this field."""
    units: tuple[Unit, ...] = ("plain", "money", "percent", "months", "years")
    low: float = float("-inf")
    high: float = float("inf")
    band: str | None = None

    def takes(self, quantity: TaggedQuantity) -> bool:
        return quantity.unit in self.units

    def expects(self, quantity: TaggedQuantity) -> bool:
        return self.low <= quantity.number <= self.high


_MONEY: tuple[Unit, ...] = ("plain", "money")
_RATE: tuple[Unit, ...] = ("plain", "percent")
_TIME: tuple[Unit, ...] = ("plain", "months", "years")
_COUNT: tuple[Unit, ...] = ("plain",)
FIELDS = {
    "loan_amnt": NumericField("amount", _MONEY, 100, band="amount_band"),
    "annual_inc": NumericField("income", _MONEY, 500, band="income_band"),
    "monthly_inc": NumericField("monthly income", _MONEY, 100, band="income_band"),
    "int_rate": NumericField("interest rate", _RATE, 0, 50, "rate_band"),
    "dti": NumericField("DTI", _RATE, 0, 100, "dti_band"),
    "fico": NumericField("FICO", _COUNT, 300, 900, "fico_band"),
    "term": NumericField("term", _TIME, 1, 480),
    "emp_length": NumericField("employment length", _TIME, 0, 60, "emp_length"),
    "revol_util": NumericField("utilisation", _RATE, 0, 200),
    "revol_bal": NumericField("revolving balance", _MONEY, 0),
    "installment": NumericField("instalment", _MONEY, 10),
    "inq_last_6mths": NumericField("inquiries", _COUNT, 0, 30),
    "delinq_2yrs": NumericField("past delinquencies", _COUNT, 0, 30),
    "pub_rec": NumericField("public records", _COUNT, 0, 30),
    "pub_rec_bankruptcies": NumericField("bankruptcies", _COUNT, 0, 10),
    "open_acc": NumericField("open accounts", _COUNT, 0, 100),
    "total_acc": NumericField("total credit lines", _COUNT, 0, 200),
    "obligations": NumericField("existing instalments", _MONEY, 0),
    "overdue": NumericField("amount overdue", _MONEY, 0),
    "security_value": NumericField("security value", _MONEY, 100),
    "ltv": NumericField("LTV", _RATE, 0, 200),
    "dpd": NumericField("days past due", _COUNT, 0, 5000),
    "age": NumericField("age", ("plain", "years"), 16, 120),
    "credit_history_years": NumericField("credit history", _TIME, 0, 80),
}
COUNTS = frozenset(name for name, each in FIELDS.items() if each.units == _COUNT) - {"fico", "dpd"}


def field(name: str) -> NumericField:
    """A column that only the loaded book has takes any number."""
    return FIELDS.get(name) or NumericField(name.replace("_", " "))


def in_units_of(name: str, quantity: TaggedQuantity) -> tuple[str, float]:
    """The column that a quantity for a field goes to, and the factor that puts it in its units."""
    if name in ("annual_inc", "monthly_inc"):
        return "annual_inc", quantity.per_year or (12 if name == "monthly_inc" else 1)
    if name == "term":
        in_years = quantity.unit == "years" or (
            quantity.unit == "plain" and 0 < quantity.number <= 5
        )
        return name, 12 if in_years else 1
    if name == "int_rate" and quantity.per_year:
        return name, quantity.per_year
    if name == "int_rate" and quantity.unit == "plain" and 0 < quantity.number < 1:
        return name, 100
    return name, 1 / 12 if name == "emp_length" and quantity.unit == "months" else 1
