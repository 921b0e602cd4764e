"""The headings and cells of Indian lenders' systems, and the real panels with a mapping."""

import zipfile

import numpy as np
import pandas as pd
import pytest

ROLES = ("loan_id", "issue_d", "funded_amnt", "outstanding", "overdue", "dpd", "asset_class")
HEADERS = [
    "AGREEMENTNO,DISBURSALDATE,AMTFIN_DISBURSED,PRIN_OS,TOT_OD_AMT,MAX_DPD,NPA_STAGEID",
    "LAN,Disb Dt,Disb Amt (₹),Principal O/s (₹),O/D Amount,OD Days,IRAC Status",
    "Loan A/c No.,Date of Disbursal,Disbursed,Bal. O/s,Arrears,Days in Arrears,Asset Category",
    "FORACID,ACCT_OPN_DATE,DIS_AMT,CLR_BAL_AMT,OVERDUE_AMT,DPD_CNTR,MAIN_CLASSIFICATION",
    "Contract #,Disbursed On,Loan Disbursed,Closing POS (Rs.),Total Overdue,DPD (EOM),Quality",
    "Deal Ref,First Disb. Date,Total Disbursed,Own Book AUM,Overdues,No. of Days Overdue,RBI Class",
]
ROWS = (
    'A1,15-Jan-25,"2,00,000","1,50,000.50",-,0,STD\n'
    'A2,20-Feb-25,"3,00,000","2,00,000.00","18,000",45,SMA 1\n'
    'A3,25-Mar-24,"1,00,000","90,000.00","50,000",400,DB-1\n'
)


@pytest.mark.parametrize("header", HEADERS)
def test_a_usual_export_needs_no_mapping(read, header):
    loaded = read(f"Portfolio as on 30.06.2026\n{header}\n{ROWS}")
    found = {it.heading: it.role for it in loaded.model.columns}
    assert tuple(found[heading] for heading in header.split(",")) == ROLES
    assert loaded.values("outstanding") == [150_000.5, 200_000, 90_000]
    assert loaded.values("overdue") == [0, 18_000, 50_000]
    assert loaded.values("npa") == [0, 0, 1]
    assert (loaded.model.currency, str(loaded.model.latest)) == ("INR", "2026-06-30")


def test_figures_of_another_time_or_part_take_no_role(read):
    others = "Opening POS,Prev DPD,Interest Outstanding,Peak DPD,Provision %"
    model = read(
        f"Loan No,{others},POS,Principal Overdue,Interest Overdue\nL1,9,3,1,9,1,8,2,1\n"
    ).model
    assert not any(it.role for it in model.columns if it.heading in others.split(","))
    assert (model.by_name["outstanding"].heading, model.by_name["overdue"].high) == ("POS", 3)


def test_an_amount_financed_is_the_disbursement_beside_a_sanction(read):
    loaded = read("Loan No,POS,Amt Financed,Sanction Amt\nL1,70,80,100\n")
    assert (loaded.values("loan_amnt"), loaded.values("funded_amnt")) == ([100], [80])


def test_a_doubt_about_a_fact_does_not_stop_a_live_book_and_is_not_guessed(read):
    loaded = read("Loan No,POS,Interest Rate,Effective Rate\nL1,70,12,13\n")
    assert not loaded.model.has("int_rate") and "Not decided: int_rate" in loaded.report
    assert (loaded.values("interest_rate"), loaded.values("effective_rate")) == ([12], [13])


def test_a_loss_asset_is_on_the_book_and_a_write_off_is_not(read):
    statuses = ["Standard", "Sub-Standard", "Loss", "Written Off", "Closed"]
    loaded = read(
        "Loan No,POS,Status\n" + "\n".join(f"L{n},9,{it}" for n, it in enumerate(statuses))
    )
    assert (loaded.values("live"), loaded.values("npa")) == ([1, 1, 1, 0, 0], [0, 1, 1, 0, 0])


def test_buckets_stand_in_for_days_that_the_file_lacks(read):
    loaded = read("Loan No,POS,DPD\nL1,9,Current\nL2,9,1-30\nL3,9,31-60\nL4,9,90+\n")
    assert loaded.values("dpd_bucket") == ["0", "1-30", "31-60", "91-180"]
    assert loaded.model.by_name["dpd"].internal


