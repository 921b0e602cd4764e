"""One table, loaded as a file and left in a database, gives the same answers."""

from datetime import date
from functools import cache

import numpy as np
import pandas as pd
import pytest

from core.assistant import Assistant
from core.context import Context
from core.errors import UnavailableError
from core.loans.ingest.sample import sample_book
from core.query import expressions as x
from core.settings import HomeSettings
from core.storage.home import Home
from tests.support.loans import ask, figures, ragged_book, running_book
from tests.support.warehouses import close_to, typed_like_a_database

FINISHED = [
    "default rate by grade",
    "default rate by grade for loans over 10,000",
    "median loan amount by purpose",
    "90th percentile of income by year",
    "average and standard deviation of interest rate by term",
    "correlation between dti and interest rate",
    "default rate by income quartile",
    "default rate by loan amount in bands of 5000",
    "loans with interest rate above 13.5% by home ownership",
    "weighted average interest rate by financial year",
    "number of loans by week in March 2011",
    "default curve by year",
    "top 10 loans by amount",
    "top 2 loans by amount in each grade",
    "list grade A loans in 2008",
    "share of 60 month loans by quarter",
    "why is grade D worse than grade B?",
    "loans above the average amount by status",
    "most common purpose",
    "loss rate by fico band where dti is over 10",
]
LIVE = [
    "PAR30 by branch",
    "gross NPA by month",
    "outstanding by product as on 31 May 2026",
    "median outstanding by dpd bucket",
    "collection efficiency by quarter",
    "roll rates",
    "roll rates from March 2026 to July 2026",
    "slippage by month",
    "vintage curves by quarter",
    "top 10 NPA accounts",
    "which loans rolled from 1-30 to 31-60?",
    "show loan LN0004",
    "disbursements by month",
    "average peak dpd by branch",
    "outstanding by stage",
    "ECL",
    "monthly review",
    "which accounts become time-barred by 31 December 2029?",
]


def finished_book():
    """As a lender's table has it: rates as fractions, codes, and words written in two ways."""
    frame, random = ragged_book(1_200), np.random.default_rng(5)
    frame.insert(0, "id", [f"{'aB'[n % 2]}{n}" for n in range(len(frame))])
    frame["int_rate"] = (frame["int_rate"] / 100).round(4)
    frame["term"] = " " + frame["term"].astype(str) + " months"
    frame["fico"] = random.integers(600, 820, len(frame))
    frame.loc[::97, "fico"] = -1
    frame.loc[::131, "dti"] = 9999
    frame["home_ownership"] = frame["home_ownership"].astype(str)
    frame.loc[::7, "home_ownership"] = frame["home_ownership"].str.lower() + " "
    frame['dealer "group"'] = random.choice(["D'Souza & Co", "50% off", "web"], len(frame))
    return frame


def classed_book():
    """The lender gives each loan's class, and a loan leaves the table after it ends."""
    return running_book(300)


def unclassed_book():
    """NPAs are worked out, so they stay until arrears clear and spread to a borrower's loans."""
    frame = running_book(300).drop(columns="asset_class")
    frame["borrower_id"] = frame["borrower_id"].str[:3].mask(frame["loan_id"].str.endswith("7"))
    cured = (frame["dpd"] > 90) & (frame["as_of"].dt.month % 3 == 1)
    frame.loc[cured, "dpd"] = 20
    absent = frame["loan_id"].str.endswith("3") & (frame["as_of"].dt.month == 5)
    return frame[~absent]


def one_month():
    """With dates and amounts as a core banking system writes them."""
    frame = sample_book(500, months=1).drop(columns=["ntc", "annual_inc"])
    return frame.assign(
        borrower_id=frame["borrower_id"].str[:-2],
        issue_d=frame["issue_d"].dt.strftime("%d-%b-%y").str.upper(),
        closure_d=frame["closure_d"].dt.strftime("%d/%m/%Y"),
        funded_amnt=frame["funded_amnt"].map("{:,.2f}".format),
        as_of=frame["as_of"].dt.strftime("%Y%m%d").astype(int),
    )


