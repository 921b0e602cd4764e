"""Statuses, and the mapping file."""

import re
from pathlib import Path

import pytest

from core.errors import InputError
from core.loans.answers.answering import Answerer
from tests.core.loans.ingest.exports import LONG, csv
from tests.support.loans import ask, figures


def statuses(imported):
    return imported.meanings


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
    [
        ("loan_status", "0,1"),
        ("loan status", "Y,N"),
        ("status", "Closed,Active"),
        ("default", "1,2"),
    ],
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


def test_unknown_statuses_are_reported_and_finish_nothing(read):
    loaded = read("amount,status\n1,Paid\n1,Written off\n1,Sold\n1,sold")
    assert any(line.startswith("Unknown statuses") and "Sold 2" in line for line in loaded.lines)
    assert loaded.model.outcomes.finished == ("Written off", "Paid")


def test_a_status_keeps_the_files_spelling_and_answers_to_its_meaning(read):
    loaded = read("amount,status\n1,Policy exception. Status: Fully Paid\n1,CHGOFF")
    assert loaded.values("status") == ["Fully Paid", "CHGOFF"]
    assert loaded.model.by_name["status"].spellings == {"Charged Off": "CHGOFF"}


def test_the_draft_loads_once_it_is_filled_in(read, drafts):
    book = "Kreditbetrag,Tenor,Tenure,Stand\n100,12,24,No\n200,36,48,x: 1\n"
    with pytest.raises(InputError, match="term could be “Tenor” or “Tenure”") as refusal:
        read(book)
    draft = drafts / "book0.yml"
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
        "loan_amnt": [100, 200],
        "tenor": [12, 36],
        "term": [24, 48],
        "status": ["Fully Paid", "x: 1"],
    }


def test_a_mapping_of_the_first_format_still_loads(read):
    loaded = read(
        "Size,Desk,Where\n100,North,TX\n300,North,CA\n50,South,CA\n",
        mapping="format: 1\ncolumns: {loan_amnt: size, loan_status: null, addr_state: Where}\n"
        "dimensions: {order: Desk}\ncurrency: INR",
    )
    assert loaded.loans.groupby("order")["loan_amnt"].sum().to_dict() == {"North": 400, "South": 50}
    assert loaded.model.has("state")
    assert (loaded.model.currency, loaded.model.has("status")) == ("INR", False)


def test_a_mapping_adds_words_roles_bands_and_measures(read):
    model = read(
        "Loan Amount,Bakaya,Desk,Secret\n100,50,North,a\n300,70,South,b\n",
        mapping="roles: {outstanding: Bakaya}\nwords: {Desk: [Team, squad]}\nleave_out: Secret\n"
        "bands: {Loan Amount: [200]}\nmeasures: {run_off: {words: [run off], sum: outstanding}}",
    ).model
    assert model.has("outstanding")
    assert model.column("secret") is None
    assert model.by_name["desk"].words == ("desk", "team", "squad")
    assert model.bands_of("loan_amnt").values == ("<200", "200+")
    assert model.measures["run_off"]["sum"] == "outstanding"


def test_the_manuals_own_measures_work_from_a_mapping_file(read):
    manual = Path(__file__).parents[4] / "docs"
    own, rates = (
        re.search(r"(?ms)^measures:.*?\n(.*?)```", (manual / page).read_text())[1]
        for page in ("loan-files.md", "live-book.md")
    )
    loaded = read(csv(LONG.eval("DPD = DPD + 1")), mapping=f"measures:\n{own}{rates}")
    answerer = Answerer(loaded.book)
    answerer.graph = None
    stress, minimum = (answerer.answer(ask(it)) for it in ("early_stress", "minimum_provision"))
    assert figures(stress) == {(): pytest.approx(6_000 / 15_200)}
    assert figures(minimum)[()] == pytest.approx(0.0075 * 8_200 + 0.1 * 7_000)


@pytest.mark.parametrize(
    ("mapping", "words"),
    [
        ("columns: {amount: x}", "amount is not one of loan_id"),
        ("columns: {grade: Missing}", "has no column “Missing”"),
        ("statuses: {Paid: fine}", "“fine” is not one of"),
        ("dimensions: {year: amount}", "taken"),
        ("colums: {}", "colums"),
        ("format: 3", "format 3"),
        ("words: {Desk: team}", "no such column"),
        ("bands: {amount: [5, 1]}", "must rise"),
        ("columns: [", "not valid YAML"),
        ("- a", "must hold entries"),
        pytest.param("[" * 3_000, "not valid YAML", id="deep"),
        pytest.param("#" * 200_000, "over the limit", id="long"),
    ],
)
def test_a_faulty_mapping_is_named(read, mapping, words):
    with pytest.raises(InputError, match=words):
        read("amount,status\n1,Paid", mapping=mapping)
