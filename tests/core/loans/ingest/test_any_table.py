"""Every column is kept and typed, but for what identifies a person and what someone wrote."""

import datetime as dt
import io

import numpy as np
import openpyxl
import pandas as pd
import pytest

from tests.core.loans.ingest.exports import csv

COUNT = 120
N = np.arange(COUNT)


def words(number):
    return "".join("bdgkmnprst"[int(digit)] + "a" for digit in f"{number:03}").title()


def test_a_table_that_is_not_of_loans_gets_types_and_no_roles(read):
    staff = {
        "EmployeeID": 1000 + N,
        "Name": [f"{words(n)} Rao" for n in N],
        "Age": 22 + N % 35,
        "Grade": N % 3,
        "Status": np.where(N % 4, "Active", "Cancelled"),
        "YearsAtCompany": N % 9,
        "Salary": [f"₹{20 + n},000" for n in N],
        "Bonus": [f"{n % 20}%" for n in N],
        "Joined": [f"{13 + n % 15}/03/2021" for n in N],
        "OverTime": np.where(N % 2, "Yes", "No"),
        "Dependents": np.where(N % 5, "1", "3+"),
        "Office PIN": 411_001 + N % 4,
        "Total": -(N % 2),
    }
    loaded = read(csv(pd.DataFrame(staff)))
    model = loaded.model
    assert (model.noun, model.rows, model.currency) == ("row", COUNT, "INR")
    assert {it.name: (it.type, it.unit) for it in model.columns} == {
        "employee_id": ("id", "none"),
        "age": ("number", "none"),
        "grade": ("number", "none"),
        "status": ("category", "none"),
        "years_at_company": ("number", "years"),
        "salary": ("number", "money"),
        "bonus": ("number", "percent"),
        "joined": ("date", "none"),
        "over_time": ("flag", "none"),
        "dependents": ("category", "none"),
        "office_pin": ("category", "none"),
        "total": ("number", "none"),
    }
    assert not any(it.role for it in model.columns)
    assert "years at company" in model.by_name["years_at_company"].words
    assert model.by_name["over_time"].yes == "Yes"
    assert loaded.loans["total"].sum() == -COUNT / 2
    assert model.dimension("month").values == ("2021-03",)


def test_years_can_be_headings(read):
    loaded = read("Country,2019,2020,2021\nIndia,1,2,3\nNepal,4,5,6\n")
    assert [it.heading for it in loaded.model.columns] == ["Country", "2019", "2020", "2021"]


def test_ids_are_kept_and_personal_columns_are_not(read):
    names = [f"{words(n)} {words(n + 7)}" for n in N]
    kept = {
        "Loan A/c No.": [f"{9_100_000_000 + n}" for n in N],
        "CIF": [f"C{n}" for n in N],
        "Branch Name": "Pune",
        "RM Name": np.where(N % 2, "Asha Rao", "Ravi Das"),
        "PAN Verified": np.where(N % 2, "Y", "N"),
        "Loan Amount": 1000,
    }
    dropped = {
        "Customer Name": names,
        "Father's Name": names,
        "Borrower": names,
        "Col 7": names,
        "Mobile No": 9_800_000_000 + N,
        "Alt": 9_700_000_000 + N,
        "KYC 1": [f"ABCPE{1000 + n}F" for n in N],
        "KYC 2": [f"2345 6789 {1000 + n}" for n in N],
        "DOB": "1990-01-01",
        "Address Line 1": "12 Hill Road",
        "Remarks": [f"Promised to pay on day {n}" for n in N],
    }
    loaded = read(csv(pd.DataFrame(kept | dropped)))
    assert {it.heading for it in loaded.model.columns} == set(kept)
    assert all(heading in loaded.report for heading in dropped)
    stored = b"".join(it.read_bytes() for it in loaded.book.path.rglob("*") if it.is_file())
    assert not any(it.encode() in stored for it in (names[0], "ABCPE", "Hill Road", "Promised"))


