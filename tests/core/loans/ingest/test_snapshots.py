import datetime as dt
import io

import openpyxl
import pandas as pd
import pytest

from core.errors import InputError
from core.loans.ingest.source.reporting_dates import date_in, date_in_titles
from core.loans.model.book import BOOK
from tests.core.loans.ingest.exports import (
    BALANCES,
    ENDS,
    FACTS,
    HISTORY,
    LONG,
    balances,
    csv,
    month,
)


def written(end, shape):
    return f"{dt.date.fromisoformat(end):{shape}}"


def wide(name=lambda measure, end: f"{measure} {written(end, '%b-%y')}", measures=("POS", "DPD")):
    table = HISTORY.pivot(index="Loan No", columns="As On Date", values=list(measures))
    return table.set_axis([name(*it) for it in table], axis=1).reset_index()


def workbook(sheets):
    with pd.ExcelWriter(out := io.BytesIO()) as writer:
        for name, frame in sheets.items():
            frame.to_excel(writer, sheet_name=name, index=False)
    return out.getvalue()


def stacked():
    book = openpyxl.Workbook()
    table = FACTS.merge(wide())[
        [*FACTS, *(f"{m} {written(e, '%b-%y')}" for e in ENDS for m in ("POS", "DPD"))]
    ]
    book.active.append([*FACTS, *(it for end in ENDS for it in (dt.date.fromisoformat(end), None))])
    book.active.append([None] * 5 + ["POS", "DPD"] * 3)
    for row in table.itertuples(index=False):
        book.active.append([None if pd.isna(it) else it for it in row])
    for column in "ABCDE":
        book.active.merge_cells(f"{column}1:{column}2")
    book.save(out := io.BytesIO())
    return out.getvalue()


def sections():
    parts = [f"As on date: {end}\n{month(end).to_csv(index=False, header=False)}" for end in ENDS]
    return csv(month(ENDS[0]).head(0)) + "".join(parts)


