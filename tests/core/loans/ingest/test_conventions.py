"""Lenders' conventions that would give a wrong figure if a file were taken at its word."""

import pytest

from core.errors import InputError
from core.loans.ingest.source.headings import column_for

IN_LAKHS = "{}\nAmount,EMI (Rs.),Status\n2.5,4500,Paid\n10,9000,Written Off\n"
DATED = "status,default_date\nRepaid,\nRepaid,2020-03-01\nLate,2021-05-01\nLate,\n"


def completed(drafts, answer):
    (draft,) = drafts.iterdir()
    return draft.read_text().replace('"?"', answer)


def saved_by_excel(days, first_credit="1985-01-01"):
    rows = [f"2023-{m:02}-{d:02},{first_credit},Paid" for m in range(1, 13) for d in days] * 5
    return "\n".join(["issue_d,earliest_cr_line,status", *rows])


def test_default_dates_decide_where_no_status_means_a_default(read):
    assert read(DATED).meanings == ["Fully Paid", "Default", "Default", "Late"]
    alone = read(DATED, mapping="columns: {default_d: null}")
    assert "Default" not in set(alone.meanings)


def test_a_status_for_defaults_in_any_file_outranks_the_dates(read):
    imported = read(DATED, "status,default_date\nCharged Off,2020-01-01\n")
    assert "Default" not in set(imported.meanings)
    assert "Check 2 loans with a default date" in " ".join(imported.lines)


def test_lakhs_in_a_title_apply_to_figures_that_bear_them_out(read):
    book = read(IN_LAKHS.format("(Amounts in Rs. Lakhs)"))
    assert (book.values("loan_amnt"), book.values("installment")) == ([2.5e5, 1e6], [4500, 9000])
    with pytest.raises(InputError, match="which columns"):
        read(IN_LAKHS.format("(Amounts in Rs. Lakhs)").replace("EMI (Rs.)", "EMI"))


def test_an_instalment_far_above_the_loan_is_not_in_the_titles_lakhs(read):
    book = read("(Rs. in lakhs)\nLoan No,POS,EMI\nL1,2.5,9500\nL2,4,14000\n")
    assert book.values("outstanding") == [250_000, 400_000]
    assert book.values("installment") == [9_500, 14_000]


@pytest.mark.parametrize("title", ["Book, $'000", "in millions"])
def test_a_unit_in_the_title_is_asked_about(read, drafts, title):
    with pytest.raises(InputError, match="which columns"):
        read(IN_LAKHS.format(title))
    loans = read(IN_LAKHS.format(title), mapping=completed(drafts, "100000")).loans
    assert list(loans["loan_amnt"]) == [250_000, 1_000_000]
    assert list(loans["installment"]) == [4500, 9000]


def test_a_unit_under_the_header_is_asked_about_and_a_sum_in_a_title_is_not(read):
    with pytest.raises(InputError, match="in thousands"):
        read("amount,grade,status\nin thousands,,\n25,A,Paid\n")
    assert read(IN_LAKHS.format("Loans above Rs. 2 lakh or $5,000")).loans["loan_amnt"][0] == 2.5


def test_a_row_of_units_is_not_a_loan(read):
    loaded = read("As On,Loan No,POS,ROI\n,,₹,%\n2026-06-30,L1,900,12\n")
    assert loaded.values("outstanding") == [900]


def test_years_that_excel_took_for_days_are_asked_about_and_restored(read, drafts):
    mangled = saved_by_excel([14, 15])
    with pytest.raises(InputError, match="day 14 to 15"):
        read(mangled)
    intact = "issue_d,status\n2016-03-01,Paid\n"
    loans = read(mangled, intact, mapping=completed(drafts, "true")).loans
    assert list(loans["issue_d"].astype(str).iloc[[0, -2, -1]]) == [
        "2014-01-01",
        "2015-12-01",
        "2016-03-01",
    ]
    assert {it.year for it in loans["earliest_cr_line"].dropna()} == {1985}
    assert {it.year for it in read(mangled, mapping="day_is_year: false").loans["issue_d"]} == {
        2023
    }


def test_one_day_of_the_month_needs_more_evidence_to_be_refused(read):
    assert "Check the year" in " ".join(read(saved_by_excel([15])).lines)
    assert "Check the year" not in " ".join(read(saved_by_excel(range(1, 29))).lines)
    with pytest.raises(InputError, match="Excel"):
        read(saved_by_excel([15], first_credit="2023-08-01"))


def test_years_in_a_date_column_are_not_counts_of_days(read):
    imported = read("amount,earliest_credit_line,status\n100,2001,Paid\n200,1996,Paid\n")
    assert "earliest_cr_line" not in imported.loans
    assert imported.values("earliest_credit_line") == [2001, 1996]


def test_an_income_far_below_the_loans_is_asked_about(read, drafts):
    book = "amount,{},status\n300000,6000,Paid\n"
    with pytest.raises(InputError, match="monthly or yearly"):
        read(book.format("income"))
    mapped = read(book.format("income"), mapping=completed(drafts, "12"))
    assert mapped.loans["annual_inc"][0] == 72_000
    assert read(book.format("annual income")).loans["annual_inc"][0] == 6000


def test_a_load_with_unknown_statuses_drafts_their_mapping(read, drafts):
    book = "amount,status\n1,Closed\n2,NPA\n3,Foreclosed\n4,Past Due (>120 days)\n"
    imported = read(book)
    assert imported.book.facts.unknown_statuses == ("Foreclosed",)
    assert "munshi load loans" in imported.lines[-1]
    assert read(book, mapping=completed(drafts, "Fully Paid")).meanings[2] == "Fully Paid"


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
    assert column("emp_length", ["123", "25"], "emp_length") == [None, 25]
