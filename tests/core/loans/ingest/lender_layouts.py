"""One invented book, exported in the manner of many Indian lenders' systems."""

from functools import cache

import numpy as np
import pandas as pd
from babel.numbers import format_decimal

from core.loans.ingest.sample import month_ends

MONEY = ["funded_amnt", "outstanding", "overdue", "demand", "collection", "provision"]
FACTS = [
    "borrower_id",
    "branch",
    "product",
    "channel",
    "fico",
    "issue_d",
    "funded_amnt",
    "int_rate",
]
MONTHLY = ["outstanding", "overdue", "dpd", "class", "status", "demand", "collection", "provision"]
LAYOUTS = {}


@cache
def truth():
    book = pd.concat(month_ends(400, 3), ignore_index=True)
    book = book.astype(dict.fromkeys(book.select_dtypes("category"), object))
    book["borrower_id"] = "C" + book["loan_id"].str[-5:]
    book["live"] = book["status"] == "Active"
    book["npa"] = book["live"] & book["default_d"].notna()
    days = book["dpd"]
    worse = [book["npa"] & (days > 365), book["npa"], days > 60, days > 30, days > 0]
    book["class"] = np.select(worse, [5, 4, 3, 2, 1], 0)
    return book


def layout(write):
    LAYOUTS[write.__name__] = write
    return write


def styled(headings, *, columns=None, classes=None, statuses=None, dates=None, money=None):
    """The truth with its cells as a system writes them, and a function that heads a part of it."""
    book = truth().copy()
    book["end"] = book["as_of"]
    classes = (classes or "Standard|SMA-0|SMA-1|SMA-2|Sub-Standard|Doubtful").split("|")
    book["class"] = book["class"].map(dict(enumerate(classes)))
    if statuses:
        names = dict(zip(("Active", "Closed", "Written Off"), statuses.split("|"), strict=True))
        book["status"] = book["status"].map(names)
    for name in book.select_dtypes("datetime").columns.drop("end") if dates else ():
        book[name] = book[name].dt.strftime(dates)
    for name in MONEY if money else ():
        book[name] = book[name].map(money)
    columns = columns or ["loan_id", *FACTS, *MONTHLY]
    names = dict(zip(columns, headings.split("|"), strict=True))
    return book, lambda rows, only=columns: rows[list(only)].rename(columns=names)


def grouped(amount):
    return format_decimal(amount, "#,##,##0.00", locale="en_IN")


def under_titles(path, frame, titles, foot="", **options):
    path.write_text("\n".join([*titles, frame.to_csv(index=False, **options) + foot]))


@layout
def a_workbook_a_month_in_lakhs(folder):
    book, headed = styled(
        "Agreement No|UCIC|Br Name|Scheme|Sourcing|CIBIL|Disb Dt|Disb Amt|IRR %|Prin O/s|Total OD"
        "|DPD|IRAC|Status|Billing|Receipts|Provn Held",
        classes="STD|SMA0|SMA1|SMA2|SUB|DBT1",
        statuses="LIVE|CLOSED|W-OFF",
        money=lambda it: it / 1e5,
    )
    for end, month in book.groupby("end"):
        rows = headed(month)
        total = rows.select_dtypes(float).sum().drop(["CIBIL", "IRR %"])
        rows.loc[len(book)] = {"Agreement No": "Grand Total", **total}
        with pd.ExcelWriter(folder / f"Portfolio MIS {end:%b%y}.xlsx") as file:
            summary = rows.groupby("Br Name")[["Prin O/s", "Total OD"]].sum()
            summary.to_excel(file, sheet_name="Summary")
            rows.to_excel(file, sheet_name="Loan Dump", startrow=4, index=False)
            titles = ["Tamarind Finance Ltd", f"Position as on {end:%d-%b-%Y}", "(Rs. in Lakhs)"]
            for row, title in enumerate(titles):
                file.sheets["Loan Dump"].write(row, 0, title)


@layout
def thousands_in_a_title(folder):
    book, headed = styled(
        "Loan No|CIF|Branch|Product|Channel|CIBIL|Disbmnt Date|Disbmnt Amt|ROI|Gross Outstanding"
        "|Arrears|Days Outstanding|IRAC|Status|Demand|Collection|Provision",
        money=lambda it: it / 1e3,
    )
    for end, month in book.groupby("end"):
        titles = [f"Advances as at {end:%d %B %Y}", "All amounts in Rs. '000"]
        under_titles(folder / f"advances-{end.month}.csv", headed(month), titles)