BOOKS = {"finished": finished_book, "classed": classed_book, "unclassed": unclassed_book}
BOOKS["month"] = one_month
QUESTIONS = [
    *(("finished", it) for it in FINISHED),
    *(("classed", it) for it in LIVE),
    *(("unclassed", it) for it in LIVE if "NPA" in it or it.startswith(("roll", "slip", "mon"))),
    *(("month", it) for it in ("gross NPA by product", "median monthly income", LIVE[-1])),
]


@pytest.fixture(scope="module")
def both(url, database, tmp_path_factory):
    """For a book's name: an assistant with the file, and one with the table."""

    def load(name):
        folder = tmp_path_factory.mktemp(name)
        frame = typed_like_a_database(BOOKS[name]())
        database.create(name, frame, outstanding="numeric(14, 2)", int_rate="real")
        frame.to_csv(folder / "book.csv", index=False)
        file, table = (Assistant(Home(HomeSettings(home=folder / it))) for it in "ab")
        file.backends.loans.load([folder / "book.csv"])
        table.backends.loans.load_table(url, name)
        return file, table

    return cache(load)


def content(answer):
    data = answer.data.model_dump(mode="json", exclude={"engine"})
    return [answer.summary, data, *map(content, answer.sequel)]


@pytest.mark.parametrize(("book", "question"), QUESTIONS)
def test_a_question_has_the_same_answer(both, book, question):
    expected, found = (it.ask(question, Context()) for it in both(book))
    assert expected.status == "answered", expected.summary
    assert content(found) == close_to(content(expected))


@pytest.mark.parametrize("book", BOOKS)
def test_the_model_and_every_row_are_the_same(both, book):
    file, table = (it.backends.loans for it in both(book))
    assert table.book().model.model_dump() == file.book().model.model_dump()
    with table.training_book() as sampled:
        pairs = [(sampled.loans_file, file.book().loans_file)]
        pairs += [
            (it, file.book().snapshot_files[day]) for day, it in sampled.snapshot_files.items()
        ]
        for paths in pairs:
            found, expected = (
                pd.read_parquet(it).sort_values("loan_id", ignore_index=True) for it in paths
            )
            pd.testing.assert_frame_equal(found, expected, check_dtype=False, check_like=True)


def test_a_value_stays_a_value(both):
    file, table = (it.backends.loans for it in both("finished"))
    for name, value in (("dealer_group", "D'Souza & Co"), ("loan_id", "a0' OR '%s' = '%s")):
        where = x.all_of(x.OneOf(field=name, values=(value,)), x.During(end=date(2030, 1, 2)))
        expected, found = (it.answer(ask("loan_count", where=where)) for it in (file, table))
        assert (found.status, found.summary) == (expected.status, expected.summary)


def test_a_large_book_in_trino_says_that_a_median_is_approximate(both, url, monkeypatch):
    file, table = both("finished")
    monkeypatch.setenv("MUNSHI_BOOK_EXACT_LOANS", "100")
    query = ask(x.Aggregate(function="median", of="annual_inc"))
    answer = Assistant(table.home).run(query, Context())
    assert ("approximate" in answer.text) == url.startswith("trino")
    assert figures(answer) == pytest.approx(figures(file.run(query, Context())), rel=0.02)


def test_a_new_status_or_shape_is_told_in_place_of_a_figure(url, database, home):
    database.create("changing", ragged_book(200)[["loan_amnt", "loan_status", "int_rate"]])
    loans = Assistant(home).backends.loans
    loans.load_table(url, "changing")
    for change, said in (
        ("UPDATE changing SET loan_status = 'Written Off'", "a status that it did not have"),
        ("ALTER TABLE changing DROP int_rate", "no longer has “int_rate”"),
        ("DROP TABLE changing", "table has changed"),
    ):
        database.execute(change)
        with pytest.raises(UnavailableError, match=said):
            loans.answer(ask("default_rate", where=x.Compare(left="loan_amnt", op=">", right=1)))
