"""The public pack, and other people's exports, against counts made independently."""

import pandas as pd
import pytest

from core.loans.backend import Loans
from core.query import CohortQuery
from core.settings import HomeSettings
from core.storage.home import Home

GRADES = [
    ("A", 10_183, 610, 7.3427, 8_598.26),
    ("B", 12_389, 1_518, 11.0142, 11_047.85),
    ("C", 8_740, 1_504, 13.4999, 10_872.29),
    ("D", 6_016, 1_327, 15.5771, 11_848.68),
    ("E", 3_394, 883, 17.3768, 14_703.59),
    ("F", 1_301, 416, 19.2653, 17_150.63),
    ("G", 512, 173, 20.4512, 17_091.85),
]


def grade_table(loans):
    return [
        (
            row.key["grade"],
            row.loan_count,
            row.default_count,
            # Grade G averages exactly 20.45125, which rounds either way with the order of the sum.
            pytest.approx(row.avg_interest_rate, abs=0.000051),
            round(row.avg_loan_amount, 2),
        )
        for row in loans.answer(CohortQuery(group_by=("grade",))).data.rows
    ]


def test_the_public_pack_and_its_csv_give_the_known_table(shared_data, tmp_path):
    loans = Loans(Home(HomeSettings(home=tmp_path, data_mirror=shared_data)))
    loans.load_pack()
    assert grade_table(loans) == GRADES
    pack = loans.book().frame()
    assert not {"desc", "title", "emp_title", "url"} & set(pack)

    loans.load([shared_data / "derived" / "lending_club_2007_2011.csv.gz"])
    assert loans.holding().origin == "own"
    pack = pack.drop(columns="outside_credit_policy")  # worked out from the pack's statuses
    pd.testing.assert_frame_equal(loans.book().frame(), pack, check_like=True)


@pytest.mark.parametrize(
    ("pattern", "status", "amount"),
    [
        ("JGFuentesC/**/*.csv", "loan_status", "loan_amnt"),
        ("Raghav192/**/*.csv", "loan_status", "loan_amnt"),
        ("gedeck/**/*.csv.gz", "status", "loan_amnt"),
        ("eremt56/**/*.csv", "MIS_Status", "GrAppv"),
    ],
)
def test_other_exports_load_whole(shared_data, home, pattern, status, amount):
    (path,) = shared_data.glob(pattern)
    loans = Loans(home)
    loans.load([path])
    raw = pd.read_csv(path, usecols=[status, amount])
    bad = raw[status].str.contains("Charged Off|Default|CHGOFF").sum()
    good = raw[status].str.contains("Fully Paid|P I F").sum()
    (row,) = loans.answer(CohortQuery()).data.rows
    assert (row.loan_count, row.finished_count, row.default_count) == (len(raw), bad + good, bad)
    assert row.total_amount == raw[amount].sum()
    assert not {"emp_title", "desc", "Name"} & set(loans.book().columns)
    assert set(loans.book().dimensions.get("year", ())) <= set(range(1989, 2019))