def test_bands_suit_the_books_own_spread(read):
    amounts = np.geomspace(20_000, 5_000_000, COUNT).round()
    book = pd.DataFrame({"Loan Amount (Rs)": amounts, "ROI": np.linspace(19, 36, COUNT)})
    model = read(csv(book)).model
    assert model.bands_of("loan_amnt").values == (
        "<50k",
        "50k-1.5L",
        "1.5L-3L",
        "3L-7.5L",
        "7.5L-20L",
        "20L+",
    )
    assert model.bands_of("int_rate").bands.edges[0] > 19


def test_rejected_applications_are_not_loans(read):
    rows = "1,Approved,Yes\n2,Approved,No\n3,Rejected,No\n"
    assert read(f"Loan Amount,Approval Status,Default\n{rows}").values("loan_amnt") == [1, 2]


def test_spellings_of_one_value_are_one_and_like_words_stay_apart(read):
    cells = [
        "Two-Wheeler,पाल,UP",
        "Two-Wheeler,पाली,MH",
        "TWO WHEELER,पाल,TN",
        "2W,पाल,Uttar Pradesh",
    ]
    model = read("Loan Product,Branch,State\n" + "\n".join(cells)).model
    assert model.by_name["product"].values == ("Two-Wheeler",)
    assert model.by_name["branch"].values == ("पाल", "पाली")
    assert model.by_name["state"].values == ("MH", "TN", "UP")
    assert model.by_name["state"].spellings["Tamil Nadu"] == "TN"


def test_special_codes_are_no_value_and_new_to_credit_is_a_band(read):
    loaded = read("Loan ID,DTI,CIBIL\n1,20,-1\n2,-1,0\n3,999,650\n4,9999,750\n5,,800\n")
    assert loaded.values("dti") == [20, None, None, None, None]
    assert loaded.model.by_name["dti"].codes == {"-1": 1, "999": 1, "9999": 1}
    assert loaded.values("ntc") == [1, 1, 0, 0, 0]
    assert loaded.model.bands_of("fico").values[-1] == "New to credit"


def test_subtotals_that_carry_a_status_are_not_loans(read):
    loaded = read(
        "Status,Branch,Loan ID,Loan Amount\nRepaid,Pune,L0,100\nRepaid,Pune,L1,200\n"
        "Repaid,Totals for Pune,,300\nTotals for Repaid,,,300\nGrand totals,,,300\n"
    )
    assert loaded.values("loan_amnt") == [100, 200]
    assert "own total agrees" in loaded.report


def test_a_unit_under_the_table_applies(read):
    loaded = read("Loan ID,Sanctioned Amount,Status\nL0,2.5,Repaid\n\nNote: amounts in Rs. lakhs\n")
    assert (loaded.values("loan_amnt"), loaded.model.currency) == ([250_000], "INR")


def test_a_flag_written_with_decimals(read):
    assert read("Loan Amount;BAD\n1;.00\n1;1.00").values("status") == ["Not Defaulted", "Default"]


def test_headings_over_groups_of_rows_are_a_column(read):
    text = "Loan No,POS,DPD\nBranch: Pune\nL1,5,0\nL2,6,0\nBranch: Kochi\nL3,7,0\n"
    assert read(text).values("branch") == ["Pune", "Pune", "Kochi"]


@pytest.fixture
def sheet():
    def sheet(rows, *merged):
        book = openpyxl.Workbook()
        for row in rows:
            book.active.append(row)
        for cells in merged:
            book.active.merge_cells(cells)
        book.save(out := io.BytesIO())
        return out.getvalue()

    return sheet


def test_a_cell_merged_down_is_in_each_of_its_rows(read, sheet):
    rows = [["Branch", "Loan Amount"], ["Pune", 1], [None, 2], [None, 3], ["Kochi", 4], [None, 5]]
    rows = [[], *([None, *row] for row in rows)]
    loaded = read(sheet(rows, "B3:B4", "B6:B7"))
    assert loaded.values("branch") == ["Pune", "Pune", None, "Kochi", "Kochi"]


def test_days_that_excel_swapped_with_months_are_put_back(read, sheet):
    cells = [*(dt.date(2023, day, 3) for day in (1, 5, 12)), "13/03/2023", "28/03/2023"]
    loaded = read(sheet([["Loan ID", "Disbursal Date"], *map(list, enumerate(cells))]))
    assert loaded.values("issue_d") == [f"2023-03-{day:02}" for day in (1, 5, 12, 13, 28)]