@layout
def a_sheet_a_month_and_a_master(folder):
    book, headed = styled(
        "LAN|Cust ID|Location|Product Line|Sourced Via|Bureau Scr|Booking Date|Amount Financed"
        "|Rate (% p.a.)|Closing Principal|Arrears|Ageing Days|Asset Cat|A/c Status|Dues Raised"
        "|Amount Received|ECL",
        statuses="Running|Matured|Written-off",
    )
    with pd.ExcelWriter(folder / "Book.xlsx") as file:
        master = book.drop_duplicates("loan_id")
        headed(master, ["loan_id", *FACTS]).to_excel(file, sheet_name="Master", index=False)
        for end, month in book.groupby("end"):
            rows = headed(month, ["loan_id", *MONTHLY])
            rows.to_excel(file, sheet_name=f"{end:%b'%y}", index=False)


@layout
def a_warehouse_extract(folder):
    book, headed = styled(
        "loan_acct_id|cust_key|branch_nm|prod_cd|src_chnl|bureau_score|disb_dt|disb_amt|roi_pct"
        "|pos_amt|od_amt|dpd_cnt|asset_cls|acct_sts|demand_amt|coll_amt|prov_amt|month_key",
        columns=["loan_id", *FACTS, *MONTHLY, "month"],
        statuses="A|C|W",
        dates="%Y%m%d",
    )
    book["month"] = book["end"].dt.strftime("%Y%m")
    headed(book.drop_duplicates("loan_id"), ["loan_id", *FACTS]).to_csv(folder / "dim_loan.csv")
    monthly = headed(book, ["month", "loan_id", *MONTHLY])
    monthly.to_csv(folder / "fact_loan_month.csv", index=False)
    (folder / "README.txt").write_text("Extract of the loan mart.\nAmounts are in rupees.\n")
    fields = pd.DataFrame({"Column": monthly.columns, "Type": "text", "Meaning": "as it says"})
    fields.to_csv(folder / "data_dictionary.csv", index=False)


@layout
def a_core_banking_spool(folder):
    book, headed = styled(
        "FORACID|CIF_ID|SOL_DESC|SCHM_DESC|SRC_CHNL|CIBIL_SCR|ACCT_OPN_DATE|DIS_AMT|INT_RT"
        "|CLR_BAL_AMT|ODAMT|DPD_CNTR|SUB_CLASSIFICATION|ACCT_STATUS|DMD_AMT|COLL_AMT|PROVN_AMT",
        classes="STD|STD|STD|STD|SS|DB1",
        statuses="OPEN|CLOSED|CHARGED OFF",
        dates="%d-%b-%y",
    )
    book["outstanding"] *= -1
    book["loan_id"] = "00" + book["loan_id"].str[2:]
    for end, month in book.groupby("end"):
        run = end + pd.Timedelta(days=2)
        titles = ["TAMARIND CO-OP BANK LTD", f"RUN DATE: {run:%d-%m-%Y}  AS ON: {end:%d-%m-%Y}"]
        foot = f"TOTAL RECORDS: {len(month)}\n*** END OF REPORT ***\n"
        under_titles(folder / f"LNBAL_{run:%d%m%Y}.txt", headed(month), titles, foot, sep="|")


@layout
def a_column_for_each_month(folder):
    book, headed = styled(
        "Contract No|Party Code|Branch|Product|Channel|CRIF Score|Date of Disbursal|Disbursed (₹)"
        "|ROI|POS|Overdue|DPD|Class|Status|Demand|Collection|Provision",
        dates="%d/%m/%Y",
    )
    rows = headed(book.drop_duplicates("loan_id"), ["loan_id", *FACTS]).set_index("Contract No")
    for end, month in book.groupby("end"):
        figures = headed(month, ["loan_id", *MONTHLY]).set_index("Contract No")
        rows = rows.join(figures.add_suffix(f"_{end:%b%y}"))
    rows.to_csv(folder / "tracker.csv")


