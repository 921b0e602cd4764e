import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.errors import InputError
from core.loans.ingest.source.headings import column_for
from core.text.amounts import read_number


@pytest.mark.parametrize(
    ("heading", "name"),
    [
        ("Loan Amount ($)", "loan_amnt"),
        ("LOAN_AMT", "loan_amnt"),
        ("SanctionedAmount (₹ lakh)", "loan_amnt"),
        ("Interest Rate % p.a.", "int_rate"),
        ("loan_int_rate", "int_rate"),
        ("Tenure (in months)", "term"),
        ("person_home_ownership", "home_ownership"),
        ("Debt-To-Income Ratio", "dti"),
        ("Monthly Income", "annual_inc"),
        ("Disbursal Dt", "issue_d"),
        ("CIBIL Score", "fico"),
        ("not.fully.paid", "default_flag"),
        ("Amount (outstanding)", "outstanding"),
        ("Monthly interest rate", None),
        ("last_fico_range_low", None),
        ("hardship_loan_status", None),
        ("Marital Status", None),
        ("BankState", None),
        ("cb_person_default_on_file", None),
    ],
)
def test_headings(heading, name):
    assert column_for(heading) == name


@pytest.mark.parametrize(
    ("text", "decimal", "number"),
    [
        ("$1,234.50", ".", 1234.5),
        ("Rs. 12,34,567/-", ".", 1234567),
        ("1.234,5 €", ",", 1234.5),
        ("1\u202f234,5", ",", 1234.5),
        ("1'234", ".", 1234),
        ("(250)", ".", -250),
        ("1.5E+04", ".", 15000),
        ("2.5 lakh", ".", 250000),
        ("１２", ".", 12),
        ("12,5", ".", None),
        ("1.2.3", ".", None),
        ("about 5", ".", None),
        ("inf", ".", None),
        ("1e99", ".", None),
    ],
)
def test_numbers(text, decimal, number):
    assert read_number(text, decimal) == number


@given(st.text("0123456789.,' -+()e%$k", max_size=12), st.sampled_from(".,"))
def test_any_text_is_a_finite_number_or_none(text, decimal):
    number = read_number(text, decimal)
    assert number is None or abs(number) <= 1e15


@pytest.mark.parametrize(
    ("heading", "cells", "name", "values"),
    [
        ("rate", ["13.5%", "0.9%"], "int_rate", [13.5, 0.9]),
        ("rate", ["0.135", "0.07"], "int_rate", [13.5, 7]),
        ("rate", ["13.5%", "0.135"], "int_rate", [13.5, 13.5]),
        ("rate", ["13,125", "7,250"], "int_rate", [13.125, 7.25]),
        ("rate (bps)", ["1350"], "int_rate", [13.5]),
        ("dti", ["0.35", "0.2", "1.1"], "dti", [35, 20, 110]),
        ("dti", ["0.4", "12", "25", "31"], "dti", [0.4, 12, 25, 31]),
        ("term", [" 36 months", "5 years", "24"], "term", [36, 60, 24]),
        ("term_years", ["3", "5"], "term", [36, 60]),
        ("emp_length", ["< 1 year", "10+ years", "n/a", "23"], "emp_length", [0, 10, None, 10]),
        ("Monthly income", ["5,000"], "annual_inc", [60000]),
        ("amount", ["15,000", "900"], "loan_amnt", [15000, 900]),
        ("amount", ["15.000", "1.250,50"], "loan_amnt", [15000, 1250.5]),
        ("FICO range", ["735-739"], "fico", [735]),
        (
            "state",
            ["KL", "kerala", "Kerala", "KERALA", "Kerala"],
            "state",
            ["Kerala"] * 5,
        ),
        ("housing", ["rented", "RENT", "RENT"], "home_ownership", ["RENT"] * 3),
        ("purpose", ["gold_loan", "Gold Loan", "Gold Loan"], "purpose", ["Gold Loan"] * 3),
        ("grade", ["A+", "A", "A-"], "grade", ["A+", "A", "A-"]),
        ("Amount (lakh)", ["5 lakh", "2.5", "1 crore"], "loan_amnt", [5e5, 2.5e5, 1e7]),
        ("Monthly income (lakh)", ["1 lakh", "2", "6 LPA"], "annual_inc", [12e5, 24e5, 6e5]),
        ("amount", ["1.5 Cr", "20 lakh"], "loan_amnt", [1.5e7, 2e6]),
        ("POS", ["9,000.00 Dr", "5,000.00 Cr", "12.00 Cr"], "outstanding", [9000, -5000, -12]),
        ("Recoveries", ["5,000.00 Cr", "12.00 Cr"], "recoveries", [5000, 12]),
        ("POS", ["-900", "-50", "0"], "outstanding", [900, 50, 0]),
        ("Overdue", ["-", "Nil", "1,200"], "overdue", [0, 0, 1200]),
        ("DPD", ["", "045", "-3 days"], "dpd", [0, 45, 0]),
        ("DPD", ["", "0", "45"], "dpd", [None, 0, 45]),
        ("CIBIL", ["NH", "000-1", "3", "750", ""], "ntc", [1, 1, 1, 0, 0]),
        ("Maturity date", ["15-Dec-41"], "maturity_d", ["2041-12-15"]),
        ("Loan No", ["00123", "124.0"], "loan_id", ["00123", "124"]),
        ("grade", ["b3", "C1"], "grade", ["B", "C"]),
        ("vintage", ["2011", "2012"], "year", [2011, 2012]),
    ],
)
def test_columns(column, heading, cells, name, values):
    assert column(heading, cells, name) == values


