"""However a lender exports its book, it loads with no mapping file and gives the same figures."""

import pandas as pd
import pytest

from tests.core.loans.ingest.lender_layouts import LAYOUTS, truth


def month_by_month(panel):
    live = panel[panel["live"] == 1]
    owed = live["outstanding"]
    figures = {
        "live loans": live["live"],
        "outstanding": owed,
        "over 30 days": owed * (live["dpd"] > 30),
        "gross NPA": owed * live["npa"],
        "rate times outstanding": owed * live["int_rate"],
        **{name: live[name] for name in ("overdue", "provision", "loan_amnt", "fico")},
        **{name: live[name] for name in ("demand", "collection")},
        "written off": panel["next_bucket"] == "Written off",
    }
    return pd.DataFrame(figures).astype(float).groupby(panel["as_of"].astype(str)).sum()


@pytest.mark.parametrize("name", LAYOUTS)
def test_an_export_gives_the_true_figures(read, tmp_path, name):
    (folder := tmp_path / "export").mkdir()
    LAYOUTS[name](folder)
    loaded, book = read(folder), truth()
    later = book.groupby("loan_id")["status"].shift(-1).str.capitalize().where(book["live"])
    book = book.assign(loan_amnt=book["funded_amnt"], next_bucket=later)
    found, true = month_by_month(loaded.panel), month_by_month(book)
    pd.testing.assert_frame_equal(found, true, rtol=1e-6)
    assert true["written off"].sum() > 0
    last, true_last = (it[it["live"] == 1] for it in (loaded.loans, book))
    true_last = true_last[true_last["as_of"] == book["as_of"].max()]
    for column in ("branch", "product", "channel", "issue_d"):
        counts = (it[column].astype(str).str.lower().value_counts() for it in (last, true_last))
        assert next(counts).to_dict() == next(counts).to_dict(), column
    assert (loaded.model.currency, loaded.book.facts.unknown_statuses) == ("INR", ())
    assert loaded.model.has("borrower_id")
    lost = book[book["status"] == "Written Off"]["loan_id"].nunique()
    assert loaded.loans["written_off"].sum() == lost
