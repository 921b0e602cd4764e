"""Statuses, and the mapping file."""

import pytest

from core.errors import InputError
from core.loans.backend import Loans
from core.query import CohortQuery


def statuses(imported):
    return imported.loans["loan_status"].tolist()


@pytest.mark.parametrize(
    ("heading", "cells", "meant"),
    [
        ("status", "P I F,CHGOFF,Active", ["Fully Paid", "Charged Off", "Current"]),
        ("status", "Closed,NPA,Rejected", ["Fully Paid", "Default"]),
        ("is_default", "1,0.0,TRUE,No", ["Default", "Not Defaulted"] * 2),
        ("Account State", "Completed,Past Due (1-15 days)", ["Fully Paid", "Past Due (1-15 days)"]),
        ("repaid", "Y,N", ["Fully Paid", "Default"]),
    ],
)
def test_status_words_and_flags(read, heading, cells, meant):
    rows = "".join(f"100,{cell}\n" for cell in cells.split(","))
    assert statuses(read(f"amount,{heading}\n{rows}")) == meant


def test_a_flag_decides_what_the_status_leaves_open(read):
    imported = read("status,default\nEnded,1\nEnded,0\nActive,0\nActive,1")
    assert statuses(imported) == ["Default", "Not Defaulted", "Current", "Current"]
    assert "marks 1 loan as defaulted where the status does not" in "\n".join(imported.lines)


@pytest.mark.parametrize(
    ("heading", "cells"),
    [("loan_status", "0,1"), ("status", "Y,N"), ("status", "Closed,Active"), ("default", "1,2")],
)
def test_outcomes_that_could_go_either_way_are_refused(read, heading, cells):
    rows = "".join(f"100,{cell}\n" for cell in cells.split(","))
    with pytest.raises(InputError, match="could mean repaid, defaulted or running"):
        read(f"amount,{heading}\n{rows}")


def test_a_mostly_blank_flag_is_refused_until_blank_is_mapped(read):
    book = "amount,grade,default\n1,A,Y\n" + "1,A,\n" * 4
    with pytest.raises(InputError, match="4 rows have a blank status"):
        read(book)
    assert statuses(read(book, mapping='statuses: {"": paid}')) == ["Default"] + ["Fully Paid"] * 4


def test_unknown_statuses_are_reported_and_finish_nothing(home, tmp_path):
    (tmp_path / "book.csv").write_text("amount,status\n1,Paid\n1,Written off\n1,Sold\n1,sold")
    loans = Loans(home)
    report = loans.load([tmp_path / "book.csv"])
    assert any(line.startswith("Unknown statuses") and "Sold 2" in line for line in report.lines)
    answer = loans.answer(CohortQuery())
    assert answer.data.rows[0].default_rate == 0.5
    assert "count as running: Sold." in answer.text


def test_the_draft_loads_once_it_is_filled_in(read, tmp_path):
    book = "Kredit,Tenor,Tenure,Stand\n100,12,24,No\n200,36,48,x: 1\n"
    with pytest.raises(InputError, match="term could be “Tenor” or “Tenure”") as refusal:
        read(book)
    draft = tmp_path / "drafts" / "book0.yml"
    assert str(draft) in str(refusal.value)
    with pytest.raises(InputError, match=r"still has .* columns\.term"):
        read(book, draft)

    draft.write_text(draft.read_text().replace('term: "?"', "loan_status: Stand\n  term: Tenure"))
    with pytest.raises(InputError, match=r"book0-2\.yml"):
        read(book, draft)
    second = draft.with_name("book0-2.yml")
    filled = second.read_text().replace('"No": "?"', "No: paid")
    second.write_text(filled.replace('1": "?"', '1": default'))
    assert read(book, second).loans.to_dict("list") == {
        "term": [24, 48],
        "loan_status": ["Fully Paid", "Default"],
    }


def test_a_mapping_adds_dimensions_and_can_do_without_outcomes(home, tmp_path):
    (tmp_path / "book.csv").write_text("Size,Desk\n100,North\n300,North\n50,South\n")
    (tmp_path / "map.yml").write_text(
        "columns: {loan_amnt: size, loan_status: null}\ndimensions: {order: Desk}\ncurrency: INR"
    )
    loans = Loans(home)
    loans.load([tmp_path / "book.csv", tmp_path / "map.yml"])
    by_desk = CohortQuery(group_by=("order",), metric="total_amount")
    for query in (by_desk, *[by_desk.but(ranges={"loan_amnt": (0, None)})] * 2):
        assert "₹400 for order North" in loans.answer(query).summary
    assert loans.answer(CohortQuery(metric="default_rate")).status == "unsupported"
    assert loans.answer(CohortQuery()).data.metric == "loan_count"


@pytest.mark.parametrize(
    ("mapping", "words"),
    [
        ("columns: {amount: x}", "amount is not one of loan_amnt"),
        ("columns: {grade: Missing}", "has no column “Missing”"),
        ("statuses: {Paid: fine}", "“fine” is not one of"),
        ("dimensions: {year: amount}", "taken"),
        ("colums: {}", "colums"),
        ("format: 2", "format 2"),
        ("columns: [", "not valid YAML"),
        ("- a", "must hold entries"),
        pytest.param("[" * 3_000, "not valid YAML", id="deep"),
        pytest.param("#" * 200_000, "over the limit", id="long"),
    ],
)
def test_a_faulty_mapping_is_named(read, mapping, words):
    with pytest.raises(InputError, match=words):
        read("amount,status\n1,Paid", mapping=mapping)
