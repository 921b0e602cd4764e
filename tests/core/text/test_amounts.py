import pytest

from core.credit.application.reader import ApplicationReader
from core.routing.router import Router
from core.schedules.alerts import read_alert
from core.text.amounts import Amount, find_amounts, parse_amount, read_number

AMOUNTS = {
    "5 lakhs": 500_000,
    "1.1 lakh": 110_000,
    "5L": 500_000,
    "2 crores": 20_000_000,
    "Rs. 5,00,000/-": 500_000,
    "Rs.5 lacs": 500_000,
    "1.5m": 1_500_000,
    "80 grand": 80_000,
    "12 LPA": 1_200_000,
    "₹५,००,०००": 500_000,
    "२.५ lakh": 250_000,
    "50,000 rupees": 50_000,
    "US$ 12k": 12_000,
}


@pytest.mark.parametrize(("typed", "value"), AMOUNTS.items())
def test_an_amount_reads_the_same_everywhere(typed, value):
    assert read_number(typed) == value
    [found] = find_amounts(f"incomes over {typed}, by grade")
    assert (found.amount.value, found.end - found.start) == (value, len(typed))
    assert ApplicationReader().read({"annual_inc": typed}).given == {"annual_inc": value}
    assert read_alert(f"tell me when average income goes above {typed}").number == value
    asked = Router().read(f"will a grade B loan of 9000 default with income {typed}").query
    assert asked.features["annual_inc"] == value


def test_an_amount_keeps_its_units():
    assert parse_amount("INR 12 LPA") == Amount(1_200_000, "INR", 100_000, yearly=True)
    assert parse_amount("13.5 per cent") == Amount(13.5, percent=True)
    assert parse_amount("(1.234,50 €)", ",") == Amount(-1234.5, "EUR")


@pytest.mark.parametrize("typed", ["", "lakh", "1,5", "5 loans", "$5 rupees", "1e99", "9" * 70])
def test_what_is_not_one_amount_is_not_read(typed):
    assert parse_amount(typed) is None


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("5 loans, 3 months, 2 critical", {"5": 5, "3": 3, "2": 2}),
        ("36m at $36m", {"36": 36, "$36m": 36e6}),
        ("5 years $15,000", {"5": 5, "$15,000": 15_000}),
        ("borrowers 10-20k, growth -5%", {"10": 10, "20k": 20_000, "-5%": -5}),
        ("Rs 1 crore 20 lakh", {"Rs 1 crore 20 lakh": 12e6}),
        ("loan 5 lakh 50k income", {"5 lakh": 5e5, "50k": 5e4}),
        ("PAR30 in B2", {}),
    ],
)
def test_amounts_in_running_text(text, expected):
    assert {text[start:end]: amount.value for start, end, amount in find_amounts(text)} == expected


@pytest.mark.parametrize("features", [{"loan_amnt": "12 LPA"}, {"dti": "5k"}, {"term": "$36"}])
def test_an_application_refuses_a_unit_of_another_field(features):
    assert ApplicationReader().read(features).problems.keys() == features.keys()