@pytest.mark.parametrize(
    ("cells", "dates"),
    [
        (["Dec-2015", "Dec-15", "15-Dec", "9-Jan"], ["2015-12-01"] * 3 + ["2009-01-01"]),
        (["Dec-98", "1 Dez 2015", "Dec 3, 2015"], ["1998-12-01", "2015-12-01", "2015-12-03"]),
        (["15DEC2015", "15-Dec-14"], ["2015-12-15", "2014-12-15"]),
        (
            ["2015-12-31T23:00:00Z", "201512", "20151203"],
            ["2015-12-31", "2015-12-01", "2015-12-03"],
        ),
        (["01/02/2015", "25/02/2015"], ["2015-02-01", "2015-02-25"]),
        (["1/2/15 0:00", "2/25/15 0:00"], ["2015-01-02", "2015-02-25"]),
        (["01.02.2015", "12/2015"], ["2015-02-01", "2015-12-01"]),
        ([f"{m}/1/2015" for m in range(1, 8)], [f"2015-0{m}-01" for m in range(1, 8)]),
        (["42339", "42339.75", "0"], ["2015-12-01", "2015-12-01", None]),
        (["1448928000"], ["2015-12-01"]),
    ],
)
def test_dates(column, cells, dates):
    assert column("issue date", cells, "issue_d") == dates


@pytest.mark.parametrize(("year", "date"), [(2001, "2001-04-09"), (2011, "2011-04-10")])
def test_a_year_column_shows_where_days_count_from(read, year, date):
    loans = read(f"issue date,fiscal year,status\n15074,{year},Paid").loans
    assert f"{loans['issue_d'][0]:%Y-%m-%d}" == date


@pytest.mark.parametrize(
    ("heading", "cells", "name", "words", "mapping", "values"),
    [
        ("date", ["01/02/2015"], "issue_d", "01/02/2015", "date_order: mdy", ["2015-01-02"]),
        ("date", ["15074"], "issue_d", "counts days", "day_zero: 1960-01-01", ["2001-04-09"]),
        ("amount", ["15.000"], "loan_amnt", "15.000", 'decimal: ","', [15000]),
        ("term", ["3", "5"], "term", "months or in years", "scale: {term: 12}", [36, 60]),
        (
            "rate",
            ["0.5", "13"],
            "int_rate",
            "fractions or percents",
            "scale: {int_rate: 1}",
            [0.5, 13],
        ),
    ],
)
def test_the_ambiguous_is_refused_until_mapped(
    column, heading, cells, name, words, mapping, values
):
    with pytest.raises(InputError, match=words):
        column(heading, cells, name)
    assert column(heading, cells, name, mapping=mapping) == values


@pytest.mark.parametrize(
    ("heading", "cells", "words"),
    [
        ("rate", ["0.9", "0.85"], "fractions or percents"),
        ("date", ["15-Dec", "30-Dec"], "with no year"),
        ("date", ["13/02/2015", "02/13/2015"], "day or the month first"),
        ("amount", ["low", "high", "5", "6"], "“low” on line 2"),
    ],
)
def test_the_unreadable_is_refused(column, heading, cells, words):
    with pytest.raises(InputError, match=words):
        column(heading, cells, "unused")


def test_one_bad_cell_is_blanked_and_reported(read):
    imported = read("amount,status\n100,Paid\n#REF!,Paid\n300,Paid")
    assert imported.loans["loan_amnt"].sum() == 400
    assert "“#REF!” on line 3" in "\n".join(imported.lines)


def test_free_text_is_not_kept(read):
    rows = "".join(f"I need it for reason {n},Paid\n" for n in range(100))
    imported = read(f"purpose,loan_status\n{rows}")
    assert list(imported.loans) == ["status"]
    assert "free text" in "\n".join(imported.lines)


def test_currency_is_read_and_never_mixed(read):
    assert read("amount,status\n₹500,Paid").book.currency == "INR"
    assert read("amount,status\n500,Paid").book.currency is None
    with pytest.raises(InputError, match="EUR and USD"):
        read("amount,currency,status\n5,USD,Paid\n5,EUR,Paid")