@layout
def months_over_their_columns(folder):
    book, headed = styled(
        "Loan A/c No|CIF|Branch|Product|Channel|CIBIL|Disb Date|Disb Amt|ROI|POS|Overdue|DPD|IRAC"
        "|Status|Demand|Collection|Provision",
    )
    rows = headed(book.drop_duplicates("loan_id"), ["loan_id", *FACTS]).set_index("Loan A/c No")
    for end, month in book.groupby("end"):
        figures = headed(month, ["loan_id", *MONTHLY]).set_index("Loan A/c No")
        rows = rows.join(figures.add_suffix(f"@{end:%F}"))
    rows = rows.reset_index()
    with pd.ExcelWriter(folder / "tracker.xlsx") as file:
        rows.to_excel(file, sheet_name="Data", startrow=2, header=False, index=False)
        sheet = file.sheets["Data"]
        for place, (name, _, end) in enumerate(it.partition("@") for it in rows):
            sheet.write(1, place, name)
            if name == "POS":
                sheet.write(0, place, f"{pd.Timestamp(end):%b-%y}")


@layout
def running_loans_and_registers(folder):
    columns = ["loan_id", *FACTS, *MONTHLY, "closure_d", "charged_off_amnt", "recoveries", "as_of"]
    book, headed = styled(
        "Loan No|Client ID|Branch|Product|Channel|CB Score|Disbursed On|Loan Disbursed|Interest %"
        "|OLB|Arrear Amt|PAR Days|NPA Status|Status|Demand|Collected|Provision|Write Off Date"
        "|Write Off Amount|Recovered|Month",
        columns=columns,
        classes="Regular|Regular|Regular|Regular|NPA|NPA",
        dates="%d.%m.%Y",
        money=grouped,
    )
    balances = ["loan_id", *FACTS, "outstanding", "overdue", "dpd", "class", "provision"]
    for end, month in book[book["live"]].groupby("end"):
        headed(month, balances).to_csv(folder / f"Live loans {end:%B %Y}.csv", index=False)
    billed = book[truth()["demand"] + truth()["collection"] > 0]
    flows = headed(billed, ["loan_id", "as_of", "demand", "collection"])
    flows.to_csv(folder / "DCB.csv", index=False)
    lost = book[book["status"] == "Written Off"].drop_duplicates("loan_id")
    register = headed(lost, ["loan_id", "closure_d", "charged_off_amnt", "recoveries"])
    register.to_csv(folder / "Write-off register.csv", index=False)


@layout
def a_master_that_says_how_loans_ended(folder):
    ending = ["status", "closure_d", "charged_off_amnt"]
    book, headed = styled(
        "Loan ID|Customer ID|Branch|Product|Channel|CIBIL|Disbursal Date|Disbursed Amount|ROI|POS"
        "|Overdue|DPD|IRAC|Status|Demand|Collection|Provision|Closed On|Loss Booked|As On",
        columns=["loan_id", *FACTS, *MONTHLY, *ending[1:], "as_of"],
    )
    master = book.drop_duplicates("loan_id", keep="last")
    headed(master, ["loan_id", *FACTS, *ending]).to_csv(folder / "loans.csv", index=False)
    running = headed(book[book["live"]], ["as_of", "loan_id", *MONTHLY])
    running.to_csv(folder / "positions.csv.gz", index=False)


@layout
def folders_by_month_with_a_branch_list(folder):
    book, headed = styled(
        "Account #|Borrower Ref|Branch Code|Loan Type|Lead Source|Credit Score|Funded On"
        "|Funded Amount|APR|Principal Balance|Past Due Amount|Days Past Due|Regulatory Class"
        "|Lifecycle|Billed|Collected|Impairment",
        statuses="Active - Regular|Closed - Normal|Closed - Write Off",
        dates="%m/%d/%Y",
        money=lambda it: f"₹ {grouped(it)}" if it else "-",
    )
    branches = book[["branch", "state", "region"]].drop_duplicates().reset_index(drop=True)
    book["branch"] = book["branch"].map({it: f"B{n:03}" for n, it in branches["branch"].items()})
    book["int_rate"] = book["int_rate"].map("{:.2f}%".format)
    book["fico"] = book["fico"].astype(object).fillna("NTC")
    branches.index = [f"B{n:03}" for n in branches.index]
    branches.columns = ["Branch Name", "State", "Zone"]
    branches.to_csv(folder / "branches.csv", index_label="Branch Code")
    for end, month in book.groupby("end"):
        (folder / f"{end:%Y-%m}").mkdir()
        headed(month).to_csv(folder / f"{end:%Y-%m}" / "loan_tape.csv", index=False, sep=";")


