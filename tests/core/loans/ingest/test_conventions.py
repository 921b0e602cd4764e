"""Lenders' conventions that would give a wrong figure if a file were taken at its word."""

import pytest

from core.errors import InputError
from core.loans.ingest.source.headings import column_for

IN_LAKHS = "{}\nAmount,EMI (Rs.),Status\n2.5,4500,Paid\n10,9000,Written Off\n"
DATED = "status,default_date\nRepaid,\nRepaid,2020-03-01\nLate,2021-05-01\nLate,\n"


def completed(tmp_path, answer):
    (draft,) = (tmp_path / "drafts").iterdir()
    return draft.read_text().replace('"?"', answer)


def saved_by_excel(days, first_credit="1985-01-01"):
    rows = [f"2023-{m:02}-{d:02},{first_credit},Paid" for m in range(1, 13) for d in days] * 5
    return "\n".join(["issue_d,earliest_cr_line,status", *rows])


def test_default_dates_decide_where_no_status_means_a_default(read):
    assert list(read(DATED).loans["loan_status"]) == ["Fully Paid", "Default", "Default", "Late"]
    alone = read(DATED, mapping="columns: {default_d: null}")
    assert "Default" not in set(alone.loans["loan_status"])


def test_a_status_for_defaults_in_any_file_outranks_the_dates(read):
    imported = read(DATED, "status,default_date\nCharged Off,2020-01-01\n")
    assert "Default" not in set(imported.loans["loan_status"])
    assert "Check 2 loans with a default date" in " ".join(imported.lines)


@pytest.mark.parametrize(
    "title", ["(Amounts in Rs. Lakhs)", "₹ crore", "Book, $'000", "in millions"]
)
def test_a_unit_in_the_title_is_asked_about(read, tmp_path, title):
    with pytest.raises(InputError, match="which columns"):
        read(IN_LAKHS.format(title))
    loans = read(IN_LAKHS.format(title), mapping=completed(tmp_path, "100000")).loans
    assert list(loans["loan_amnt"]) == [250_000, 1_000_000]
    assert list(loans["installment"]) == [4500, 9000]


def test_a_unit_under_the_header_is_asked_about_and_a_sum_in_a_title_is_not(read):
    with pytest.raises(InputError, match="in thousands"):
        read("amount,grade,status\nin thousands,,\n25,A,Paid\n")
    assert read(IN_LAKHS.format("Loans above Rs. 2 lakh or $5,000")).loans["loan_amnt"][0] == 2.5


def test_years_that_excel_took_for_days_are_asked_about_and_restored(read, tmp_path):
    mangled = saved_by_excel([14, 15])
    with pytest.raises(InputError, match="day 14 to 15"):
        read(mangled)
    intact = "issue_d,status\n2016-03-01,Paid\n"
    loans = read(mangled, intact, mapping=completed(tmp_path, "true")).loans
    assert list(loans["issue_d"].astype(str).iloc[[0, -2, -1]]) == [
        "2014-01-01",
        "2015-12-01",
        "2016-03-01",
    ]
    assert set(loans["earliest_cr_line"].dropna().dt.year) == {1985}
    assert set(read(mangled, mapping="day_is_year: false").loans["issue_d"].dt.year) == {2023}


def test_one_day_of_the_month_needs_more_evidence_to_be_refused(read):
    assert "Check the year" in " ".join(read(saved_by_excel([15])).lines)
    assert "Check the year" not in " ".join(read(saved_by_excel(range(1, 29))).lines)
    with pytest.raises(InputError, match="Excel"):
        read(saved_by_excel([15], first_credit="2023-08-01"))


def test_years_in_a_date_column_are_not_counts_of_days(read):
    imported = read("amount,earliest_credit_line,status\n100,2001,Paid\n200,1996,Paid\n")
    assert "earliest_cr_line" not in imported.loans
    assert "holds years" in " ".join(imported.lines)


def test_an_income_far_below_the_loans_is_asked_about(read, tmp_path):
    book = "amount,{},status\n300000,6000,Paid\n"
    with pytest.raises(InputError, match="monthly or yearly"):
        read(book.format("income"))
    mapped = read(book.format("income"), mapping=completed(tmp_path, "12"))
    assert mapped.loans["annual_inc"][0] == 72_000
    assert read(book.format("annual income")).loans["annual_inc"][0] == 6000


def test_a_load_with_unknown_statuses_drafts_their_mapping(read, tmp_path):
    book = "amount,status\n1,Closed\n2,NPA\n3,Foreclosed\n4,Past Due (>120 days)\n"
    imported = read(book)
    assert imported.provenance.unknown_statuses == ("Foreclosed",)
    assert "munshi load loans" in imported.lines[-1]
    assert (
        read(book, mapping=completed(tmp_path, "Fully Paid")).loans["loan_status"][2]
        == "Fully Paid"
    )


@pytest.mark.parametrize(
    ("heading", "name"),
    [
        ("loan_percent_income", None),
        ("Interest rate (percent)", "int_rate"),
        ("Laufzeit (Monate)", "term"),
        ("Bonitätsklasse", "grade"),
    ],
)
def test_a_unit_is_set_aside_only_where_it_fits_the_column(heading, name):
    assert column_for(heading) == name


def test_an_impossible_career_is_blank(column):
    assert column("emp_length", ["123", "25"], "emp_length") == [None, 10]