FANNIE_MAE = """
headers:
  Performance_*: {1: Loan ID, 2: Reporting Period, 5: Current UPB, 11: Months Behind, 13: Status}
  Acquisition_*: {1: Loan ID, 2: Channel, 5: Loan Amount, 7: Origination Date, 13: FICO, 19: State}
values: {months_behind: {-2: ""}}
statuses: {"": Current, 1: Fully Paid, 3: Charged Off, 6: Fully Paid, 9: Charged Off}
date_order: mdy
"""
CREDIT_RECORD = """
columns: {loan_id: ID, as_of: MONTHS_BALANCE, dpd: STATUS}
month_zero: 2020-01-31
values:
  dpd: {C: 0, X: 0, 0: 1, 1: 31, 2: 61, 3: 91, 4: 121, 5: 151}
"""
TAIWAN = {
    f"{pd.Timestamp('2005-10-31') - pd.offsets.MonthEnd(n):%F}": (f"PAY_{n * (n > 1)}", n)
    for n in range(1, 7)
}


def test_fannie_mae_agrees_with_pandas(read, shared_data):
    acquisition, performance = sorted(shared_data.glob("NVIDIA/**/*_2007Q3.*"))
    loaded = read(acquisition, performance, mapping=FANNIE_MAE)
    raw = pd.read_csv(performance, sep="|", header=None)
    raw["as_of"] = (pd.to_datetime(raw[1], format="%m/%d/%Y") + pd.offsets.MonthEnd()).dt.date
    running, live = raw[raw[12].isna() & (raw[4] != 0)], loaded.panel.query("live == 1")
    assert (loaded.model.rows, len(loaded.panel)) == (10_000, len(raw))
    np.testing.assert_allclose(
        live.groupby("as_of")["outstanding"].sum(), running.groupby("as_of")[4].sum()
    )
    late = live.query("dpd > 30").groupby("as_of").size()
    assert late.to_dict() == running[running[10] > 0].groupby("as_of").size().to_dict()
    assert (loaded.loans["peak_dpd"] > 90).sum() == raw[raw[10] >= 3][0].nunique()
    assert (
        loaded.loans["loan_amnt"].sum() == pd.read_csv(acquisition, sep="|", header=None)[4].sum()
    )


def test_credit_record_agrees_with_pandas(read, shared_data):
    (path,) = shared_data.glob("JiuqinWei/**/*.zip")
    loaded = read(path, mapping=CREDIT_RECORD)
    with zipfile.ZipFile(path) as archive:
        raw = pd.read_csv(archive.open("credit_record.csv"))
    assert (loaded.model.rows, len(loaded.model.snapshots)) == (raw["ID"].nunique(), 61)
    assert (loaded.loans["peak_dpd"] > 60).sum() == raw[raw["STATUS"].between("2", "5")][
        "ID"
    ].nunique()
    before, after = (raw[raw["MONTHS_BALANCE"] == n].set_index("ID")["STATUS"] for n in (-1, 0))
    rolled = ((before == "0") & (after.reindex(before.index) == "1")).sum()
    month = pd.read_parquet(loaded.book.snapshot_files[loaded.model.snapshots[-2]])
    assert len(month.query("dpd_bucket == '1-30' and next_bucket == '31-60'")) == rolled > 0


def test_taiwan_agrees_with_pandas(read, shared_data):
    (path,) = shared_data.glob("manu4xever/**/*.csv")
    months = "".join(
        f"  {end}: {{months_behind: {pay}, outstanding: BILL_AMT{n}, collection: PAY_AMT{n}}}\n"
        for end, (pay, n) in TAIWAN.items()
    )
    loaded, raw = read(path, mapping=f"revolving: true\nsnapshots:\n{months}"), pd.read_csv(path)
    assert (loaded.model.rows, len(loaded.model.snapshots)) == (len(raw), 6)
    for date, month in loaded.panel.query("live == 1").groupby("as_of"):
        pay, n = TAIWAN[str(date)]
        assert (
            month.query("dpd > 30")["outstanding"].sum() == raw[raw[pay] > 0][f"BILL_AMT{n}"].sum()
        )
        assert month["collection"].sum() == raw[f"PAY_AMT{n}"].sum()