LAYOUTS = {
    "long": lambda: {"book.csv": csv(LONG)},
    "a column of months": lambda: {
        "book.csv": csv(LONG.rename(columns={"As On Date": "Month"}))
        .replace("2026-04-30", "Apr-26")
        .replace("2026-05-31", "May-26")
        .replace("2026-06-30", "Jun-26")
    },
    "dates in names": lambda: {f"dump_{written(e, '%d%m%Y')}.csv": csv(month(e)) for e in ENDS},
    "dates in titles": lambda: {
        f"{n}.csv": f"Run on 05-Jul-2026\nAs on {written(end, '%d-%b-%Y')}\n{csv(month(end))}"
        for n, end in enumerate(ENDS)
    },
    "a sheet a month": lambda: {"a.xlsx": workbook({written(e, "%b %Y"): month(e) for e in ENDS})},
    "sections": lambda: {"book.csv": sections()},
    "wide": lambda: {"book.csv": csv(FACTS.merge(wide()))},
    "wide, under a header of two rows": lambda: {"book.xlsx": stacked()},
    "wide, a sheet a measure": lambda: {
        "book.xlsx": workbook(
            {it: wide(lambda _, end: end, [it]) for it in ("POS", "DPD")} | {"Loans": FACTS}
        )
    },
    "facts apart": lambda: {"history.csv": csv(HISTORY), "master.csv": csv(FACTS)},
    "facts apart, with the latest balances": lambda: {
        "history.csv": csv(HISTORY),
        "master.csv": csv(FACTS.merge(month(ENDS[2], HISTORY), how="left")),
    },
    "borrowers apart": lambda: {
        "loans.csv": csv(LONG.drop(columns="Branch")),
        "customers.csv": csv(FACTS[["Customer ID", "Branch"]].drop_duplicates()),
    },
    "beside a summary": lambda: {
        "book.csv": csv(LONG),
        "summary.csv": "As On Date,POS\n2026-06-30,15200\n",
    },
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_every_layout_gives_the_same_book(read, layout):
    loaded = read(LAYOUTS[layout]())
    assert balances(loaded) == BALANCES
    assert loaded.values("branch") == list(FACTS["Branch"])
    assert loaded.loans["funded_amnt"].sum() == 21_000
    assert loaded.values("outstanding") == [700, 1500, 0, 3000, 4000, 6000]
    assert "As on 2026-06-30: live loans 5; outstanding 15,200" in loaded.report


def test_an_npa_stays_one_until_cleared_and_taints_its_borrower(read):
    panel = read(csv(LONG)).panel.groupby("loan_id")
    assert panel["npa"].agg(list)[["L2", "L4", "L5"]].tolist() == [[0, 0, 0], [0, 1, 1], [0, 1, 1]]
    moves = panel["next_bucket"].first()
    assert moves[["L2", "L3", "L4"]].tolist() == ["31-60", "Closed", "91-180"]


def tables(loaded):
    order = ["loan_id", "as_of"]
    return [it.sort_values(order, ignore_index=True) for it in (loaded.loans, loaded.panel)]


@pytest.mark.parametrize("order", [(0, 1, 2), (1, 2, 0), (0, 1, 2, 1)])
@pytest.mark.parametrize("apart", [False, True])
def test_months_added_one_by_one_make_the_same_book(read, order, apart):
    source, master = (HISTORY, {"master.csv": csv(FACTS)}) if apart else (LONG, {})
    expected = tables(read({"book.csv": csv(source)} | master))
    for step, place in enumerate(order):
        files = {f"{ENDS[place]}.csv": csv(month(ENDS[place], source))}
        added = read(files | ({} if step else master), add=step > 0)
    for found, wanted in zip(tables(added), expected, strict=True):
        pd.testing.assert_frame_equal(found, wanted, check_like=True)


@pytest.mark.parametrize("added", [False, True])
def test_a_loan_that_skips_months_keeps_its_worst_dpd(read, added):
    def rows(*months):
        lines = [f"L1,2026-{it:02},9,0" for it in months]
        lines += [f"L2,2026-{it:02},9,{dpd}" for it, dpd in ((1, 100), (5, 0)) if it in months]
        return "\n".join(["Loan No,Month,POS,DPD", *lines])

    if added:
        read(rows(1, 2, 3, 4))
    loaded = read(rows(5), add=True) if added else read(rows(1, 2, 3, 4, 5))
    assert loaded.values("peak_dpd") == [0, 100]


def test_adding_a_month_leaves_the_older_files_untouched(read):
    first = read(csv(LONG)).book.snapshot_files
    inode = next(iter(first.values())).stat().st_ino
    july = month(ENDS[2]).assign(Branch=lambda it: it["Branch"].str.upper())
    added = read({"July 2026.csv": csv(july.drop(columns="Customer ID"))}, add=True)
    assert next(iter(added.book.snapshot_files.values())).stat().st_ino == inode
    assert added.model.by_name["branch"].values == ("Kochi", "Pune")
    assert added.values("borrower_id") == list(FACTS["Customer ID"])


def june(change):
    return {"2026-06.csv": csv(change(month(ENDS[2])))}


FAULTS = {
    "repeats 1 loan id: L1": june(lambda it: pd.concat([it, it.head(1)])),
    "no snapshot for June 2026": {"2026-07.csv": csv(month(ENDS[2]))},
    "mix units": june(lambda it: it.assign(POS=it["POS"] / 1e5)),
    "another unit": june(lambda it: it.assign(POS=it["POS"] * 100, **{"Disbursed Amount": 1e6})),
    "add up to 15,200.00, but the total on line 7 says 19,000": {
        "2026-06.csv": csv(month(ENDS[2])) + 'Total,"19,000",,,,,\n'
    },
    "has 5 rows, but says that it has 6": {"2026-06.csv": csv(month(ENDS[2])) + "Total records: 6"},
    "no column for the DPD": june(lambda it: it.drop(columns="DPD")),
    "Excel has rounded the ids": june(lambda it: it.assign(**{"Loan No": "1.23457E+15"})),
    "no reporting date": {"latest.csv": csv(month(ENDS[2]))},
}


def test_bad_input_is_named_and_the_old_book_serves(read, loader):
    serving = read(csv(LONG[LONG["As On Date"] < ENDS[2]])).book.name
    for words, files in FAULTS.items():
        with pytest.raises(InputError, match=words):
            read(files, add=True)
        assert loader.home.generations.current_name(BOOK) == serving


def test_files_named_for_when_their_loans_were_made_are_one_table(read):
    header = "Loan ID,Loan Amount,out_prncp,Status\n"
    loaded = read(
        {
            "2015-01.csv": header + "1,9,0,Paid\n2,9,5,Current",
            "2015-03.csv": header + "3,9,4,Current",
        }
    )
    assert (loaded.model.rows, loaded.model.snapshots) == (3, ())


@pytest.mark.parametrize(
    "text",
    [
        *("30-06-2026", "30Jun26", "2026-06-30", "20260630", "June 30, 2026", "30th June 2026"),
        *("LMS_300626.csv", "pos_202606", "Jun'26", "06-2026", "2026_Jun", "06/30/2026", "JUN2026"),
    ],
)
def test_a_reporting_date_in_a_name(text):
    assert date_in(text).date == dt.date(2026, 6, 30)


def test_what_is_not_a_reporting_date():
    assert not any(map(date_in, ["FY2011-12", "market_summary_12", "branch 1042", "PAY_2", "2024"]))
    assert date_in_titles(["Printed on 05/07/2026"]) is None
    assert date_in_titles(["From 01-06-2026 to 30-06-2026"]) == dt.date(2026, 6, 30)