@layout
def headings_that_change_with_the_system(folder):
    book, old = styled(
        "Loan No|Customer ID|Branch|Product|Channel|CIBIL|Disb Date|Disb Amt|ROI|POS|Overdue|DPD"
        "|Asset Class|Status|Demand|Collection|Provision",
        dates="%d-%m-%Y",
    )
    _, new = styled(
        "LAN|UCIC|BRANCH NAME|PRODUCT NAME|SOURCING CHANNEL|BUREAU SCORE|DISBURSAL DATE"
        "|DISBURSED AMOUNT|INTEREST RATE|PRINCIPAL OUTSTANDING (Rs Lakh)|TOTAL OVERDUE"
        "|DAYS PAST DUE|IRAC STATUS|LOAN STATUS|BILLING|RECEIPTS|ECL PROVISION"
    )
    for end, month in book.groupby("end"):
        rows = old(month)
        if end == book["end"].max():
            shouted = {name: month[name].str.upper() + " " for name in ("branch", "status")}
            rows = new(month.assign(outstanding=month["outstanding"] / 1e5, **shouted))
        titles = [f"Loan book for the month of {end:%B %Y}", ""]
        under_titles(folder / f"export ({end.month}).csv", rows, titles)


@layout
def balances_kept_on_written_off_loans(folder):
    book, headed = styled(
        "Agmt No|Hirer Code|Hub|Asset Product|Business Source|CIBIL|Agreement Date|Finance Amt"
        "|Cust IRR|SOH|EMI Arrears|OD Days|NPA Class|Contract Status|Month Billing"
        "|Month Collection|Prov Amt|Report Month|Total Collection|EMI",
        columns=["loan_id", *FACTS, *MONTHLY, "month", "paid", "installment"],
        classes="0-Standard|1-SMA 0|2-SMA 1|3-SMA 2|4-Sub Standard|5-Doubtful 1",
        statuses="Live|Closed (Matured)|WO",
        dates="%d-%b-%Y",
    )
    book["month"], book["paid"] = book["end"].dt.strftime("%b-%y"), 14 * book["installment"]
    book["outstanding"] += book["charged_off_amnt"]
    book["dpd"] = book["dpd"].where(book["status"] != "WO", 600).replace(0, np.nan)
    book.loc[book["npa"] & (book["dpd"] > 200), "status"] = "Repossessed"
    headed(book).to_csv(folder / "contracts.csv", index=False)


@layout
def a_file_for_each_branch_and_month(folder):
    book, headed = styled(
        "खाता संख्या|Member No|शाखा|योजना|Source|CIBIL|Date of Advance|Amount Advanced|Int. Rate"
        "|Balance O/s|Irregular Amount|Days Irregular|Health Code|Status|Demand|Recovery for Month"
        "|Provision",
        classes="Standard|SMA-0|SMA-1|SMA-2|NPA - Substandard|NPA - Doubtful I",
        dates="%d/%m/%y",
        money=lambda it: f"{grouped(it)} Dr" if it else "0.00",
    )
    for (end, region), month in book.groupby(["end", book["region"].isin(["West", "East"])]):
        rows = headed(month).assign(**{"Customer Name": "Asha Rao", "Mobile": "9876543210"})
        rows.insert(0, "Sr No", range(1, len(rows) + 1))
        rows.to_csv(
            folder / f"zone{region + 1}_{end:%d%b%Y}.csv", index=False, encoding="utf-8-sig"
        )


@layout
def ids_that_excel_made_numbers(folder):
    book, headed = styled(
        "Loan Account Number|Customer Number|Branch|Product|Channel|CIBIL Score|Disbursement Date"
        "|Disbursement Amount (Rs. Cr)|ROI|POS (Rs. Cr)|Overdue (Rs. Cr)|DPD|Asset Class|Status"
        "|Demand (Rs. Cr)|Collection (Rs. Cr)|Provision (Rs. Cr)",
        statuses="Active|Foreclosed|Technical Write-off",
        money=lambda it: it / 1e7,
    )
    book["loan_id"], book["int_rate"] = book["loan_id"].str[2:], book["int_rate"] / 100
    master = headed(book.drop_duplicates("loan_id"), ["loan_id", *FACTS])
    master.astype({"Loan Account Number": int}).to_excel(folder / "master.xlsx", index=False)
    for end, month in book.groupby("end"):
        rows = headed(month, ["loan_id", *MONTHLY])
        rows.to_csv(folder / f"pos_{end:%Y_%m}.csv", index=False, float_format="%.7f")
